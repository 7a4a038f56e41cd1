"""gensim's and fastText's trainers on a file of space-separated tokens, one paragraph a line.

Usage: embed_peer.py {skipgram,cbow,subword,fasttext} CORPUS EVAL_DIR   train, time and score
       embed_peer.py score VECTORS EVAL_DIR                            score a word2vec text file
Settings: 100 dimensions, window 5, 5 negatives, minimum count 5, subsampling 1e-4, 5 epochs, all cores.
"""

import os
import sys
import time

from common import report
from gensim.models import FastText, KeyedVectors, Word2Vec

THREADS = len(os.sched_getaffinity(0))


def train(kind: str, corpus: str) -> tuple[KeyedVectors, float]:
    start = time.perf_counter()
    if kind == "fasttext":
        import fasttext

        model = fasttext.train_unsupervised(corpus, "skipgram", thread=THREADS, verbose=0)
        seconds = time.perf_counter() - start
        vectors = KeyedVectors(100)
        vectors.add_vectors(model.words, [model[word] for word in model.words])
        return vectors, seconds
    trainer = FastText if kind == "subword" else Word2Vec
    model = trainer(corpus_file=corpus, sg=kind != "cbow", sample=1e-4, workers=THREADS)
    return model.wv, time.perf_counter() - start


def main() -> None:
    kind, path, tests = sys.argv[1:]
    vectors, seconds = (KeyedVectors.load_word2vec_format(path), 0.0) if kind == "score" else train(kind, path)
    analogy, _ = vectors.evaluate_word_analogies(f"{tests}/questions-words.txt", restrict_vocab=30000)
    pairs = {
        name: round(vectors.evaluate_word_pairs(f"{tests}/{file}")[1].statistic, 3)
        for name, file in (("wordsim353", "wordsim353.tsv"), ("simlex999", "simlex999.txt"))
    }
    report(peer=kind, train_s=round(seconds, 1), words=len(vectors), analogy=round(100 * analogy, 1), **pairs)


if __name__ == "__main__":
    main()
