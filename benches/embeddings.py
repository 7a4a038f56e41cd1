"""The word vectors beside gensim, fastText and openTSNE."""

import argparse
import gzip
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import fasttext
import numpy as np
import openTSNE
from gensim.models import KeyedVectors, Word2Vec
from harness import build, peer, run, show, timed

THREADS = os.cpu_count()
PEERS_OF = {"cbow": ["cbow"], "skipgram": ["skipgram"], "fasttext": ["subword", "fasttext"], "glove": []}
PEER_NAMES = {"subword": "gensim fastText", "fasttext": "fastText"}
QUERIES, RESTRICT, MAP_WORDS = 1000, 30_000, 10_000


def clocked(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def unpacked(corpus: Path, scratch: Path) -> Path:
    if corpus.suffix != ".gz":
        return corpus
    (scratch / "corpus.txt").write_bytes(gzip.decompress(corpus.read_bytes()))
    return scratch / "corpus.txt"


def check(agrees: object, what: str) -> None:
    print(what if agrees else f"NOT TRUE: {what}", flush=True)
    if not agrees:
        sys.exit(1)


def embed(options: argparse.Namespace, scratch: Path) -> None:
    """Training time, and the quality that gensim measures. Our time includes writing the file."""
    geokg, corpus, vectors = build(scratch), unpacked(options.corpus, scratch), scratch / "vectors.txt"
    for algorithm in options.only:
        seconds = timed(geokg, "embed", "train", corpus, "--tokenized", "--algo", algorithm, "-o", vectors)
        ours = peer("embed_peer.py", "score", vectors, options.tests)[0]
        path = f"{algorithm}: analogy {ours['analogy']}, WordSim {ours['wordsim353']}, SimLex {ours['simlex999']}"
        if not PEERS_OF[algorithm]:
            print(f"| {path} | {seconds:.3f} s | | |", flush=True)
        for kind in PEERS_OF[algorithm]:
            theirs = peer("embed_peer.py", kind, corpus, options.tests)[0]
            quality = f"{theirs['analogy']}, {theirs['wordsim353']}, {theirs['simlex999']}"
            show(path, seconds, theirs["train_s"], "s", f"{PEER_NAMES.get(kind, 'gensim')} ({quality})")


def queries(options: argparse.Namespace, scratch: Path) -> None:
    """Loading, neighbours, test files and t-SNE on a word2vec text file, with the answers compared."""
    geokg, questions = build(scratch), options.tests / "questions-words.txt"
    ours = run("cargo", "bench", "--quiet", "--bench", "vectors", "--", options.vectors, questions)[0]
    loading, vectors = clocked(lambda: KeyedVectors.load_word2vec_format(options.vectors))
    show("load text", ours["load"], loading, "s", "gensim")
    if "neighbours" in options.only:
        words = vectors.index_to_key[:QUERIES]
        seconds, found = min(clocked(lambda: [vectors.most_similar(word) for word in words]) for _ in range(3))
        show(f"{QUERIES} neighbour queries, one by one", ours["neighbours"], seconds, "s", "gensim")
        answers = run(geokg, "embed", "similar", options.vectors, "--json", "--", *words)[0]
        scores = [[answer["score"] for answer in query["answers"]] for query in answers]
        check(np.allclose(scores, [[score for _, score in hits] for hits in found], atol=1e-5), "the neighbours agree")
    if "tests" in options.only:
        seconds, (accuracy, _) = clocked(lambda: vectors.evaluate_word_analogies(questions, restrict_vocab=RESTRICT))
        show("an analogy file", ours["analogies"], seconds, "s", "gensim")
        scored = run(geokg, "embed", "eval", options.vectors, questions, "--restrict", RESTRICT, "--json")[0][0]
        check(abs(scored["accuracy"] - 100 * accuracy) < 1e-9, f"both give {100 * accuracy:.4f}% on the analogies")
        for name in ("wordsim353.tsv", "simlex999.txt"):
            theirs = [result.statistic for result in vectors.evaluate_word_pairs(options.tests / name)[:2]]
            scored = run(geokg, "embed", "eval", options.vectors, options.tests / name, "--json")[0][0]
            check(np.allclose([scored["pearson"], scored["spearman"]], theirs, atol=1e-5), f"both agree on {name}")
    if "map" in options.only:
        units = vectors.get_normed_vectors()[:MAP_WORDS]
        seconds, layout = clocked(lambda: openTSNE.TSNE(n_jobs=THREADS, random_state=0).fit(units))
        exact = openTSNE.affinity.PerplexityBasedNN(units, method="exact", n_jobs=THREADS).P.tocoo()
        mine, other = (divergence(exact, np.asarray(points)) for points in (ours["points"], layout))
        show(f"t-SNE of {len(units)} words, to KL {mine:.3f}", ours["map"], seconds, "s", f"openTSNE (KL {other:.3f})")


def divergence(affinities: Any, points: Any) -> float:
    """The exact Kullback-Leibler divergence, by the same affinities for both layouts."""
    total = sum((1 / (1 + ((points - point) ** 2).sum(axis=1))).sum() - 1 for point in points)
    kernel = 1 / (1 + ((points[affinities.row] - points[affinities.col]) ** 2).sum(axis=1))
    return float((affinities.data * np.log(np.maximum(affinities.data, 1e-300) * total / kernel)).sum())


def files(options: argparse.Namespace, scratch: Path) -> None:
    """Checks that gensim opens our files, and we its and fastText's. Give it a small corpus."""
    geokg, corpus = build(scratch), str(unpacked(options.corpus, scratch))
    theirs = Word2Vec(corpus_file=corpus, vector_size=21, epochs=1).wv
    for name, layout, flags in (("a.txt", "text", {}), ("a.bin", "binary", {"binary": True}), ("a.gz", "text", {})):
        theirs.save_word2vec_format(scratch / name, **flags)
        run(geokg, "embed", "convert", scratch / name, "-o", scratch / f"back-{name}", "--to", layout)
        back = KeyedVectors.load_word2vec_format(scratch / f"back-{name}", **flags)
        check(back.index_to_key == theirs.index_to_key and (back.vectors == theirs.vectors).all(), f"{name} comes back")
    run(geokg, "embed", "convert", scratch / "a.bin", "-o", scratch / "glove", "--to", "glove")
    back = KeyedVectors.load_word2vec_format(scratch / "glove", no_header=True)
    check((back.vectors == theirs.vectors).all(), "GloVe's text comes back")

    model = fasttext.train_unsupervised(corpus, dim=21, epoch=1, bucket=50_000, minn=1, verbose=0)
    model.save_model(str(scratch / "fasttext.bin"))
    run(geokg, "embed", "convert", scratch / "fasttext.bin", "-o", scratch / "words.vec")
    back = KeyedVectors.load_word2vec_format(scratch / "words.vec")
    check(np.allclose(back.vectors, [model[word] for word in model.words], atol=1e-5), "fastText's words agree")
    for word in ("花岗闪长斑岩脉", "komatiitically"):
        answers = run(geokg, "embed", "similar", scratch / "fasttext.bin", word, "--json")[0][0]["answers"]
        expected = [score for _, score in back.similar_by_vector(model[word])]
        check(np.allclose([answer["score"] for answer in answers], expected, atol=1e-5), f"unseen {word} agrees")
