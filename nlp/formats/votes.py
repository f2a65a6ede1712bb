"""Vote files (`question,worker,label`), their option files, and the decisions made from them."""

import re
import unicodedata
from collections import Counter, UserString, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from nlp.aggregation.records import Ballot
from nlp.aggregation.skills import Skills, Voted
from nlp.aggregation.weighted import decide, weigh
from nlp.formats.tables.csv_export import csv_chunks
from nlp.formats.tables.headers import read_columns
from nlp.problems import InputError, Problem, gettext_noop

JOIN = "|"
MOST_SHARED_LABELS = 100  # past this, labels are taken to belong to their own questions
ASSUMED_OPTIONS = 12  # of such a question, as in a campaign
MOST_KINDS = 16  # a worker's skill has a figure for each pair of kinds

_SIGNED_NUMBERS = re.compile(r"[-+][\d.]+(\|[-+]?[\d.]+)*")

NO_ROWS = gettext_noop("The file has no rows below its header. Check that it is the right file.")
EMPTY_CELL = gettext_noop("The column “%(column)s” is empty here. Fill it in, or delete the row.")
VOTED_TWICE = gettext_noop(
    "Worker “%(worker)s” has already answered question “%(question)s” differently. "
    "Keep one row, and join several ticks with |."
)
NOT_OFFERED = gettext_noop(
    "Question “%(question)s” has no option “%(label)s”. Correct it, or add it to the options file."
)


class VoteFile(NamedTuple):
    """Three lists that run side by side, in the order in which the questions first appear."""

    names: list[str]
    labels: list[list[str]]
    questions: list[Voted]


def read_votes(path: Path, options: Path | None = None) -> VoteFile:
    """Without a file of options, each question offers every label that the file holds."""
    spelled = _Spellings()
    offered = _read_options(options, spelled) if options else None
    votes: dict[str, dict[str, tuple[str, ...]]] = defaultdict(dict)
    for line, (question, worker, label) in _rows(path, ("question", "worker", "label")):
        question, worker, parts = spelled[question], spelled[worker], label.replace("｜", JOIN)
        ticks = tuple(sorted({spelled[tick.strip()] for tick in parts.split(JOIN)} - {""}))
        if not ticks:
            raise InputError(Problem(EMPTY_CELL, {"column": "label"}, str(path), line))
        if votes[question].setdefault(worker, ticks) != ticks:
            values = {"worker": worker, "question": question}
            raise InputError(Problem(VOTED_TWICE, values, str(path), line))
        for tick in ticks:
            if offered and tick not in offered.get(question, ()):
                values = {"question": question, "label": tick}
                raise InputError(Problem(NOT_OFFERED, values, str(path), line))
    labels = [list(offered[name]) for name in votes] if offered else _ticked_labels(votes.values())
    own_kinds = _shared_labels(labels)
    questions = []
    for names, cast in zip(labels, votes.values(), strict=True):
        index = {name: number for number, name in enumerate(names)}
        ballots = [Ballot(who, tuple([index[t] for t in ticks])) for who, ticks in cast.items()]
        questions.append(Voted([name if name in own_kinds else "" for name in names], ballots))
    return VoteFile(list(votes), labels, questions)


def write_decisions(file: VoteFile, skills: Skills) -> Iterator[str]:
    """CSV. Options that tie share the label; `also` holds those ticked together with it."""

    def rows() -> Iterator[tuple[object, ...]]:
        for name, labels, (kinds, ballots) in zip(*file, strict=True):
            decision = decide(kinds, ballots, skills)
            winners = weigh(kinds, ballots, skills).winners
            yield (
                _cell([name]),
                _cell(labels[option] for option in winners),
                round(decision.support, 6),
                _cell(str(ballot.worker) for ballot in ballots),
                _cell(labels[option] for option in decision.accepted(0) if option not in winners),
            )

    return csv_chunks(("question", "label", "confidence", "workers", "also"), rows())


def _cell(parts: Iterable[str]) -> str | UserString:
    """Labels such as -1 are no formulas: as UserStrings they are written without an apostrophe."""
    text = JOIN.join(parts)
    return UserString(text) if _SIGNED_NUMBERS.fullmatch(text) else text


def _read_options(path: Path, spelled: dict[str, str]) -> dict[str, dict[str, None]]:
    options: dict[str, dict[str, None]] = defaultdict(dict)
    for _, (question, label) in _rows(path, ("question", "label")):
        options[spelled[question]][spelled[label]] = None
    return options


def _rows(path: Path, columns: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    line = None
    for line, cells in read_columns(path, columns):
        if not all(cells):
            column = columns[cells.index("")]
            raise InputError(Problem(EMPTY_CELL, {"column": column}, str(path), line))
        yield line, cells
    if line is None:
        raise InputError(Problem(NO_ROWS, file=str(path)))


class _Spellings(dict[str, str]):
    """1 and １ are one label, spelled as it was first met."""

    def __init__(self) -> None:
        self._first: dict[str, str] = {}

    def __missing__(self, text: str) -> str:
        self[text] = self._first.setdefault(unicodedata.normalize("NFKC", text), text)
        return self[text]


def _ticked_labels(votes: Iterable[dict[str, tuple[str, ...]]]) -> list[list[str]]:
    own = [sorted({tick for ticks in cast.values() for tick in ticks}) for cast in votes]
    every = sorted({label for labels in own for label in labels})
    if len(every) <= MOST_SHARED_LABELS:
        return [every] * len(own)
    shared = _shared_labels(own)
    known = (sorted(shared.union(labels)) for labels in own)
    # Empty labels stand for the options that nobody ticked.
    return [labels + [""] * max(ASSUMED_OPTIONS - len(labels), 1) for labels in known]


def _shared_labels(labels: list[list[str]]) -> set[str]:
    """Those that are a kind of their own; the rest are one kind, as phrases are in a campaign."""
    offers = Counter(name for names in labels for name in names)
    return {name for name, count in offers.most_common(MOST_KINDS) if 20 * count > len(labels)}
