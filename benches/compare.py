"""Runs geokg and its peers in turn, on the same cores and files, and prints the ratios."""

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from seqeval.metrics import f1_score

PEERS = Path(__file__).parent / "peers"
sys.path.insert(0, str(PEERS))
from common import read_conll  # noqa: E402

ARCHITECTURES = ["crf", "bilstm-crf", "multi-bigru-crf"]


def run(*command: object) -> list[Any]:
    """Each line of JSON that a command prints."""
    output = subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE, text=True).stdout
    return [json.loads(line) for line in output.splitlines() if line.startswith(("{", "["))]


def timed(*command: object) -> float:
    start = time.perf_counter()
    subprocess.run([str(word) for word in command], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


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


def taggers(options: argparse.Namespace, scratch: Path) -> None:
    """Training and tagging speed on CoNLL files of Chinese characters."""
    plain, torch, model = build(scratch), build(scratch, "--features", "torch"), scratch / "model"
    run("cargo", "bench", "--bench", "tagging", "--no-run")
    tokens = sum(len(sentence) for sentence, _ in read_conll(options.train))
    for arch in options.arch:
        train = [torch, "train", options.train, "--arch", arch, "-o", model, "--json"]
        if arch == "crf":
            theirs, seconds = peer("crfsuite_peer.py", options.train, options.test)[0], run(*train)[0]["seconds"]
            f1 = run(plain, "eval", options.test, "--model", model, "--json")[0]["f1"]
            show(f"crf, training to F1 {f1:.1f}", seconds, theirs["train_s"], "s", f"CRFsuite (F1 {theirs['f1']})")
            name, best, alone = "CRFsuite", theirs["tag_tokens_per_s"], theirs["tag_tokens_per_s"]
        else:
            theirs = peer("torch_peer.py", arch, options.train, options.test, "--epochs", 1, "--padded")[0]
            seconds = run(*train, "--epochs", 1)[0]["seconds"]
            show(f"{arch}, training", tokens / seconds, theirs["train_tokens_per_s"], "/s", "PyTorch")
            rates = [
                max(row["f32_tokens_per_s"], row["int8_tokens_per_s"])
                for row in peer("onnx_peer.py", arch, options.test)
            ]
            name, best, alone = "ONNX Runtime", max(rates), rates[0]
        ours = run("cargo", "bench", "--quiet", "--bench", "tagging", "--", model, options.test)[0]
        show(f"{arch}, tagging, library", ours["batched"], best, "/s", name)
        show(f"{arch}, tagging, a sentence a call", ours["one_by_one"], alone, "/s", name)
        seconds = min(timed(plain, "tag", options.train, "--model", model) for _ in range(3))
        show(f"{arch}, tagging, whole command", tokens / seconds, best, "/s", name)


def folds(options: argparse.Namespace, scratch: Path) -> None:
    """Mean F1 over train0.bio and test0.bio to train4.bio and test4.bio, each checked against seqeval."""
    geokg, model, predicted = build(scratch, "--features", "torch"), scratch / "model", scratch / "predicted.conll"
    for arch in options.arch:
        scores = []
        for fold in range(5):
            train, test = (options.folder / f"{part}{fold}.bio" for part in ("train", "test"))
            run(geokg, "train", train, "--arch", arch, "-o", model)
            run(geokg, "tag", test, "--model", model, "-o", predicted)
            scores.append(run(geokg, "eval", test, "--model", model, "--json")[0]["f1"])
            gold, found = ([tags for _, tags in read_conll(str(path))] for path in (test, predicted))
            if abs(100 * f1_score(gold, found) - scores[-1]) > 1e-9:
                sys.exit(f"fold {fold}: geokg gives {scores[-1]}, and seqeval {100 * f1_score(gold, found)}")
        each = ", ".join(f"{score:.1f}" for score in scores)
        print(f"| {arch} | {statistics.mean(scores):.2f} | {each} | seqeval agrees |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="cargo xtask bench", description=__doc__)
    commands = parser.add_subparsers(required=True)
    for job, paths in ((taggers, ["train", "test"]), (folds, ["folder"])):
        command = commands.add_parser(job.__name__, help=job.__doc__)
        command.set_defaults(job=job)
        command.add_argument("--arch", nargs="+", choices=ARCHITECTURES, default=ARCHITECTURES)
        for path in paths:
            command.add_argument(path, type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        options.job(options, Path(scratch))


if __name__ == "__main__":
    main()
