"""Reading and scoring shared by the peer scripts."""

import json
import re

from seqeval.metrics import f1_score, precision_score, recall_score

Sentence = tuple[list[str], list[str]]


def read_conll(path: str) -> list[Sentence]:
    """Token in the first column, tag in the last. BMES and BIOES tags become BIO."""
    to_bio = {"M": "I", "E": "I", "S": "B"}
    sentences = []
    with open(path, encoding="utf-8-sig") as file:
        for block in re.split(r"\n[ \t]*\n", file.read()):
            rows = [re.split(r"[ \t]+", line.rstrip(" \t")) for line in block.split("\n") if line.strip()]
            if rows:
                tokens = [row[0] if len(row) > 1 and row[0] else " " for row in rows]
                tags = [to_bio.get(row[-1][0], row[-1][0]) + row[-1][1:] for row in rows]
                sentences.append((tokens, tags))
    return sentences


def scores(gold: list[list[str]], predicted: list[list[str]]) -> dict[str, float]:
    """Exact-span micro scores as conlleval counts them, and micro F1 over non-O token tags."""
    pairs = [(g, p) for gs, ps in zip(gold, predicted) for g, p in zip(gs, ps)]
    hits = sum(g == p != "O" for g, p in pairs)
    marked = sum(g != "O" for g, _ in pairs) + sum(p != "O" for _, p in pairs)
    return {
        "precision": round(100 * precision_score(gold, predicted), 2),
        "recall": round(100 * recall_score(gold, predicted), 2),
        "f1": round(100 * f1_score(gold, predicted), 2),
        "token_f1": round(200 * hits / max(marked, 1), 2),
    }


def report(**figures: object) -> None:
    print(json.dumps(figures, ensure_ascii=False), flush=True)
