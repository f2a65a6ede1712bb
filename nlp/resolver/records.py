"""What a resolver is asked, and what it answers."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from nlp.questions.records import Kind, Option, Span


class Argument(NamedTuple):
    case: str
    predicate: Span
    option: Option
    unspecified_type: str  # 人, 物 or 状況 when the option is unspecified
    probability: float
    is_omitted: bool  # no dependency joins it to the predicate, by the built-in analyser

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
        }


class Asked(NamedTuple):
    """A question, by offsets alone, so that it may come from any analyser."""

    text: str  # the whole document
    case: str
    predicate: Span
    options: Sequence[Option]

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> "Asked":
        """From a line of a release's questions.jsonl."""
        options = [
            Option(Kind(option["kind"]), option.get("start", 0), option.get("end", 0))
            for option in record["options"]
        ]
        predicate = Span(record["predicate"]["start"], record["predicate"]["end"])
        return cls(record["text"], record["case"], predicate, options)
