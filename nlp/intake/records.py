"""What an intake is given, and what it gives."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from nlp.document import Tag, Turn
from nlp.formats.records import Reading
from nlp.questions.records import Question

ANALYSERS = ("builtin", "knp")
# The options that one file may have for itself.
READING_OPTIONS = tuple(name for name in Reading._fields if name != "is_shared")


class Source(NamedTuple):
    path: Path | bytes  # a file or a folder, or else a file's content
    name: str  # as the user knows it; its ending says what kind of file it is


class IntakeOptions(NamedTuple):
    """What to ask about, and how to read the files. An upload stores these as JSON."""

    sentences: int | None = 3  # how many of a raw document's sentences are asked about; None is all
    cases: tuple[str, ...] = ("ガ",)
    following: int = 0  # sentences shown after the predicate's
    unit: str | None = None
    text_column: str | None = None
    analyser: str = "builtin"
    cut_dialogues: bool = False  # whether `sentences` applies to dialogues too
    neutral_names: bool = False  # whether speakers become Aさん, Bさん…
    # These, `unit` and `text_column` are the fields of a Reading, for every file.
    header_row: int | None = None
    title_column: str | None = None
    keep_columns: Sequence[str] = ()
    dialogue: bool | None = None
    speaker_column: str | None = None
    dialogue_column: str | None = None
    # Such fields for one file or sheet alone, by its name in the report.
    per_file: Mapping[str, Mapping[str, Any]] = {}

    def reading_of(self, file: str, *, among_others: bool) -> Reading:
        """How to read one file or sheet. A choice made for it wins over one made for all."""
        own = {
            name: value for name, value in self.per_file.get(file, {}).items() if _is_given(value)
        }
        for_all = {name: getattr(self, name) for name in READING_OPTIONS}
        return Reading(**for_all | own, is_shared=among_others and not own.get("text_column"))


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
    uploaded_text: str  # differs from `text` where speakers were given neutral names
    turns: tuple[Turn, ...]
    title_end: int
    metadata: Mapping[str, str]
    split: str


def _is_given(value: object) -> bool:
    return value not in (None, "", [], ())
