"""The geohazard patterns on real abstracts, whose model-made labels are in `labels/` as offsets."""

import argparse
import json
import re
from pathlib import Path

from harness import build, run

LABELS = Path(__file__).parent.parent / "labels"


def bibtex_field(record: str, name: str) -> str:
    found = re.search(rf"^{name} = \{{\{{(.*?)\}}\}},$", record, re.MULTILINE | re.DOTALL)
    text = found[1].replace("\\", "").replace("{[}", "[").replace("{''}", '"').replace("``", '"') if found else ""
    return " ".join(text.split())


def abstracts(data: Path) -> dict[str, dict[str, str]]:
    """Each paper's title and abstract, by its id or its DOI in lower case."""
    papers = {}
    for name in ("zh/hazard-literature/papers.jsonl", "zh/abstracts/earth-science.jsonl"):
        for paper in map(json.loads, (data / name).read_text(encoding="utf-8").rstrip().split("\n")):
            papers[paper["id"]] = {"title": paper["title"], "abstract": paper["abstract"]}
    for record in (data / "exports-en/wos-flash-floods.bib").read_text(encoding="utf-8-sig").split("\n@"):
        doi, title, abstract = (bibtex_field(record, name) for name in ("DOI", "Title", "Abstract"))
        papers[doi.lower()] = {"title": title, "abstract": abstract}
    return papers


def literature(options: argparse.Namespace, scratch: Path) -> None:
    """The default domain's scores on each abstract's distinct names."""
    geokg, papers, gold, found = build(scratch), abstracts(options.data), scratch / "gold", scratch / "found"
    for part in options.only:
        records = []
        for labels in map(json.loads, (LABELS / f"{part}.jsonl").read_text().splitlines()):
            entities = [dict(zip(("start", "end", "label"), span)) for span in labels["spans"]]
            records.append(json.dumps({"id": labels["id"], **papers[labels["id"]], "entities": entities}))
        gold.write_text("\n".join(records))
        run(geokg, "tag", gold, "-o", found)
        scores = run(geokg, "eval", gold, "--predicted", found, "--names", "--json")[0]
        figures = [scores[name] for name in ("precision", "recall", "f1")]
        figures += [scores["types"][label]["f1"] for label in ("METHOD", "DATA", "LOCATION")]
        print(f"| {part} | {len(records)} |", " | ".join(f"{figure:.1f}" for figure in figures), "|")
