"""Rebuilds and scores the landslide-survey model. Run it as `cargo xtask surveys`; see docs/surveys.md."""

import argparse
import json
import subprocess
from collections import Counter
from pathlib import Path
from typing import Any

from abstracts import read_lines
from rebuild import ROOT, build

PASSAGES = ROOT / "models/surveys"
MODEL = ROOT / "crates/geo-pipeline/domains/landslide-survey/models/zh.geokg"
TRAINING = "--arch soft-lexicon-pos --int8 --min-confidence 0".split()
# A fact is right only if all of these are.
FIELDS = {
    "hazards": ["name", "class"],
    "places": ["of", "chain", "direction"],
    "quantities": ["of", "part", "attribute", "min", "max", "unit", "qualifier"],
    "qualities": ["of", "part", "attribute", "value", "negated"],
}


def keys(record: dict[str, Any], kind: str) -> Counter[str]:
    return Counter(json.dumps([fact[field] for field in FIELDS[kind]], ensure_ascii=False) for fact in record[kind])


def score(geokg: Path, gold: Path, mistakes: bool) -> None:
    def run(*arguments: object, given: bytes | None = None) -> bytes:
        return subprocess.run([geokg, *map(str, arguments)], input=given, check=True, capture_output=True).stdout

    wanted = read_lines(gold)
    texts = "".join(json.dumps({"id": each["id"], "text": each["text"]}) + "\n" for each in wanted).encode()
    if "entities" in wanted[0]:
        tagged = run("tag", "-", "--domain", "landslide-survey", given=texts)
        scores = json.loads(run("eval", gold, "--predicted", "-", "--json", given=tagged))
        print(f"| primitives | {scores['precision']:.1f} | {scores['recall']:.1f} | {scores['f1']:.1f} |")
    found = [json.loads(line) for line in run("facts", "-", given=texts).splitlines()]
    for kind in FIELDS:
        pairs = [(keys(a, kind), keys(b, kind)) for a, b in zip(wanted, found, strict=True)]
        right = sum((a & b).total() for a, b in pairs)
        real, given = (sum(facts.total() for facts in side) for side in zip(*pairs, strict=True))
        figures = (right / given, right / real, 2 * right / (real + given))
        print(f"| {kind}", *(f"{100 * figure:.1f}" for figure in figures), f"{real} |", sep=" | ")
        for passage, (a, b) in zip(wanted, pairs, strict=True):
            if mistakes and a != b:
                print(
                    passage["text"],
                    *(f"  missed {key}" for key in a - b),
                    *(f"  wrong  {key}" for key in b - a),
                    sep="\n",
                )


def main() -> None:
    parser = argparse.ArgumentParser(prog="cargo xtask surveys", description=__doc__)
    parser.add_argument("--score", type=Path, metavar="FILE", help="only score the ready model, on these passages")
    parser.add_argument("--mistakes", action="store_true", help="list the facts that it gets wrong")
    options = parser.parse_args()
    if not options.score:
        train = ["train", PASSAGES / "train.jsonl", "--dev", PASSAGES / "dev.jsonl", *TRAINING, "-o", MODEL]
        subprocess.run([build(), *map(str, train)], check=True)
    score(build(), options.score or PASSAGES / "dev.jsonl", options.mistakes)


if __name__ == "__main__":
    main()
