"""Runs geokg and its peers in turn, on the same cores and files, and prints the ratios."""

import argparse
import tempfile
from pathlib import Path

from commands import dictionary, growth, start
from embeddings import embed, files, queries
from graphs import graphs
from ontologies import ontologies
from reading import exports, weak
from taggers import bert, folds, ready, taggers

ARCHITECTURES = ["crf", "bilstm-crf", "multi-bigru-crf"]
ALGORITHMS = ["cbow", "skipgram", "fasttext", "glove"]

# Each job, the paths that it takes, and what --only chooses among.
JOBS = [
    (taggers, ["train", "test"], [*ARCHITECTURES, "soft-lexicon", "bert-bilstm-crf"]),
    (bert, ["train", "test"], []),
    (folds, ["folder"], ARCHITECTURES),
    (ready, ["test"], []),
    (exports, ["ris"], []),
    (weak, ["data"], ["ozrock:crf", "lithium:crf", "resume:crf", "lithium:bilstm-crf", "resume:bilstm-crf"]),
    (embed, ["corpus", "tests"], ALGORITHMS),
    (queries, ["vectors", "tests"], ["neighbours", "tests", "map"]),
    (files, ["corpus"], []),
    (ontologies, ["data"], []),
    (graphs, [], []),
    (dictionary, ["corpus"], []),
    (start, ["corpus"], []),
    (growth, ["corpus"], ["convert", "seeds", "label", "tag", "facts", "build", "embed"]),
]


def main() -> None:
    parser = argparse.ArgumentParser(prog="cargo xtask bench", description=__doc__)
    commands = parser.add_subparsers(required=True)
    for job, paths, parts in JOBS:
        command = commands.add_parser(job.__name__, help=job.__doc__)
        command.set_defaults(job=job)
        if parts:
            command.add_argument("--only", nargs="+", choices=parts, default=parts)
        for path in paths:
            command.add_argument(path, type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        options.job(options, Path(scratch))


if __name__ == "__main__":
    main()
