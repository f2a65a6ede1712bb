"""What an intake is given, and what it gives."""

from pathlib import Path
from typing import NamedTuple

from nlp.document import Tag
from nlp.questions.records import Question

ANALYSERS = ("builtin", "knp")


class Source(NamedTuple):
    path: Path  # a file or a folder
    name: str  # as the user knows it; its ending says what kind of file it is


class IntakeOptions(NamedTuple):
    sentences: int | None = 3  # how many of a raw document's sentences are asked about; None is all
    cases: tuple[str, ...] = ("ガ",)
    following: int = 0  # sentences shown after the predicate's
    unit: str | None = None  # a document of plain text: "file", "paragraph", "line"; None assumes
    text_column: str | None = None
    analyser: str = "builtin"


class Entry(NamedTuple):
    """A document with its questions."""

    id: str
    text: str
    questions: list[Question]
    cut_sentences: int
    knp: str
    tags: dict[int, tuple[Tag, ...]]  # those that an uploaded KNP document had, by phrase
    predicted: bool  # the tags are a program's, not experts'
    file: str
    line: int | None
