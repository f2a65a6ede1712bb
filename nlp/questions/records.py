"""The records of a question and its options, and their form in JSON Lines."""

from enum import StrEnum
from typing import Any, NamedTuple


class Kind(StrEnum):
    PHRASE = "phrase"
    AUTHOR = "author"
    READER = "reader"
    UNSPECIFIED = "unspecified"
    NONE = "none"
    OTHER = "other"


UNSPECIFIED_TYPES = ("人", "物", "状況")


class Span(NamedTuple):
    start: int
    end: int


class Option(NamedTuple):
    kind: Kind
    start: int = 0
    end: int = 0
    phrase: int | None = None  # the head of the noun phrase, where a tag points

    @property
    def label(self) -> str:
        """What vote files call it: `author`, `phrase:4-7` and so on."""
        return f"phrase:{self.start}-{self.end}" if self.kind == Kind.PHRASE else self.kind.value

    def to_record(self, text: str) -> dict[str, Any]:
        kind, start, end, _ = self
        if kind != Kind.PHRASE:
            return {"kind": kind}
        return {"kind": kind, "start": start, "end": end, "text": text[start:end]}


FIXED_OPTIONS = tuple(Option(kind) for kind in Kind if kind != Kind.PHRASE)


class Question(NamedTuple):
    case: str
    phrase: int  # the phrase of the predicate that carries the tag
    predicate: Span  # the whole predicate, voice and auxiliaries included
    wording: str  # what the prompt quotes: the predicate as written
    blank: int  # where （＿＿）が goes
    shown: Span  # the part of the text that a worker reads
    options: tuple[Option, ...]  # phrases in text order, then FIXED_OPTIONS
    doubt: float = 0.0  # the analyser's probability that the case is not omitted after all

    def to_record(self, document_id: str, text: str) -> dict[str, Any]:
        return {
            "document": document_id,
            "case": self.case,
            "predicate": _span_record(*self.predicate, text),
            "wording": self.wording,
            "blank": self.blank,
            "shown": {"start": self.shown.start, "end": self.shown.end},
            "options": [option.to_record(text) for option in self.options],
        }


def _span_record(start: int, end: int, text: str) -> dict[str, Any]:
    return {"start": start, "end": end, "text": text[start:end]}
