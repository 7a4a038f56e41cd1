"""Runs the job through spark-submit, and compares its graph with one `geokg build`. GEOKG names the program."""

import json
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pyspark
import pytest

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "samples/papers.jsonl"
GEOKG = Path(os.environ["GEOKG"]).resolve()
PATIENCE = 300  # Seconds, for a busy machine.

# Lets each executor build one shard, and holds its next until the file `go` exists.
# An executor's working folder is named by its number.
WRAPPER = """#!/bin/sh
marks={marks}
if [ "$1" = build ]; then
    echo "$PWD" >> "$marks/builds"
    mkdir "$marks/first.$(basename "$PWD")" 2> /dev/null || {{
        touch "$marks/held.$$"
        until [ -e "$marks/go" ]; do sleep 0.1; done
    }}
fi
exec {geokg} "$@"
"""


def write_papers(folder: Path) -> None:
    """The samples, with copies and near copies far from their originals."""
    samples = [json.loads(line) for line in SAMPLES.read_bytes().splitlines()]
    converted = [json.loads(line) for line in subprocess.check_output([GEOKG, "convert", SAMPLES]).splitlines()]
    nameless = [{key: value for key, value in paper.items() if key != "id"} for paper in samples[:4]]
    papers = [
        *nameless,
        *({**paper, "labelled": "given"} for paper in converted[4:8]),  # `merge` would prefer these.
        *samples,
        *nameless,
        *({**paper, "year": 1999} for paper in samples[8:16]),
        *({**paper, "id": samples[0]["id"]} for paper in samples[16:18]),
    ]
    text = "".join(json.dumps(paper, ensure_ascii=False) + "\n\n" for paper in papers)
    (folder / "papers.jsonl").write_text(text, encoding="utf-8")


@contextmanager
def submit(folder: Path, master: str, *options: str | Path) -> Iterator[psutil.Popen]:
    """Starts the job on `papers.jsonl` in `folder`, and ends whatever is left of it afterwards."""
    # A local cluster works under SPARK_HOME, so it gets one of its own.
    home = folder / "spark"
    home.mkdir()
    for part in ["bin", "jars", "python"]:
        (home / part).symlink_to(Path(pyspark.__file__).parent / part)
    environment = os.environ | {
        "SPARK_HOME": str(home),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_HOSTNAME": "127.0.0.1",
        "SPARK_LOCAL_DIRS": str(folder),
        "SPARK_SCALA_VERSION": "2.13",
        "PYSPARK_PYTHON": sys.executable,
        "TMPDIR": str(folder),
        "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",  # Starts sooner.
    }
    command = [home / "bin/spark-submit", "--master", master, "--conf", "spark.ui.enabled=false"]
    command += ["--conf", "spark.locality.wait=0", ROOT / "spark/build_graph.py", "papers.jsonl", "-o", "out", *options]
    with (folder / "log").open("wb") as log:
        job = psutil.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        yield job
    finally:
        if job.is_running():
            for process in [job, *job.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            job.wait()
        print((folder / "log").read_text(errors="replace"))


def assert_equals_one_build(folder: Path, *options: str) -> None:
    subprocess.run([GEOKG, "build", "papers.jsonl", "-o", "one", *options], cwd=folder, check=True)
    for name in ["graph.geokg", "index.html", "names.csv", ".domain"]:
        same = (folder / "out" / name).read_bytes() == (folder / "one" / name).read_bytes()
        assert same, f"{name} differs"


def test_a_killed_executor_changes_nothing(tmp_path: Path) -> None:
    shards = 6
    write_papers(tmp_path)
    wrapper = tmp_path / "wrapper"
    wrapper.write_text(WRAPPER.format(marks=shlex.quote(str(tmp_path)), geokg=shlex.quote(str(GEOKG))))
    wrapper.chmod(0o755)

    with submit(tmp_path, "local-cluster[2,1,1024]", "--geokg", wrapper, "--shards", str(shards)) as job:
        deadline = time.monotonic() + PATIENCE
        while len(held := list(tmp_path.glob("held.*"))) < 2:
            assert job.poll() is None and time.monotonic() < deadline, "two tasks never ran at once"
            time.sleep(0.1)
        tasks = [psutil.Process(int(mark.suffix[1:])) for mark in held]
        victim, survivor = (next(parent for parent in task.parents() if parent.name() == "java") for task in tasks)
        assert victim != survivor
        for executor in [victim, survivor]:
            assert "org.apache.spark.executor.CoarseGrainedExecutorBackend" in executor.cmdline()
            assert job.pid in [parent.pid for parent in executor.parents()]
        victim.kill()
        victim.wait(PATIENCE)
        (tmp_path / "go").touch()
        assert job.wait(PATIENCE) == 0

    assert "Lost executor" in (tmp_path / "log").read_text(errors="replace")
    # The victim's finished shard and its running one were both built again.
    assert len((tmp_path / "builds").read_text().splitlines()) >= shards + 2
    assert_equals_one_build(tmp_path)


def test_empty_shards_and_another_domain(tmp_path: Path) -> None:
    (tmp_path / "papers.jsonl").write_bytes(SAMPLES.read_bytes().splitlines()[0])
    with submit(tmp_path, "local[1]", "--geokg", GEOKG, "--shards", "3", "--domain", "drought") as job:
        assert job.wait(PATIENCE) == 0
    assert_equals_one_build(tmp_path, "--domain", "drought")


@pytest.mark.parametrize(("text", "message"), [('{"id": "a"}', "the record has no text"), ("\n", "has no records")])
def test_bad_input_fails_the_job(tmp_path: Path, text: str, message: str) -> None:
    (tmp_path / "papers.jsonl").write_text(text)
    with submit(tmp_path, "local[1]", "--geokg", GEOKG, "--shards", "1") as job:
        assert job.wait(PATIENCE) != 0
    assert message in (tmp_path / "log").read_text(errors="replace")
    assert not (tmp_path / "out").exists()
