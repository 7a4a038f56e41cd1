"""Rebuilds and scores the ready models. Run it as `cargo xtask models DATA`; see docs/ready-models.md."""

import argparse
import json
import subprocess
from pathlib import Path

from abstracts import ABSTRACTS, Abstracts, read_lines, write_lines

ROOT = Path(__file__).parent.parent
DOMAIN = ROOT / "crates/geo-pipeline/domains/geohazard"

TEACHER = "--arch bert-bilstm-crf --freeze 8 --epochs 3 --batch-size 16 --learning-rate 0.002".split()
# The least confidence of a name, for the student and for the teacher beside it.
LEAST = 0.6
STUDENT = f"--int8 --epochs 8 --batch-size 32 --min-confidence {LEAST}".split()
# English word vectors are pretrained on these too.
FIELD_TEXT = ["en/geoscience/mriwa.jsonl", "en/geoscience/wikipedia-geology.jsonl", "en/wamex/reports.jsonl"]


def build() -> Path:
    command = "cargo build --release --package geo-cli --features torch --message-format=json".split()
    messages = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    return Path(json.loads(messages[-2])["executable"])


def make(geokg: Path, output: Path, *arguments: object) -> Path:
    """Skips a step whose file is there, and resumes one that was stopped."""
    unfinished = Path(f"{output}.checkpoint").exists()
    if unfinished or not output.exists():
        subprocess.run([geokg, *map(str, arguments), "-o", output, *["--resume"] * unfinished], check=True)
    return output


def lexicon(work: Path, language: str) -> Path:
    """The domain's terms and aliases that a text in this language may have."""

    def rows(pattern: str) -> list[list[str]]:
        lines = (line for path in sorted(DOMAIN.glob(pattern)) for line in path.read_text("utf-8").splitlines())
        return [line.split("\t") for line in lines if "\t" in line and not line.startswith(("#", "-"))]

    types = {name: label for label, *names in rows("aliases/*") for name in names if language == "zh" or name.isascii()}
    types |= {name: label for name, label, *_ in rows(f"terms/{language}-*") if name != "term"}
    path = work / f"{language}-lexicon.tsv"
    path.write_text("".join(f"{name}\t{label}\n" for name, label in types.items()), "utf-8")
    return path


def train(abstracts: Abstracts, work: Path) -> tuple[Path, Path]:
    """The teacher and the student."""
    geokg, language = abstracts.geokg, abstracts.language
    labelled = write_lines(
        work / f"{language}-train.jsonl", abstracts.labelled("train") + abstracts.labelled("written")
    )
    raw = write_lines(work / f"{language}-raw.jsonl", abstracts.unlabelled())
    teacher = make(geokg, work / f"{language}-teacher.geokg", "train", labelled, *TEACHER)
    taught = make(geokg, work / f"{language}-taught.jsonl", "tag", raw, "--model", teacher, "--marginals")
    options: list[object] = ["--teacher", teacher, *STUDENT, "--lexicon", lexicon(work, language)]
    if language == "en":
        options += [f"--raw={abstracts.data / name}" for name in FIELD_TEXT]
    return teacher, make(geokg, work / f"{language}-student.geokg", "distill", labelled, taught, *options)


def score(abstracts: Abstracts, work: Path, name: str, *tagger: object) -> None:
    geokg, found = abstracts.geokg, work / f"{abstracts.language}-found.jsonl"
    for part in ("dev", "test"):
        gold = write_lines(work / f"{abstracts.language}-{part}.jsonl", abstracts.labelled(part))
        subprocess.run([geokg, "tag", gold, *map(str, tagger), "-o", found], check=True, capture_output=True)
        documents = read_lines(found)
        for document in documents:
            document["entities"] = [each for each in document["entities"] if each.get("score", 1) >= LEAST]
        write_lines(found, documents)
        scores = json.loads(subprocess.check_output([geokg, "eval", gold, "--predicted", found, "--names", "--json"]))
        figures = [scores[figure] for figure in ("precision", "recall", "f1")]
        figures += [scores["types"][label]["f1"] for label in ("METHOD", "DATA", "LOCATION")]
        print(
            f"| {abstracts.language}-{part} | {name} |", " | ".join(f"{each:.1f}" for each in figures), "|", flush=True
        )


def main() -> None:
    parser = argparse.ArgumentParser(prog="cargo xtask models", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with zh/, en/ and exports-en/")
    parser.add_argument("--work", type=Path, default=ROOT / "target/models", help="where each step keeps its result")
    parser.add_argument("--only", nargs="+", choices=list(ABSTRACTS), default=list(ABSTRACTS))
    parser.add_argument("--score", action="store_true", help="only score the models that are there")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    geokg = build()
    for language in options.only:
        abstracts, ready = Abstracts(geokg, options.data, language), DOMAIN / f"models/{language}.geokg"
        if not options.score:
            teacher, student = train(abstracts, options.work)
            ready.write_bytes(student.read_bytes())
            score(abstracts, options.work, "teacher", "--model", teacher)
        score(abstracts, options.work, "ready model", "--model", ready)
        score(abstracts, options.work, "patterns", "--patterns")


if __name__ == "__main__":
    main()
