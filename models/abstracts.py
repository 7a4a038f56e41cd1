"""The texts that the ready models learn from, joined to the labels in `labels/`."""

import json
import random
import re
import subprocess
import zlib
from pathlib import Path
from typing import Any

Document = dict[str, Any]

LABELS = Path(__file__).parent / "labels"
ABSTRACTS = {
    "zh": ["zh/hazard-literature/papers.jsonl", "zh/abstracts/earth-science.jsonl", "zh/abstracts/other.jsonl"],
    "en": ["exports-en/wos-flash-floods.bib", "exports-en/flash-floods-screened.ris"],
}
# English prose from outside flood research, and how many passages of each file the teacher labels.
PROSE = {
    "en/geoscience/wikipedia-geology.jsonl": 350,
    "en/geoscience/mriwa.jsonl": 350,
    "en/geoscience/physical-geology.jsonl": 100,
    "en/wamex/reports.jsonl": 400,
}
# The teacher labels this many Chinese abstracts from outside the earth sciences.
OTHER_FIELDS = 1500


def read_lines(path: Path) -> list[Document]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def write_lines(path: Path, documents: list[Document]) -> Path:
    path.write_text("".join(json.dumps(each, ensure_ascii=False) + "\n" for each in documents), encoding="utf-8")
    return path


def converted(geokg: Path, path: Path) -> list[Document]:
    output = subprocess.run([geokg, "convert", path], check=True, capture_output=True, encoding="utf-8").stdout
    return [json.loads(line) for line in output.split("\n") if line]


def checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"


def opening(document: Document) -> str:
    """The same for one paper in two exports."""
    return re.sub(r"\W", "", document["text"].lower())[:60]


class Abstracts:
    """One language's papers by id."""

    def __init__(self, geokg: Path, data: Path, language: str) -> None:
        self.geokg, self.data, self.language = geokg, data, language
        self.files = [converted(geokg, data / name) for name in ABSTRACTS[language]]
        self.papers = {paper["id"]: paper for papers in reversed(self.files) for paper in papers}

    def labelled(self, part: str) -> list[Document]:
        """`train`, `dev` or `test`, or the `written` abstracts, which hold their own text."""
        documents = []
        for row in read_lines(LABELS / f"{self.language}-{part}.jsonl"):
            paper = {key: row[key] for key in ("id", "title", "abstract")} if "title" in row else self.papers[row["id"]]
            if "crc" in row and row["crc"] != checksum(paper["text"]):
                raise SystemExit(f"{row['id']}: its text is not the one that was labelled")
            entities = [dict(zip(("start", "end", "label"), span)) for span in row["spans"]]
            documents.append({**paper, "entities": entities, "labelled": "given"})
        return documents

    def unlabelled(self) -> list[Document]:
        """For the teacher. No paper of another part is among them, under any id."""
        used = [paper for part in ("train", "dev", "test") for paper in self.labelled(part)]
        seen = {key for paper in used for key in (paper["id"], opening(paper))}
        parts = []
        for papers in self.files:
            parts.append([paper for paper in papers if paper["id"] not in seen and opening(paper) not in seen])
            seen.update(key for paper in papers for key in (paper["id"], opening(paper)))
        if self.language == "zh":
            parts[-1] = random.Random(0).sample(parts[-1], OTHER_FIELDS)
        else:
            parts += [random.Random(0).sample(self.passages(name), count) for name, count in PROSE.items()]
        return [paper for part in parts for paper in part]

    def passages(self, name: str) -> list[Document]:
        """Runs of sentences about as long as an abstract, from the texts that keep their capitals."""
        texts = (" ".join(document["text"].split()) for document in read_lines(self.data / name))
        runs = (run for text in texts for run in re.findall(r"[A-Z].{500,1000}?\.(?= [A-Z]|$)", text))
        return [{"text": run} for run in runs]
