"""Builds one knowledge graph from JSON Lines on a Spark cluster. See docs/spark.md."""

import argparse
import hashlib
import json
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from pyspark import SparkContext, SparkFiles, StorageLevel, TaskContext


def run(*command: str | Path, lines: Iterable[str] = ()) -> bytes:
    task = TaskContext.get()
    threads = ["--threads", str(task.cpus())] if task else []
    done = subprocess.run([*command, *threads], input="\n".join(lines).encode(), capture_output=True)
    message = done.stderr.decode(errors="replace")
    if done.returncode:
        raise RuntimeError(f"geokg {command[1]} ended with status {done.returncode}:\n{message}")
    sys.stderr.write(message)
    return done.stdout


def identify(geokg: str, split: int, records: Iterable[str]) -> Iterator[tuple[bytes, tuple[int, int, str]]]:
    """Keys each record by its id and text, as geokg reads them: it may have neither field."""
    if lines := [line for line in records if line.strip()]:
        papers = map(json.loads, run(SparkFiles.get(geokg), "convert", "-", lines=lines).splitlines())
        for place, (line, paper) in enumerate(zip(lines, papers, strict=True)):
            yield hashlib.sha256(json.dumps([paper["id"], paper["text"]]).encode()).digest(), (split, place, line)


def build(geokg: str, domain: str, shard: Iterable[tuple[int, int, str]]) -> Iterator[bytes]:
    """Yields the shard's graph and leaves no file, so a task may run twice. An empty shard has none."""
    if lines := [line for _, _, line in shard]:
        with TemporaryDirectory() as folder:
            run(SparkFiles.get(geokg), "build", "-", "-o", folder, "--domain", domain, lines=lines)
            yield Path(folder, "graph.geokg").read_bytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", metavar="INPUT", help="JSON Lines in UTF-8, at any path that Spark reads")
    parser.add_argument("-o", "--output", metavar="DIR", required=True, help="the folder to write, on the driver")
    parser.add_argument("--geokg", metavar="PATH", default="geokg", help="the program to ship to the executors")
    parser.add_argument("--domain", default="geohazard", help="a built-in domain, or a folder on every executor")
    parser.add_argument("--shards", metavar="N", type=int, default=64, help="how many graphs to build and merge")
    args = parser.parse_args()
    geokg = Path(shutil.which(args.geokg) or args.geokg).absolute()
    if not geokg.is_file():
        parser.error(f"there is no program {args.geokg}; give its path with --geokg")
    if args.shards < 1:
        parser.error("--shards must be at least 1")

    with TemporaryDirectory() as scratch:
        folders = []
        with SparkContext(appName="geokg") as spark:
            spark.addFile(str(geokg))
            records = spark.textFile(args.input, args.shards).mapPartitionsWithIndex(partial(identify, geokg.name))
            # Of a paper's copies `build` keeps the last, whereas `merge` knows no order. So choose here.
            shards = records.reduceByKey(max, args.shards).values()
            graphs = shards.mapPartitions(partial(build, geokg.name, args.domain)).persist(StorageLevel.DISK_ONLY)
            # Counting builds the shards in parallel, which the iterator alone would do one by one.
            if not graphs.count():
                sys.exit(f"error: {args.input} has no records")
            for index, graph in enumerate(graphs.toLocalIterator()):
                folders.append(folder := Path(scratch, str(index)))
                folder.mkdir()
                (folder / "graph.geokg").write_bytes(graph)
                # `merge` passes this on, so that a later `geokg build` into DIR keeps the domain.
                (folder / ".domain").write_text(args.domain, encoding="utf-8")
        # One merge, not a tree: each derives its graph anew, and the last holds every paper anyway.
        print(run(geokg, "graph", "merge", *folders, "-o", args.output).decode(), end="")


if __name__ == "__main__":
    main()
