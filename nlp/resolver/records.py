"""What a resolver is asked, and what it answers."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from nlp.document import CASES, RawDocument, Turn
from nlp.questions.records import Kind, Option, Span
from nlp.turns import Participants

# What reading a record of the wrong shape may raise.
MALFORMED = ArithmeticError, AttributeError, LookupError, TypeError, ValueError

_REVERSED = {Kind.AUTHOR: Option(Kind.READER), Kind.READER: Option(Kind.AUTHOR)}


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
    def from_record(cls, record: dict[str, Any], participants: Participants) -> "Argument":
        """Read any system's record. Only what scoring needs is read."""
        if record["case"] not in CASES:
            raise ValueError("an unknown case")
        predicate, kind = _span(record["predicate"]), record["argument"].get("type") or ""
        option = _converted(_option(record["argument"]), participants, predicate)
        return cls(record["case"], predicate, option, kind, 1.0, is_omitted=True)


def to_records(document: RawDocument, arguments: Iterable[Argument]) -> list[dict[str, Any]]:
    """A document's arguments as `darega predict` writes them.

    An `Argument`'s author is its turn's speaker, but a record's is J-CRe3's: see `nlp.turns`.
    """
    participants = Participants(document.turns)
    return [_record(document, argument, participants) for argument in arguments]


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


def _record(
    document: RawDocument, argument: Argument, participants: Participants
) -> dict[str, Any]:
    start, end = argument.predicate
    option = _converted(argument.option, participants, argument.predicate).to_record(document.text)
    if argument.unspecified_type:
        option["type"] = argument.unspecified_type
    if name := _name_of(argument, participants):
        option["name"] = name
    return {
        "document": document.id,
        "case": argument.case,
        "predicate": {"start": start, "end": end, "text": document.text[start:end]},
        "argument": option,
        "omitted": argument.is_omitted,
        "probability": round(argument.probability, 3),
        "blank": argument.blank,
    }


def _converted(option: Option, participants: Participants, predicate: Span) -> Option:
    """An `Argument`'s option as a record has it, or the other way round."""
    is_reversed = participants.is_reversed_at(predicate.start)
    return _REVERSED.get(option.kind, option) if is_reversed else option


def _name_of(argument: Argument, participants: Participants) -> str:
    """The speaker whom an author or a reader means, if that is known."""
    if argument.option.kind == Kind.AUTHOR:
        return participants.speaker_at(argument.predicate.start)
    if argument.option.kind == Kind.READER:
        return participants.listener_at(argument.predicate.start)
    return ""


def _span(record: dict[str, Any]) -> Span:
    return Span(int(record["start"]), int(record["end"]))


def _option(record: dict[str, Any]) -> Option:
    kind = Kind(record["kind"])
    return Option(kind, *_span(record)) if kind == Kind.PHRASE else Option(kind)
