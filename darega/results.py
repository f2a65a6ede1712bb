"""What the API returns: the commands' records as typed objects that print and draw themselves."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from html import escape
from typing import Any, NamedTuple, Protocol, Self, TypeVar

from nlp.problems import storable
from nlp.questions.wording import PARTICLES
from nlp.resolver.drawing import STYLE, draw, fill, name_of

Record = Mapping[str, Any]

_MOST_SHOWN = 50  # of a list's results, when it is printed or drawn


class Span(NamedTuple):
    """Words of a text. Offsets count code points, and `end` is exclusive."""

    start: int
    end: int
    text: str

    @classmethod
    def from_record(cls, record: Record, text: str) -> Self:
        return cls(record["start"], record["end"], text[record["start"] : record["end"]])

    def __str__(self) -> str:
        return self.text


class Option(NamedTuple):
    """Something that can be an argument: a phrase of the text, or a referent outside it."""

    kind: str  # phrase, author, reader or unspecified; a question also has none and other
    text: str  # a phrase's words, a speaker's name, or else 著者, 読者, 不特定:人 and so on
    start: int | None = None  # of a phrase
    end: int | None = None
    type: str | None = None  # 人, 物 or 状況, if it is unspecified

    @classmethod
    def from_record(cls, record: Record) -> Self:
        extras = (record.get(name) for name in ("start", "end", "type"))
        return cls(str(record["kind"]), name_of(record), *extras)

    def __str__(self) -> str:
        return self.text


class Argument(NamedTuple):
    """Who or what fills one case of one predicate."""

    predicate: Span
    case: str  # ガ, ヲ or ニ
    argument: Option
    omitted: bool  # it is not written as a dependent of the predicate, nor modified by it
    probability: float  # the model's own; it is not calibrated

    def __repr__(self) -> str:
        omitted = "omitted, " if self.omitted else ""
        filled = f"{self.argument}{PARTICLES[self.case]} {self.predicate}"
        return storable(f"<{filled} ({omitted}{self.probability:.2f})>")


@dataclass(frozen=True, repr=False)
class Resolved:
    """A text with its predicates' arguments. It prints as `filled`, and iterates over them."""

    text: str
    records: list[dict[str, Any]]  # as `darega predict` writes them

    @property
    def arguments(self) -> list[Argument]:
        """All of them, written or omitted, in the order of their predicates."""
        return [
            Argument(
                Span.from_record(record["predicate"], self.text),
                record["case"],
                Option.from_record(record["argument"]),
                record["omitted"],
                record["probability"],
            )
            for record in self.records
        ]

    @property
    def omitted(self) -> list[Argument]:
        """Only the arguments that the text leaves out."""
        return [argument for argument in self.arguments if argument.omitted]

    @property
    def filled(self) -> str:
        """The text with omitted arguments in brackets, where they would have been written."""
        return fill(self.text, self.records)

    def __iter__(self) -> Iterator[Argument]:
        return iter(self.arguments)

    def __repr__(self) -> str:
        return storable(self.filled)  # half of an emoji can be neither printed nor drawn

    def _repr_html_(self) -> str:
        return storable(f"<style>{STYLE}</style>{draw(self.text, self.records)}")


@dataclass(frozen=True, repr=False)
class Question:
    """What a worker is asked about one predicate. One from a release also has its answers."""

    document: str
    text: str  # the whole document
    case: str
    predicate: Span
    options: list[Option]
    votes: list[int]  # for each option; empty unless it is from a release
    accepted: list[Option]
    record: dict[str, Any]  # its line of `darega questions` or of questions.jsonl

    @classmethod
    def from_record(cls, record: dict[str, Any], text: str) -> Self:
        options = [Option.from_record(option) for option in record["options"]]
        accepted = [options[index] for index in record.get("accepted", ())]
        predicate, votes = Span.from_record(record["predicate"], text), record.get("votes", [])
        document, case = record["document"], record["case"]
        return cls(document, text, case, predicate, options, votes, accepted, record)

    def __repr__(self) -> str:
        answers = f" → {' / '.join(map(str, self.accepted))}" if self.accepted else ""
        return storable(f"<{self._prompt} {' / '.join(self._choices)}{answers}>")

    def _repr_html_(self) -> str:
        shown = self.record.get("shown", {"start": 0, "end": len(self.text)})
        start, end, words = self.predicate
        before, after = self.text[shown["start"] : start], self.text[end : shown["end"]]
        choices = (
            f"<b>{escape(choice)}</b>" if option in self.accepted else escape(choice)
            for option, choice in zip(self.options, self._choices, strict=True)
        )
        return storable(
            f'<p lang="ja">{escape(before)}<u>{escape(words)}</u>{escape(after)}<br>'
            f"{escape(self._prompt)} {' / '.join(choices)}</p>"
        )

    @property
    def _prompt(self) -> str:
        return f"何（誰）{PARTICLES[self.case]}「{self.predicate}」？"

    @property
    def _choices(self) -> list[str]:
        counts = self.votes or [0] * len(self.options)
        return [f"{o} ×{n}" if n else str(o) for o, n in zip(self.options, counts, strict=True)]


class Decision(NamedTuple):
    """The answer that a question's votes give: a row of `darega aggregate`."""

    question: str
    label: str  # options that tie are joined with |
    confidence: float
    workers: list[str]
    also: list[str]  # the options that were ticked together with it

    def __repr__(self) -> str:
        return f"<{self.question}: {self.label} ({self.confidence:.2f}, {len(self.workers)} votes)>"

    def _repr_html_(self) -> str:
        return f"<div>{escape(repr(self)[1:-1])}</div>"


class _Drawn(Protocol):
    def _repr_html_(self) -> str: ...


Result = TypeVar("Result", bound=_Drawn)


class Results(list[Result]):
    """A list that prints each result as a line or a paragraph, and draws them in a notebook."""

    def __repr__(self) -> str:
        shown = [*map(repr, self[:_MOST_SHOWN]), *self._rest]
        separator = "\n\n" if any("\n" in result for result in shown) else "\n"
        return separator.join(shown) if self else "[]"

    def _repr_html_(self) -> str:
        return "".join([*(result._repr_html_() for result in self[:_MOST_SHOWN]), *self._rest])

    @property
    def _rest(self) -> list[str]:
        return [f"… and {len(self) - _MOST_SHOWN} more"] if len(self) > _MOST_SHOWN else []


@dataclass(frozen=True, repr=False)
class Release:
    """A campaign's published labels. It iterates over its questions."""

    manifest: dict[str, Any]  # release.json: its number, settings and counts
    questions: Results[Question]  # also those that have no accepted answer

    def __iter__(self) -> Iterator[Question]:
        return iter(self.questions)

    def __len__(self) -> int:
        return len(self.questions)

    def __repr__(self) -> str:
        accepted = sum(bool(question.accepted) for question in self)
        is_simulated = any(question.record["source"] == "simulation" for question in self)
        workers = " by simulated workers" if is_simulated else ""
        return f"<Release of {len(self)} questions, {accepted} accepted{workers}>"

    def _repr_html_(self) -> str:
        return f"<p>{escape(repr(self)[1:-1])}</p>{self.questions._repr_html_()}"
