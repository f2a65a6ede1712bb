"""A release's README: its data card, under a header that tells `datasets` the files and types."""

import json
import re
from collections import Counter
from typing import Any, NamedTuple

from django.template.loader import render_to_string
from django.utils import timezone, translation

from annotation.models import Release
from annotation.selectors.exports import Labelled, is_assisted, split_of


class SplitFile(NamedTuple):
    name: str  # as `datasets` calls the split
    path: str


SPLIT_FILES = {
    split: SplitFile(name, f"data/{name}.jsonl")
    for split, name in {"train": "train", "dev": "validation", "test": "test"}.items()
}


class Contents(NamedTuple):
    """What a release turned out to hold, gathered while it was written."""

    counts: Counter[str]
    cases: set[str]
    splits: set[str]  # those that have a question
    columns: dict[str, None]  # of the documents' metadata, in order

    def note(self, labelled: Labelled) -> None:
        self.counts["documents"] += 1
        self.columns.update(dict.fromkeys(labelled.document.metadata))
        if labelled.questions:
            self.splits.add(split_of(labelled.document))
        for question, label in labelled.questions:
            self.cases.add(question.case)
            self.counts[question.status] += 1
            self.counts["questions"] += 1
            self.counts["votes"] += question.counted
            self.counts["reviewed"] += label.source == "reviewer"
            self.counts["assisted"] += is_assisted(question, label)


def data_card(release: Release, manifest: dict[str, Any], contents: Contents) -> str:
    """The card in English. Whatever people wrote is set as code, so that it stays text."""
    study, model = manifest["study"], manifest["study"]["model"]
    context = {
        **manifest,
        "folder": release.name,
        "date": timezone.localdate(),
        "name": _inline(manifest["settings"]["name"]),
        "licence": _block(release.licence),
        "instructions": {part: _block(text) for part, text in study["instructions"].items()},
        "consents": [consent | {"text": _block(consent["text"])} for consent in study["consents"]],
        "model": model and _inline(f"{model['name']}: {model['origin']}"),
        # `datasets` refuses a split that has no rows.
        "splits": [file for split, file in SPLIT_FILES.items() if split in contents.splits],
        "columns": [json.dumps(column, ensure_ascii=False) for column in contents.columns],
    }
    with translation.override("en"):
        return render_to_string("release/card.md", context)


def _inline(text: str) -> str:
    fence, text = _fence(text, 1), " ".join(text.split())
    return f"{fence} {text} {fence}" if "`" in text else f"{fence}{text}{fence}"


def _block(text: str) -> str:
    fence = _fence(text, 3)
    return f"{fence}text\n{text.strip()}\n{fence}" if text.strip() else ""


def _fence(text: str, shortest: int) -> str:
    """More backticks than any run of them in the text, which so cannot end it."""
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])
