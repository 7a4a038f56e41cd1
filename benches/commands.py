"""Whole commands on papers made of a corpus's sentences: their cost, and how it grows."""

import argparse
import json
import random
import re
import shutil
import sys
from pathlib import Path

from graphs import PAPERS
from harness import PEERS, build, measured, run, show

TERMS = 300_000


def sentences_of(geokg: Path, corpus: Path) -> list[str]:
    texts = (document["text"] for document in run(geokg, "convert", corpus, "--lines"))
    return [sentence for text in texts for sentence in re.findall(r"[^。\n]{10,200}?(?:。|\. )", text)]


def write_papers(path: Path, sentences: list[str], count: int) -> Path:
    """Five sentences each."""
    draw = random.Random(0)
    records = ({"id": str(number), "text": "".join(draw.choices(sentences, k=5))} for number in range(count))
    with path.open("w", encoding="utf-8") as out:
        out.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    return path


def dictionary(options: argparse.Namespace, scratch: Path) -> None:
    """Labelling Chinese text with 300,000 terms, of which a tenth occur."""
    geokg, draw, table = build(scratch), random.Random(0), scratch / "terms.tsv"
    sentences = sentences_of(geokg, options.corpus)
    runs, terms = re.findall("[一-鿿]{8,}", "。".join(sentences)), dict[str, str]()
    while len(terms) < TERMS:
        text, size = draw.choice(runs), draw.randint(3, 8)
        term = text[(start := draw.randint(0, len(text) - size)) : start + size]
        terms["".join(draw.sample(term, size)) if len(terms) % 10 else term] = draw.choice(["ROCK", "PLACE"])
    table.write_text("term\ttype\n" + "".join(f"{term}\t{label}\n" for term, label in terms.items()), "utf-8")
    for count, peers in ((PAPERS // 10, ["pyahocorasick", "spacy"]), (10 * PAPERS, ["pyahocorasick"])):
        papers = write_papers(scratch / "papers.jsonl", sentences, count)
        ours = measured(geokg, "label", papers, "--terms", table)[0]
        for name in peers:
            script = [sys.executable, PEERS / "dictionary_peer.py", name, table, papers]
            show(f"{count:,} papers", ours, measured(*script, tries=1 if name == "spacy" else 2)[0], "s", name)


def start(options: argparse.Namespace, scratch: Path) -> None:
    """Tagging one sentence from a cold start, and building 14,630 papers beside only tagging them."""
    geokg = build(scratch)
    sentences = sentences_of(geokg, options.corpus)
    (one := scratch / "one.txt").write_text(sentences[0], encoding="utf-8")
    print(f"| One sentence | {1000 * measured(geokg, 'tag', one)[0]:.0f} ms |")
    papers = write_papers(scratch / "papers.jsonl", sentences, PAPERS)
    tagged, megabytes = measured(geokg, "tag", papers, tries=2)
    built = min(measured(geokg, "build", papers, "-o", scratch / name, tries=1)[0] for name in "ab")
    print(f"| tag {tagged:.2f} s in {megabytes:.0f} MB | build {built:.2f} s | {built / tagged:.2f}x |")


def growth(options: argparse.Namespace, scratch: Path) -> None:
    """Time and memory at ten times the papers, and on 1 and 10 million characters with no full stop."""
    geokg, out = build(scratch), scratch / "out"
    sentences = sentences_of(geokg, options.corpus)
    inputs = [write_papers(scratch / f"{count}.jsonl", sentences, count) for count in (3_000, 30_000)]
    endless = re.sub(r"[。！？；.!?;]", "，", "".join(random.Random(0).choices(sentences, k=500_000)))
    for size in (1_000_000, 10_000_000):
        inputs.append(scratch / f"{size}.txt")
        inputs[-1].write_text(endless[:size], encoding="utf-8")
    del endless
    for command in options.only:
        words = {"build": ["build", "-o", out], "embed": ["embed", "train", "--epochs", 1, "-o", scratch / "vectors"]}
        cells = []
        for path in inputs:
            shutil.rmtree(out, ignore_errors=True)
            cells.append("{:.2f} s, {:.0f} MB".format(*measured(geokg, *words.get(command, [command]), path, tries=1)))
        print(f"| `{command}` |", " | ".join(cells), "|", flush=True)
