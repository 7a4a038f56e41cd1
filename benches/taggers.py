"""The taggers beside CRFsuite, PyTorch, ONNX Runtime and seqeval."""

import argparse
import json
import statistics
import sys
from pathlib import Path

from harness import build, measured, peer, run, show, timed
from peers.common import read_conll
from seqeval.metrics import f1_score


def length_of(corpus: Path) -> int:
    return sum(len(sentence) for sentence, _ in read_conll(str(corpus)))


def taggers(options: argparse.Namespace, scratch: Path) -> None:
    """Training and tagging speed on CoNLL files of Chinese characters."""
    plain, torch, model = build(scratch), build(scratch, "--features", "torch"), scratch / "model"
    run("cargo", "bench", "--bench", "tagging", "--no-run")
    tokens = length_of(options.train)
    for arch in options.only:
        train = [torch, "train", options.train, "--arch", arch, "-o", model, "--json"]
        test, is_bert = options.test, arch.startswith("bert")
        if arch == "crf":
            theirs, seconds = peer("crfsuite_peer.py", options.train, test)[0], run(*train)[0]["seconds"]
            f1 = run(plain, "eval", test, "--model", model, "--json")[0]["f1"]
            show(f"crf, training to F1 {f1:.1f}", seconds, theirs["train_s"], "s", f"CRFsuite (F1 {theirs['f1']})")
            name, best, alone = "CRFsuite", theirs["tag_tokens_per_s"], theirs["tag_tokens_per_s"]
        else:
            if is_bert:
                # A few sentences are enough at its speed, and the paper's sizes are the peer's.
                test = train[2] = scratch / "few.conll"
                test.write_text("\n\n".join(options.test.read_text("utf-8").split("\n\n")[:64]), "utf-8")
            seconds = run(*train, "--epochs", 1, *(["--paper"] if is_bert else []))[0]["seconds"]
            if arch in ("bilstm-crf", "multi-bigru-crf"):
                theirs = peer("torch_peer.py", arch, options.train, test, "--epochs", 1, "--padded")[0]
                show(f"{arch}, training", tokens / seconds, theirs["train_tokens_per_s"], "/s", "PyTorch")
            rates = [max(row["f32_tokens_per_s"], row["int8_tokens_per_s"]) for row in peer("onnx_peer.py", arch, test)]
            name, best, alone = "ONNX Runtime", max(rates), rates[0]
        ours = run("cargo", "bench", "--quiet", "--bench", "tagging", "--", model, test)[0]
        show(f"{arch}, tagging, library", ours["batched"], best, "/s", name)
        show(f"{arch}, tagging, a sentence a call", ours["one_by_one"], alone, "/s", name)
        corpus, size = (options.test, length_of(options.test)) if is_bert else (options.train, tokens)
        seconds = measured(plain, "tag", corpus, "--model", model, tries=1 if is_bert else 3)[0]
        show(f"{arch}, tagging, whole command", size / seconds, best, "/s", name)


def bert(options: argparse.Namespace, scratch: Path) -> None:
    """The time to train BERT-BiLSTM-CRF with our defaults, beside three epochs in PyTorch."""
    geokg, model, arch = build(scratch, "--features", "torch"), scratch / "model", "bert-bilstm-crf"
    theirs = peer("torch_peer.py", arch, options.train, options.test, "--epochs", 3, "--batch", 16, "--padded")[0]
    seconds = run(geokg, "train", options.train, "--arch", arch, "-o", model, "--json")[0]["seconds"]
    f1 = run(geokg, "eval", options.test, "--model", model, "--json")[0]["f1"]
    show(f"{arch}, training to F1 {f1:.1f}", seconds, theirs["train_s"], "s", f"PyTorch (F1 {theirs['f1']})")


def ready(options: argparse.Namespace, scratch: Path) -> None:
    """The Chinese ready model beside ONNX Runtime's int8 BERT, on a CoNLL file of Chinese characters."""
    geokg, model = build(scratch), Path("crates/geo-pipeline/domains/geohazard/models/zh.geokg")
    run("cargo", "bench", "--bench", "tagging", "--no-run")
    rows = peer("onnx_peer.py", "bert-bilstm-crf", options.test, 64)
    best, name = max(row["int8_tokens_per_s"] for row in rows), "ONNX Runtime, int8 BERT"
    # As raw text, which the model must cut into sentences and tokens itself.
    sentences, text = ["".join(tokens) for tokens, _ in read_conll(options.test)], scratch / "text.jsonl"
    papers = ["".join(sentences[start : start + 5]) for start in range(0, len(sentences), 5)] * 100
    text.write_text("".join(json.dumps({"text": paper}, ensure_ascii=False) + "\n" for paper in papers))
    ours = run("cargo", "bench", "--quiet", "--bench", "tagging", "--", model, text)[0]
    show("Library", ours["batched"], best, "/s", name)
    show("A paper a call", ours["one_by_one"], best, "/s", name)
    show("Whole command", ours["tokens"] / min(timed(geokg, "tag", text) for _ in range(3)), best, "/s", name)


def folds(options: argparse.Namespace, scratch: Path) -> None:
    """Mean F1 over train0.bio and test0.bio to train4.bio and test4.bio, each checked against seqeval."""
    geokg, model, predicted = build(scratch, "--features", "torch"), scratch / "model", scratch / "predicted.conll"
    for arch in options.only:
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
