"""The paper's argument scorer, written plainly: the CPU baseline for the product's trainer.

Usage: python paper_model.py KWDLC MODEL EPOCHS LEARNING_RATE THREADS
Trains on gold phrases with joint coreference and scores the test split after each epoch.
"""

import json
import random
import sys
import time
from collections import defaultdict
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer, get_linear_schedule_with_warmup

sys.path.insert(0, str(Path(__file__).parent.parent / "scoring"))
from gold import COREFERENCE, read_split
from score import CASES, as_option, score_arguments

corpus, name, epochs, rate = Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]), float(sys.argv[4])
torch.set_num_threads(int(sys.argv[5]))
torch.manual_seed(0)
random.seed(0)
OUTSIDE = ["author", "reader", "unspecified", None]
WIDTH, BATCH = 256, 8
tokenizer = AutoTokenizer.from_pretrained(name)
marks = [
    tokenizer(word, add_special_tokens=False).input_ids[-1] for word in ("私", "あなた", "人", "無")
]


def encode(document):
    """Token ids, each phrase's first token, and each relation's allowed and right slots."""
    tokens = tokenizer(document.text, return_offsets_mapping=True)
    spans = tokens.offset_mapping
    heads = [
        next((i for i, (_, e) in enumerate(spans) if e > p.start), len(spans) - 1)
        for p in document.phrases
    ]
    heads += range(len(spans), len(spans) + 4)
    n = len(document.phrases)

    def slot(t):
        return t if isinstance(t, int) else n + OUTSIDE.index(t)

    allowed, right = torch.zeros(2, n, 4, n + 4, dtype=torch.bool)
    for p in document.phrases:
        allowed[p.index, :3, :n] = torch.tensor(
            [q.sentence <= p.sentence and q is not p for q in document.phrases]
        )
        allowed[p.index, 3, : p.index] = allowed[p.index, :, n:] = True
        for r, case in enumerate([*CASES, "="]):
            if r < 3 and not p.verbal:
                continue
            tagged = (
                document.arguments(p, case) if r < 3 else [t for k, t in p.rels if k in COREFERENCE]
            )
            for target in {as_option(t, "不特定:人") for t in document.coreferents(tagged)} - {
                None
            }:
                right[p.index, r, slot(target)] = True
            right[p.index, r] &= allowed[p.index, r]
            right[p.index, r, -1] = not right[p.index, r].any()
    return torch.tensor(tokens.input_ids + marks), torch.tensor(heads), allowed, right, document


encoder = AutoModel.from_pretrained(name, add_pooling_layer=False)
encoder.embeddings.requires_grad_(False)
size = encoder.config.hidden_size
head = torch.nn.ModuleList(
    [torch.nn.Linear(size, 4 * WIDTH), torch.nn.Linear(size, 4 * WIDTH), torch.nn.Linear(WIDTH, 1)]
)


def scores(batch):
    ids = torch.nn.utils.rnn.pad_sequence([item[0] for item in batch], True, tokenizer.pad_token_id)
    with torch.autocast("cpu", torch.bfloat16):
        hidden = encoder(ids, attention_mask=ids != tokenizer.pad_token_id).last_hidden_state
        for states, (_, heads, allowed, _, _) in zip(hidden, batch, strict=False):
            h = states[heads]
            pair = head[0](h[:-4]).view(-1, 4, 1, WIDTH) + head[1](h).view(-1, 4, WIDTH).transpose(
                0, 1
            )
            yield head[2](pair.tanh()).squeeze(-1).float().masked_fill(~allowed, -1e4)


def batches(items):
    items = sorted(items, key=lambda item: len(item[0]) + 4 * random.random())
    return [items[i : i + BATCH] for i in range(0, len(items), BATCH)]


train, test = ([encode(d) for d in read_split(corpus, split)] for split in ("train", "test"))
groups = [
    {"params": [p for p in encoder.parameters() if p.requires_grad]},
    {"params": head.parameters(), "lr": 1e-3},
]
optimizer = torch.optim.AdamW(groups, rate, fused=True)
steps = epochs * len(batches(train))
schedule = get_linear_schedule_with_warmup(optimizer, steps // 20, steps)
for epoch in range(epochs):
    encoder.train()
    order = batches(train)
    random.shuffle(order)
    for step, batch in enumerate(order):
        losses = [
            (s.logsumexp(-1) - s.masked_fill(~item[3], -1e4).logsumexp(-1))[item[3].any(-1)]
            for s, item in zip(scores(batch), batch, strict=False)
        ]
        loss = torch.cat(losses).mean()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(
            [p for g in optimizer.param_groups for p in g["params"]], 1.0
        )
        optimizer.step(), schedule.step(), optimizer.zero_grad()
        if step % 50 == 0:
            print(
                epoch,
                step,
                f"loss {loss.item():.3f} cpu {time.process_time():.0f}s",
                file=sys.stderr,
                flush=True,
            )
    encoder.eval()
    records = defaultdict(list)
    with torch.no_grad():
        for batch in batches(test):
            for s, (*_, document) in zip(scores(batch), batch, strict=False):
                options = [
                    {"kind": "phrase", "start": q.start, "end": q.end} for q in document.phrases
                ]
                options += [{"kind": kind} for kind in OUTSIDE]
                records[document.id] += [
                    {"predicate": options[p.index], "case": case, "argument": options[best]}
                    for p in document.phrases
                    for case, best in zip(CASES, s[p.index].argmax(-1).tolist(), strict=False)
                    if p.verbal and options[best]["kind"]
                ]
    result = score_arguments([item[-1] for item in test], records)
    print(
        json.dumps(
            {
                "epoch": epoch + 1,
                "cpu_s": round(time.process_time()),
                **{k: v["f1"] for k, v in result.items()},
            },
            ensure_ascii=False,
        ),
        flush=True,
    )
