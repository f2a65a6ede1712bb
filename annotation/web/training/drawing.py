"""A text cut into pieces, so that a page can draw a resolver's arguments on it."""

from collections import defaultdict
from itertools import pairwise
from typing import Any, NamedTuple

from annotation.web.cards import FIXED_LABELS


class Label(NamedTuple):
    number: int
    wording: str  # of the argument
    record: dict[str, Any]


class Piece(NamedTuple):
    text: str
    numbers: list[int]  # of the labels whose argument it is part of


class Stretch(NamedTuple):
    """A predicate with its labels, or the text between two predicates."""

    pieces: list[Piece]
    labels: list[Label]


def labels_of(records: list[dict[str, Any]]) -> list[Label]:
    return [
        Label(number, r["argument"].get("text") or str(FIXED_LABELS[r["argument"]["kind"]]), r)
        for number, r in enumerate(records)
    ]


def stretches(text: str, labels: list[Label]) -> list[Stretch]:
    labels_at, numbers_at = defaultdict(list), defaultdict(list)
    edges = {0, len(text)}
    for label in labels:
        predicate, argument = label.record["predicate"], label.record["argument"]
        edges |= {predicate["start"], predicate["end"]}
        labels_at[predicate["start"]].append(label)
        for offset in range(argument.get("start", 0), argument.get("end", 0)):
            numbers_at[offset].append(label.number)

    def pieces(start: int, end: int) -> list[Piece]:
        cuts = [at for at in range(start + 1, end) if numbers_at[at] != numbers_at[at - 1]]
        return [Piece(text[a:b], numbers_at[a]) for a, b in pairwise([start, *cuts, end])]

    return [Stretch(pieces(start, end), labels_at[start]) for start, end in pairwise(sorted(edges))]
