"""How a graph's times grow with its size, and loading and ranking beside rdflib."""

import argparse
import json
import random
import shutil
import sys
from pathlib import Path

from harness import build, run, show, timed

# The geohazard paper's graph: its papers, and about how many names of each type there are for a paper.
PAPERS = 14_630
NAMES = {"METHOD": 0.8, "DATA": 0.5, "LOCATION": 1.1}
RDFLIB = """import collections, rdflib, sys
graph = rdflib.Graph().parse(sys.argv[1])
methods = graph.objects(None, rdflib.URIRef("urn:geokg:relation:uses_method"))
print(collections.Counter(methods).most_common(1)[0][1])"""


def write_papers(path: Path, count: int) -> None:
    """Labelled papers with about six names each, a few of them common and most rare."""
    draw = random.Random(0)
    with path.open("w", encoding="utf-8") as out:
        for number in range(count):
            title = f"第{number}号地质灾害的形成机理与危险性评价"
            text, entities = title + "\n", []
            for label in [*NAMES, *NAMES]:
                text += "本文在野外调查和室内试验的基础上，分析了"
                name = f"{label[0]}{int((count * NAMES[label]) ** draw.random())}号"
                entities.append({"start": len(text), "end": len(text) + len(name), "label": label})
                text += name + "与灾害的空间分布之间的关系。"
            meta = {"title": title, "year": 1990 + number % 30}
            print(json.dumps({"id": str(number), "text": text, "meta": meta, "entities": entities}), file=out)


def graphs(options: argparse.Namespace, scratch: Path) -> None:
    """Building, ranking and SPARQL at the geohazard paper's size and at ten times that."""
    geokg, papers, folder, turtle = build(scratch), scratch / "papers.jsonl", scratch / "out", scratch / "graph.ttl"
    query = "SELECT ?m (COUNT(*) AS ?n) { ?p rel:uses_method ?m } GROUP BY ?m ORDER BY DESC(?n) LIMIT 15"

    def fresh_build() -> float:
        shutil.rmtree(folder, ignore_errors=True)
        return timed(geokg, "build", papers, "-o", folder)

    for count in (PAPERS, 10 * PAPERS):
        write_papers(papers, count)
        built = min(fresh_build() for _ in range(2))
        ranked = min(timed(geokg, "graph", "top", folder, "--type", "method") for _ in range(3))
        asked = timed(geokg, "graph", "query", folder, query)
        print(f"| {count:,} papers | {built:.2f} s | {ranked:.2f} s | {asked:.2f} s |", flush=True)
        if count == PAPERS:
            run(geokg, "graph", "export", folder, "--to", "turtle", "-o", turtle)
            show("Load and rank", ranked, timed(sys.executable, "-c", RDFLIB, turtle), "s", "rdflib")
