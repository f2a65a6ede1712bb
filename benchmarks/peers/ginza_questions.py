"""The question builder a user would script over GiNZA: the baseline for the built-in analyser.

Usage: python ginza_questions.py RAW.jsonl > questions.jsonl   (needs `ginza` and `ja-ginza`)
A predicate gets a question when it has no subject dependent and does not modify a noun.
"""

import json
import sys
import time
from pathlib import Path

import spacy

nlp = spacy.load("ja_ginza", exclude=["ner"])
with Path(sys.argv[1]).open(encoding="utf-8") as lines:
    records = [json.loads(line) for line in lines]
outside = [{"kind": kind} for kind in ("author", "reader", "unspecified", "other")]
started = time.process_time()
for record, doc in zip(
    records, nlp.pipe((r["text"] for r in records), batch_size=64), strict=False
):
    for token in doc:
        links = {child.dep_ for child in token.children}
        verbal = token.pos_ in ("VERB", "ADJ") or "cop" in links
        if not verbal or token.dep_ in ("fixed", "aux", "compound", "amod", "advmod"):
            continue
        if links & {"nsubj", "csubj"}:
            continue
        if token.dep_ == "acl" and token.head.lemma_ not in (
            "こと",
            "事",
            "ため",
            "為",
            "場合",
            "際",
            "とき",
            "時",
        ):
            continue
        nouns = [
            {"kind": "phrase", "start": noun.idx, "end": noun.idx + len(noun)}
            for noun in doc[: token.sent.end]
            if noun.pos_ in ("NOUN", "PROPN", "PRON") and noun.dep_ != "compound" and noun != token
        ]
        span = {"start": token.idx, "end": token.idx + len(token)}
        print(json.dumps({"document": record["id"], "predicate": span, "options": nouns + outside}))
print(
    f"{len(records) / (time.process_time() - started):.1f} documents per CPU-second",
    file=sys.stderr,
)
