"""Reading a large export beside rispy, and learning from a dictionary."""

import argparse
import json
import random
import sys
from collections import Counter
from pathlib import Path

from harness import build, measured, run, show

RECORDS = 100_000
RISPY = "import rispy, sys; print(len(rispy.load(open(sys.argv[1], encoding='utf-8'))))"
VOCABULARY = {
    "geological-time": "TIMESCALE",
    "ores-deposits": "ORE_DEPOSIT",
    "rocks": "ROCK",
    "minerals": "MINERAL",
    "commodities": "MINERAL",
    "stratigraphy": "STRAT",
    "locations": "LOCATION",
}


def exports(options: argparse.Namespace, scratch: Path) -> None:
    """Time and memory for 100,000 distinct records made from those of a RIS file."""
    geokg, large = build(scratch), scratch / "large.ris"
    records = options.ris.read_text(encoding="utf-8-sig").split("TY  - ")[1:]
    for count in (RECORDS // 10, RECORDS):
        with large.open("w", encoding="utf-8") as out:
            for index in range(count):
                record = records[index % len(records)].replace("DO  - 10.", f"DO  - 10.{index}")
                out.write("TY  - " + record.replace("T1  - ", f"T1  - {index} ").replace("TI  - ", f"TI  - {index} "))
        ours, theirs = measured(geokg, "convert", large), measured(sys.executable, "-c", RISPY, large)
        show(f"{count:,} records, in {ours[1]:.0f} MB", ours[0], theirs[0], "s", f"rispy in {theirs[1]:.0f} MB")


def scores(geokg: Path, scratch: Path, test: Path, terms: Path, *training: object) -> list[float]:
    """F1 of the dictionary, of the paper's method and of --weak."""
    model, found = scratch / "model", scratch / "found.jsonl"
    run(geokg, "label", test, "--terms", terms, "-o", found)
    results = [run(geokg, "eval", test, "--predicted", found, "--json")[0]["f1"]]
    for method in ([], ["--weak"]):
        run(geokg, "train", *training, "--terms", terms, *method, "-o", model)
        results.append(run(geokg, "eval", test, "--model", model, "--json")[0]["f1"])
    return results


def sampled(geokg: Path, scratch: Path, corpus: Path, seed: int) -> tuple[Path, Path]:
    """The corpus without its labels, and a random 30% of its distinct names."""
    documents, types = run(geokg, "convert", corpus), dict[str, Counter[str]]()
    for entity in (entity for document in documents for entity in document["entities"]):
        types.setdefault(entity["text"], Counter())[entity["label"]] += 1
    names = random.Random(seed).sample(sorted(types), round(0.3 * len(types)))
    text, terms = scratch / "text.txt", scratch / "terms.tsv"
    text.write_text("\n".join(json.dumps({"text": document["text"]}) for document in documents))
    rows = (f"{name}\t{types[name].most_common(1)[0][0]}\n" for name in names)
    terms.write_text("term\ttype\n" + "".join(rows), encoding="utf-8")
    return text, terms


def weak(options: argparse.Namespace, scratch: Path) -> None:
    """Test F1 from a dictionary alone, for the feature CRF and the BiLSTM-CRF."""
    geokg, data = build(scratch, "--features", "torch"), options.data
    for part in options.only:
        name, arch = part.split(":")
        if name == "ozrock":
            terms, test, ozrock = scratch / "terms.tsv", scratch / "test.conll", data / "en/ozrock"
            lists = ((data / f"en/wamex/vocabulary/{file}.txt", label) for file, label in VOCABULARY.items())
            rows = [f"{term}\t{label}\n" for path, label in lists for term in path.read_text().splitlines() if term]
            terms.write_text("term\ttype\n" + "".join(rows))
            # Every fifth sentence is for choosing settings.
            sentences = (ozrock / "test.txt").read_text().strip().split("\n\n")
            test.write_text("\n\n".join(each for index, each in enumerate(sentences) if index % 5 != 4))
            corpus = [ozrock / "train.txt", ozrock / "train-more.txt"]
            runs = [scores(geokg, scratch, test, terms, *corpus, "--arch", arch)]
        else:
            runs = []
            for seed in range(3 if arch == "crf" else 1):
                text, terms = sampled(geokg, scratch, data / f"zh/{name}/train.txt", seed)
                runs.append(scores(geokg, scratch, data / f"zh/{name}/test.txt", terms, text, "--arch", arch))
        for figures in runs:
            print(f"| {name} | {arch} |", " | ".join(f"{figure:.1f}" for figure in figures), "|", flush=True)
