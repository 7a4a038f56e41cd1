"""ONNX Runtime, f32 and dynamic int8, on the taggers of torch_peer.py. Usage: onnx_peer.py MODEL CORPUS [SENTENCES]

Only the network is timed (no tokenising, no Viterbi) and padding is run through, which both favour the peer.
The weights are untrained: speed does not depend on them.
"""

import sys
import tempfile
import time

import onnxruntime
import torch
from common import read_conll, report
from onnxruntime.quantization import quantize_dynamic
from torch_peer import Batcher, Tagger, split_long


def rate(path: str, batches: list, tokens: int) -> int:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    session = onnxruntime.InferenceSession(path, options)
    times: list[float] = []
    while len(times) < 3 or sum(times) < 1:
        start = time.perf_counter()
        for ids in batches:
            session.run(None, {"ids": ids})
        times.append(time.perf_counter() - start)
    return round(tokens / min(times))


def main() -> None:
    kind, corpus = sys.argv[1], split_long(read_conll(sys.argv[2]))
    corpus = corpus[: int(sys.argv[3])] if len(sys.argv) > 3 else corpus
    batcher = Batcher(kind, corpus)
    model = Tagger(kind, len(batcher.ids) + 2, len(batcher.tags)).eval()
    tokens = sum(len(s[0]) for s in corpus)
    with tempfile.TemporaryDirectory() as folder:
        f32, int8 = f"{folder}/f32.onnx", f"{folder}/int8.onnx"
        sample = torch.ones(1, 12, dtype=torch.long)
        axes = {"ids": {0: "batch", 1: "length"}}
        torch.onnx.export(model, (sample,), f32, input_names=["ids"], dynamic_axes=axes, dynamo=False)
        quantize_dynamic(f32, int8)
        for size in (1, 8, 16) if kind.startswith("bert") else (1, 4, 8, 16, 64):
            batches = [batch[0].numpy() for batch in batcher.batches(corpus, size)]
            report(
                peer=f"onnxruntime {kind}",
                batch=size,
                f32_tokens_per_s=rate(f32, batches, tokens),
                int8_tokens_per_s=rate(int8, batches, tokens),
            )


if __name__ == "__main__":
    main()
