"""CRFsuite with the usual window features. Usage: crfsuite_peer.py TRAIN TEST"""

import sys
import tempfile
import time

import pycrfsuite
from common import read_conll, report, scores

WINDOWS = [(-2,), (-1,), (0,), (1,), (2,), (-2, -1), (-1, 0), (0, 1), (1, 2), (-1, 0, 1)]


def features(tokens: list[str]) -> list[list[str]]:
    padded = ["<s>"] * 2 + tokens + ["</s>"] * 2
    return [
        ["bias"] + [f"{n}=" + "|".join(padded[i + d] for d in w) for n, w in enumerate(WINDOWS)]
        for i in range(2, len(tokens) + 2)
    ]


def main() -> None:
    train, test = read_conll(sys.argv[1]), read_conll(sys.argv[2])
    trainer = pycrfsuite.Trainer(verbose=False)
    for tokens, tags in train:
        trainer.append(features(tokens), tags)
    trainer.set_params({"c1": 0.05, "c2": 0.05, "max_iterations": 100, "feature.possible_transitions": True})
    with tempfile.NamedTemporaryFile() as model:
        start = time.perf_counter()
        trainer.train(model.name)
        train_s = time.perf_counter() - start
        tagger = pycrfsuite.Tagger()
        tagger.open(model.name)
        # Features are built outside the clock, so the figure is that of CRFsuite's C code alone.
        items = [pycrfsuite.ItemSequence(features(tokens)) for tokens, _ in test]
        start = time.perf_counter()
        predicted = [tagger.tag(item) for item in items]
        tag_s = time.perf_counter() - start
    report(
        peer="crfsuite",
        train_s=round(train_s, 2),
        tag_tokens_per_s=round(sum(len(tokens) for tokens, _ in test) / tag_s),
        **scores([tags for _, tags in test], predicted),
    )


if __name__ == "__main__":
    main()
