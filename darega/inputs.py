"""Check the texts and votes that a program passes, as the readers check those in files."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from nlp.document import RawDocument
from nlp.formats.tables.rows import Row
from nlp.formats.votes.rows import EMPTY_CELL, JOIN, labels_in
from nlp.intake.pipeline import as_found
from nlp.problems import InputError, Problem

Vote = Sequence[object] | Mapping[str, object]

VOTES = "votes"  # stands for a file's name in messages

_COLUMNS = ["question", "worker", "label"]
_MISSING = ("None", "nan", "<NA>", "NaT")  # as Python, NumPy and pandas print an empty cell


def documents(text: str | Iterable[str], dialogue: bool | None) -> Iterator[RawDocument]:
    """Each text with its turns, and with its number from 1 as its id."""
    # A dictionary or a DataFrame iterates too, but over its keys or its columns' names.
    is_mistaken = isinstance(text, bytes | Mapping) or hasattr(text, "columns")
    if is_mistaken or not isinstance(text, Iterable):
        raise TypeError(f"text must be a str, or a list or column of them, not {_type_of(text)}")
    for number, one in enumerate([text] if isinstance(text, str) else text, 1):
        if not isinstance(one, str):
            raise TypeError(f"text {number} is {_type_of(one)}, not str")
        yield as_found(RawDocument(str(number), one), dialogue).raw


def sentence_limit(sentences: int | None) -> int | None:
    if sentences is not None and (isinstance(sentences, str | float) or sentences < 1):
        raise ValueError("sentences must be 1 or more, or None for all")
    return sentences


def vote_rows(votes: Iterable[Vote]) -> Iterator[Row]:
    """Each vote's number from 1, and its cells as a vote file would hold them."""
    for number, vote in enumerate(votes, 1):
        cells = [_cell(value) for value in _values_of(vote)]
        if len(cells) != len(_COLUMNS):
            raise TypeError(
                f"vote {number} is not a question, a worker and a label: {vote!r:.80}. "
                'For a DataFrame, pass frame.to_dict("records")'
            )
        question, worker, label = cells
        if label and not (question and worker):
            column = _COLUMNS[cells.index("")]
            raise InputError(Problem(EMPTY_CELL, {"column": column}, VOTES, number))
        if cells != _COLUMNS:  # csv.reader gives the header too
            yield number, cells


def offered(options: Mapping[str, Iterable[str]]) -> dict[str, list[str]]:
    """Each question's labels, which are given as a vote's ticks are."""
    return {_cell(question): labels_in(_cell(labels)) for question, labels in options.items()}


def _values_of(vote: object) -> Iterable[object]:
    """A row's values in the columns' order; none if it is no row."""
    if isinstance(vote, Mapping):
        return [vote[name] for name in _COLUMNS if name in vote]
    return vote if isinstance(vote, Iterable) and not isinstance(vote, str) else ()


def _cell(value: object) -> str:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, Iterable) and not isinstance(value, bytes):  # several ticks
        return JOIN.join(map(_cell, value))
    return "" if str(value) in _MISSING else str(value)


def _type_of(value: object) -> str:
    return type(value).__name__
