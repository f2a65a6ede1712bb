"""What a resolver is asked, and what it answers."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from nlp.document import CASES, RawDocument, Turn
from nlp.questions.records import Kind, Option, Span

# What reading a record of the wrong shape may raise.
MALFORMED = ArithmeticError, AttributeError, LookupError, TypeError, ValueError


class Argument(NamedTuple):
    """What a resolver found for one case of one predicate."""

    case: str
    predicate: Span
    option: Option
    unspecified_type: str  # 人, 物 or 状況 when the option is unspecified
    probability: float
    is_omitted: bool  # no dependency joins it to the predicate, by the built-in analyser
    blank: int | None = None  # where an omitted one would be written; an auxiliary's has no place

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> "Argument":
        """Read any system's record. Only what scoring needs is read."""
        if record["case"] not in CASES:
            raise ValueError("an unknown case")
        option, kind = _option(record["argument"]), record["argument"].get("type") or ""
        return cls(record["case"], _span(record["predicate"]), option, kind, 1.0, is_omitted=True)

    def to_record(self, document_id: str, text: str) -> dict[str, Any]:
        typed = {"type": self.unspecified_type} if self.unspecified_type else {}
        start, end = self.predicate
        return {
            "document": document_id,
            "case": self.case,
            "predicate": {"start": start, "end": end, "text": text[start:end]},
            "argument": self.option.to_record(text) | typed,
            "omitted": self.is_omitted,
            "probability": round(self.probability, 3),
            "blank": self.blank,
        }


class Asked(NamedTuple):
    """A question, by offsets alone, so that it may come from any analyser."""

    text: str  # the whole document
    case: str
    predicate: Span
    options: Sequence[Option]
    turns: tuple[Turn, ...] = ()
    title_end: int = 0

    @property
    def document(self) -> RawDocument:
        return RawDocument("", self.text, self.turns, self.title_end)

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> "Asked":
        """Read a line of a release's questions.jsonl."""
        predicate, options = _span(record["predicate"]), list(map(_option, record["options"]))
        turns = tuple(Turn(t["speaker"], *_span(t)) for t in record.get("turns") or ())
        title_end = int(record.get("title_end", 0))
        return cls(record["text"], record["case"], predicate, options, turns, title_end)


class Suggestion(NamedTuple):
    """A resolver's answer to a question."""

    option: int  # the index of the likeliest
    probability: float  # its share of all the options' probability


def _span(record: dict[str, Any]) -> Span:
    return Span(int(record["start"]), int(record["end"]))


def _option(record: dict[str, Any]) -> Option:
    kind = Kind(record["kind"])
    return Option(kind, *_span(record)) if kind == Kind.PHRASE else Option(kind)
