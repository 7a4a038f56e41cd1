"""Running geokg and its peers, and printing a row of the comparison."""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

PEERS = Path(__file__).parent / "peers"
# In a small process of its own, since a child's peak memory starts at its parent's.
MEASURE = """import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print([time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss])"""


def run(*command: object) -> list[Any]:
    """Each line of JSON that a command prints."""
    output = subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE, text=True).stdout
    return [json.loads(line) for line in output.splitlines() if line.startswith(("{", "["))]


def timed(*command: object) -> float:
    start = time.perf_counter()
    subprocess.run([str(word) for word in command], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def measured(*command: object, tries: int = 3) -> tuple[float, float]:
    """The best run in seconds, and the peak memory in megabytes."""
    runs = []
    for _ in range(tries):
        seconds, kilobytes = run(sys.executable, "-c", MEASURE, *command)[0]
        runs.append((seconds, kilobytes / 1024))
    return min(runs)


def peer(script: str, *arguments: object) -> list[Any]:
    return run(sys.executable, "-W", "ignore", PEERS / script, *arguments)


def build(scratch: Path, *features: str) -> Path:
    """A release build of geokg that the next build will not replace."""
    messages = run("cargo", "build", "--release", "--package", "geo-cli", "--message-format=json", *features)
    return Path(shutil.copy(messages[-2]["executable"], tempfile.mkdtemp(dir=scratch)))


def show(path: str, ours: float, theirs: float, unit: str, name: str) -> None:
    """Rates, or seconds, of which fewer are better."""
    ratio, digits = (theirs / ours, 3) if unit == "s" else (ours / theirs, 0)
    print(f"| {path} | {ours:,.{digits}f} {unit} | {name}, {theirs:,.{digits}f} | {ratio:.1f}x |", flush=True)
