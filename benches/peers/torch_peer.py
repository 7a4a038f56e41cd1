"""The neural taggers as a careful PyTorch user writes them: pytorch-crf, batches of similar length."""

import argparse
import random
import time

import torch
from common import Sentence, read_conll, report, scores
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence
from torchcrf import CRF

BERT = "google-bert/bert-base-chinese"


class Tagger(nn.Module):
    def __init__(self, kind: str, vocabulary: int, tags: int) -> None:
        super().__init__()
        self.kind = kind
        shape = {"bidirectional": True, "batch_first": True}
        hidden = {"bert-bilstm-crf": 256, "soft-lexicon": 128}.get(kind, 100)
        if kind == "bert-bilstm-crf":
            from transformers import AutoModel

            self.bert = AutoModel.from_pretrained(BERT, add_pooling_layer=False)
            self.branches = nn.ModuleList([nn.LSTM(768, hidden, **shape)])
        elif kind == "soft-lexicon":
            self.embedding, self.words = nn.Embedding(vocabulary, 164), nn.Embedding(10_000, 36)
            self.branches = nn.ModuleList([nn.LSTM(164 + 4 * 36, hidden, **shape)])
        else:
            self.embedding = nn.Embedding(vocabulary, 100)
            gru = [nn.GRU(100, hidden, depth, **shape) for depth in (1, 2, 3)]
            self.branches = nn.ModuleList(gru if kind == "multi-bigru-crf" else [nn.LSTM(100, hidden, **shape)])
        self.dropout = nn.Dropout(0.5)
        self.output = nn.Linear(2 * hidden, tags)
        self.crf = CRF(tags, batch_first=True)

    def forward(self, ids: Tensor, lengths: Tensor | None = None) -> Tensor:
        """Emission scores. Without `lengths`, padding is run through, which is faster and slightly wrong."""
        if self.kind == "bert-bilstm-crf":
            x = self.bert(ids, attention_mask=ids != 0).last_hidden_state[:, 1:-1]
        elif self.kind == "soft-lexicon":
            # Stand-ins for word sets that are given: four sets of two words for each character.
            sets = self.words(ids[:, :, None, None] + torch.arange(8).view(4, 2) * 500)
            x = torch.cat([self.embedding(ids), sets.mean(3).flatten(2)], 2)
        else:
            x = self.dropout(self.embedding(ids))
        if lengths is None:
            h = [branch(x)[0] for branch in self.branches]
        else:
            packed = pack_padded_sequence(x, lengths, batch_first=True, enforce_sorted=False)
            h = [pad_packed_sequence(branch(packed)[0], batch_first=True)[0] for branch in self.branches]
        return self.output(self.dropout(h[0] + h[0] * h[1] * h[2] if len(h) == 3 else h[0]))


class Batcher:
    def __init__(self, kind: str, train: list[Sentence]) -> None:
        self.tags = sorted({tag for _, tags in train for tag in tags})
        if kind == "bert-bilstm-crf":
            from transformers import AutoTokenizer

            self.ids = AutoTokenizer.from_pretrained(BERT).get_vocab()
            self.unknown, self.before, self.after = self.ids["[UNK]"], [self.ids["[CLS]"]], [self.ids["[SEP]"]]
        else:
            self.ids = {t: i + 2 for i, t in enumerate(sorted({t.lower() for tokens, _ in train for t in tokens}))}
            self.unknown, self.before, self.after = 1, [], []

    def batches(self, sentences: list[Sentence], size: int) -> list[tuple[Tensor, Tensor, Tensor, list[Sentence]]]:
        ordered = sorted(sentences, key=lambda s: len(s[0]) + 4 * random.random())
        result = []
        for i in range(0, len(ordered), size):
            part = ordered[i : i + size]
            ids = [self.before + [self.ids.get(t.lower(), self.unknown) for t in s[0]] + self.after for s in part]
            tags = [[self.tags.index(t if t in self.tags else "O") for t in s[1]] for s in part]
            ids, tags = (pad_sequence([torch.tensor(row) for row in rows], batch_first=True) for rows in (ids, tags))
            result.append((ids, tags, torch.tensor([len(s[0]) for s in part]), part))
        return result


def split_long(sentences: list[Sentence], soft: int = 150, hard: int = 500) -> list[Sentence]:
    """Cut at the first comma or full stop outside an entity after `soft` tokens, so BERT's window holds."""
    pieces = []
    for tokens, tags in sentences:
        start = 0
        for end in range(1, len(tokens) + 1):
            pause = tags[end - 1] == "O" and tokens[end - 1] in ",，。;；" and end - start >= soft
            if pause or end - start == hard or end == len(tokens):
                pieces.append((tokens[start:end], tags[start:end]))
                start = end
    return pieces


def mask(lengths: Tensor) -> Tensor:
    return torch.arange(int(lengths.max())) < lengths[:, None]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=["bilstm-crf", "multi-bigru-crf", "bert-bilstm-crf"])
    parser.add_argument("train")
    parser.add_argument("test")
    parser.add_argument("--epochs", type=int, default=30)
    parser.add_argument("--batch", type=int, default=32)
    parser.add_argument("--rate", type=float, default=5e-3, help="Adam's rate; BERT's own weights get 5e-5")
    parser.add_argument("--padded", action="store_true", help="skip sequence packing")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    random.seed(args.seed)
    torch.manual_seed(args.seed)

    train, test = split_long(read_conll(args.train)), split_long(read_conll(args.test))
    batcher = Batcher(args.model, train)
    model = Tagger(args.model, len(batcher.ids) + 2, len(batcher.tags))
    groups = [
        {"params": [p for n, p in model.named_parameters() if n.startswith("bert.") == in_bert], "lr": rate}
        for in_bert, rate in ((True, 5e-5), (False, args.rate))
    ]
    optimizer = torch.optim.AdamW([g for g in groups if g["params"]], fused=True)

    model.train()
    start = time.perf_counter()
    for _ in range(args.epochs):
        batches = batcher.batches(train, args.batch)
        random.shuffle(batches)
        for ids, tags, lengths, _ in batches:
            loss = -model.crf(model(ids, None if args.padded else lengths), tags, mask(lengths), reduction="mean")
            optimizer.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(model.parameters(), 5.0)
            optimizer.step()
    train_s = time.perf_counter() - start

    model.eval()
    gold, predicted = [], []
    start = time.perf_counter()
    with torch.inference_mode():
        for ids, _, lengths, part in batcher.batches(test, 64):
            paths = model.crf.decode(model(ids, None if args.padded else lengths), mask(lengths))
            predicted += [[batcher.tags[t] for t in path] for path in paths]
            gold += [tags for _, tags in part]
    tag_s = time.perf_counter() - start
    report(
        peer=f"pytorch {args.model}",
        train_s=round(train_s, 1),
        train_tokens_per_s=round(args.epochs * sum(len(s[0]) for s in train) / train_s),
        tag_tokens_per_s=round(sum(len(s[0]) for s in test) / tag_s),
        **scores(gold, predicted),
    )


if __name__ == "__main__":
    main()
