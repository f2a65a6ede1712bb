"""Vote files (`question,worker,label`), their options and suggestions, and their decisions."""

import re
import unicodedata
from collections import Counter, UserString, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain
from pathlib import Path
from sys import intern
from typing import NamedTuple

from nlp.aggregation.records import Ballot, Outcome
from nlp.aggregation.skills import Voted
from nlp.formats.tables.csv_export import csv_chunks
from nlp.formats.tables.headers import NO_HEADER, read_columns
from nlp.formats.tables.rows import Row
from nlp.problems import InputError, Problem, gettext_noop

JOIN = "|"
MOST_SHARED_LABELS = 100  # past this, labels are taken to belong to their own questions
ASSUMED_OPTIONS = 12  # of such a question, as in a campaign
UNTICKED = ""  # the label of its options that nobody ticked
MOST_KINDS = 16  # a worker's skill has a figure for each pair of kinds

# What columns may be called: our names, crowd-kit's, and those of crowd-kit before 1.0.
_COLUMN_NAMES: tuple[dict[str, str], ...] = (
    {},
    {"question": "task"},
    {"question": "task", "worker": "performer"},
)
_SIGNED_NUMBERS = re.compile(r"[-+][\d.]+(\|[-+]?[\d.]+)*")
_WHOLE_FLOAT = re.compile(r"(-?\d+)\.0")  # as pandas writes integers in a column with a gap

NO_ROWS = gettext_noop("The file has no rows below its header. Check that it is the right file.")
NO_VOTES = gettext_noop("No row of this file has a label. Check that it is the right file.")
EMPTY_CELL = gettext_noop("The column “%(column)s” is empty here. Fill it in, or delete the row.")
VOTED_TWICE = gettext_noop(
    "Worker “%(worker)s” has already answered question “%(question)s” differently. "
    "Keep one row, and join several ticks with |."
)
NOT_OFFERED = gettext_noop(
    "Question “%(question)s” has no option “%(label)s”. Correct it, or add it to the options file."
)
SUGGESTED_TWICE = gettext_noop("Question “%(question)s” already has another answer. Keep one row.")
NOT_A_PROBABILITY = gettext_noop("The probability must be a number from 0 to 1, or be left empty.")
NOTHING_SUGGESTED = gettext_noop(
    "No row names a question and one of its options. Write them as the vote file does, "
    "such as “%(question)s,%(label)s”."
)
# Why rows are passed over.
OUTSIDE_ROWS = gettext_noop(
    "Rows passed over, because they are above the header, repeat it, or are on another sheet: "
    "%(count)s."
)
EMPTY_LABELS = gettext_noop("Rows passed over, because the label is empty: %(count)s.")
REPEATED_ROWS = gettext_noop("Rows passed over, because they repeat an earlier one: %(count)s.")
UNKNOWN_QUESTIONS = gettext_noop("Rows passed over, because there is no such question: %(count)s.")
UNKNOWN_LABELS = gettext_noop(
    "Rows passed over, because the question has no such option: %(count)s."
)


class VoteFile(NamedTuple):
    """A file's votes. The first three lists run side by side, in the questions' order."""

    names: list[str]
    labels: list[list[str]]
    questions: list[Voted]
    passed_over: list[Problem]  # one for each reason, with its count and its first line


class SuggestionFile(NamedTuple):
    """A file's suggestions."""

    answers: dict[str, tuple[int, float | None]]  # by question: the option, and its probability
    passed_over: list[Problem]


class Decided(NamedTuple):
    """A question's decision, by the names in its file."""

    question: str
    labels: list[str]  # more than one on a tie
    confidence: float
    workers: list[str]
    also: list[str]  # what was ticked together with the label


def read_votes(path: Path, options: Path | None = None) -> VoteFile:
    """Read a vote file. Without a file of options, each question offers all the file's labels."""
    given = _read_options(options) if options else None
    outside: list[int] = []
    file = collect_votes(_rows(path, outside, ("question", "worker", "label")), given, str(path))
    return file._replace(passed_over=_outside_the_table(path, outside) + file.passed_over)


def collect_votes(
    rows: Iterable[Row], options: Mapping[str, Iterable[str]] | None = None, file: str = ""
) -> VoteFile:
    """Gather numbered rows of question, worker and label, given each question's labels or none."""
    names, workers, spelled = _Spellings(), _Spellings(), _Spellings()
    offered: dict[str, dict[str, None]] = defaultdict(dict)
    for question, own in (options or {}).items():
        offered[names[question]] |= dict.fromkeys([spelled[label] for label in own])
    passed_over = _PassedOver(file)

    @cache  # a million votes have only a few different cells
    def ticks_in(cell: str) -> tuple[str, ...]:
        return tuple(sorted({spelled[label] for label in _labels_in(cell)}))

    votes: dict[str, dict[str, tuple[str, ...]]] = defaultdict(dict)
    for line, (question, worker, cell) in rows:
        if not (ticks := ticks_in(cell)):
            passed_over.count(EMPTY_LABELS, line)
            continue
        question, worker = names[question], workers[worker]
        cast = votes[question]
        if worker in cast:
            if cast[worker] != ticks:
                values = {"worker": worker, "question": question}
                raise InputError(Problem(VOTED_TWICE, values, file, line))
            passed_over.count(REPEATED_ROWS, line)
        cast[worker] = ticks
        for tick in ticks:
            if offered and tick not in offered.get(question, ()):
                values = {"question": question, "label": tick}
                raise InputError(Problem(NOT_OFFERED, values, file, line))
    if not votes:
        raise InputError(Problem(NO_VOTES, file=file))
    labels = [list(offered[name]) for name in votes] if offered else _ticked_labels(votes.values())
    own_kinds = _shared_labels(labels)
    questions = [_voted(*pair, own_kinds) for pair in zip(labels, votes.values(), strict=True)]
    return VoteFile(list(votes), labels, questions, passed_over.problems())


def read_suggestions(path: Path, labels: Mapping[str, Sequence[str]]) -> SuggestionFile:
    """Read one answer a question, given the labels of each question's options, by its name.

    Of several labels that are joined in a cell, the first is the answer.
    """
    names = {_plain(name): name for name in labels}
    answers: dict[str, tuple[int, float | None]] = {}
    passed_over, outside = _PassedOver(str(path)), list[int]()
    for line, (question, cell, number) in _rows(
        path, outside, ("question", "label"), ("probability",)
    ):
        name, given = names.get(_plain(question)), _labels_in(cell)
        if not given:
            passed_over.count(EMPTY_LABELS, line)
        elif name is None:
            passed_over.count(UNKNOWN_QUESTIONS, line)
        elif (option := _option_named(given[0], labels[name])) is None:
            passed_over.count(UNKNOWN_LABELS, line)
        elif name not in answers:
            answers[name] = option, _probability(number, path, line)
        elif answers[name][0] == option:
            passed_over.count(REPEATED_ROWS, line)
        else:
            raise InputError(Problem(SUGGESTED_TWICE, {"question": name}, str(path), line))
    if not answers:
        example = next(({"question": n, "label": own[0]} for n, own in labels.items()), None)
        values = example or {"question": "q1", "label": "author"}
        raise InputError(Problem(NOTHING_SUGGESTED, values, str(path)))
    return SuggestionFile(answers, _outside_the_table(path, outside) + passed_over.problems())


def decided_rows(file: VoteFile, outcomes: Iterable[Outcome]) -> Iterator[Decided]:
    """Name the options and workers of each question's outcome."""
    questions = zip(file.names, file.labels, file.questions, outcomes, strict=True)
    for name, labels, (_, ballots), (decision, winners, _) in questions:
        yield Decided(
            question=name,
            labels=[labels[option] for option in winners],
            confidence=round(decision.support, 6),
            workers=[str(worker) for worker, _ in ballots],
            also=[labels[option] for option in decision.accepted(0) if option not in winners],
        )


def write_decisions(file: VoteFile, outcomes: Iterable[Outcome]) -> Iterator[str]:
    """The CSV of the questions' outcomes."""
    rows = (
        (_cell([question]), _cell(labels), confidence, _cell(workers), _cell(also))
        for question, labels, confidence, workers, also in decided_rows(file, outcomes)
    )
    return csv_chunks(("question", "label", "confidence", "workers", "also"), rows)


class _Spellings(dict[str, str]):
    """Maps each text to the first spelling of it that was met: 1, １ and 1.0 are one."""

    def __init__(self) -> None:
        self._first: dict[str, str] = {}

    def __missing__(self, text: str) -> str:
        self[text] = self._first.setdefault(_plain(text), text)
        return self[text]


class _PassedOver:
    """Counts a file's rows that were not read, by reason."""

    def __init__(self, file: str) -> None:
        self._file, self._counts, self._first_lines = file, Counter[str](), dict[str, int]()

    def count(self, reason: str, line: int) -> None:
        self._counts[reason] += 1
        self._first_lines.setdefault(reason, line)

    def problems(self) -> list[Problem]:
        return [
            Problem(reason, {"count": count}, self._file, self._first_lines[reason])
            for reason, count in self._counts.items()
        ]


def _outside_the_table(path: Path, lines: list[int]) -> list[Problem]:
    return [Problem(OUTSIDE_ROWS, {"count": len(lines)}, str(path), lines[0])] if lines else []


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", text)
    return whole[1] if (whole := _WHOLE_FLOAT.fullmatch(text)) else text


def _labels_in(cell: str) -> list[str]:
    return [label for part in cell.replace("｜", JOIN).split(JOIN) if (label := part.strip())]


def _option_named(label: str, labels: Sequence[str]) -> int | None:
    if label in labels:
        return labels.index(label)
    plain = [_plain(known) for known in labels]
    return next((plain.index(name) for name in (_plain(label), UNTICKED) if name in plain), None)


def _probability(cell: str, path: Path, line: int) -> float | None:
    if not cell:
        return None
    with suppress(ValueError):
        if 0 <= (number := float(_plain(cell).replace(",", "."))) <= 1:
            return number
    raise InputError(Problem(NOT_A_PROBABILITY, file=str(path), line=line))


def _cell(parts: Iterable[str]) -> str | UserString:
    """Join the parts. As a UserString, a label such as -1 is not marked as if it were a formula."""
    text = JOIN.join(parts)
    return UserString(text) if _SIGNED_NUMBERS.fullmatch(text) else text


def _read_options(path: Path) -> dict[str, list[str]]:
    """Each question's labels, in order."""
    options = defaultdict(list)
    for line, (question, label) in _rows(path, [], ("question", "label")):
        if not label:
            raise InputError(Problem(EMPTY_CELL, {"column": "label"}, str(path), line))
        options[question].append(intern(label))
    return options


def _rows(
    path: Path, outside: list[int], needed: Sequence[str], optional: Sequence[str] = ()
) -> Iterator[Row]:
    """The rows' cells in those columns. The needed ones end with the label, which may be empty.

    `outside` is given the lines of the rows that are not part of the table.
    """
    label = len(needed) - 1
    for line, cells in _rows_under_any_header(path, outside, needed, optional):
        if cells[label] and "" in cells[:label]:
            column = needed[cells.index("")]
            raise InputError(Problem(EMPTY_CELL, {"column": column}, str(path), line))
        yield line, cells


def _rows_under_any_header(
    path: Path, outside: list[int], needed: Sequence[str], optional: Sequence[str]
) -> Iterator[Row]:
    refusals = []
    for renamed in _COLUMN_NAMES:
        outside.clear()
        columns = [renamed.get(name, name) for name in needed]
        rows = read_columns(path, columns, optional, left_out=outside)
        try:
            return chain([next(rows)], rows)
        except StopIteration:
            raise InputError(Problem(NO_ROWS, file=str(path))) from None
        except InputError as refusal:
            if refusal.problem.template != NO_HEADER:
                raise
            refusals.append(refusal)
    raise refusals[0]


def _voted(labels: list[str], cast: dict[str, tuple[str, ...]], own_kinds: set[str]) -> Voted:
    options = {ticks: tuple(map(labels.index, ticks)) for ticks in set(cast.values())}
    ballots = [Ballot(worker, options[ticks]) for worker, ticks in cast.items()]
    return Voted([label if label in own_kinds else "" for label in labels], ballots)


def _ticked_labels(votes: Iterable[dict[str, tuple[str, ...]]]) -> list[list[str]]:
    """Each question's options, where only the votes tell of them."""
    own = [sorted({tick for ticks in cast.values() for tick in ticks}) for cast in votes]
    every = sorted({label for labels in own for label in labels})
    if len(every) <= MOST_SHARED_LABELS:
        return [every] * len(own)
    shared = _shared_labels(own)
    known = (sorted(shared.union(labels)) for labels in own)
    return [labels + [UNTICKED] * max(ASSUMED_OPTIONS - len(labels), 1) for labels in known]


def _shared_labels(labels: list[list[str]]) -> set[str]:
    """The labels that are a kind each. The rest are one kind, as phrases are in a campaign."""
    offers = Counter(chain.from_iterable(labels))
    # In a campaign's own file, many phrases happen to stand at the same offsets.
    for name in [name for name in offers if name.startswith("phrase:")]:
        del offers[name]
    return {name for name, count in offers.most_common(MOST_KINDS) if 20 * count > len(labels)}
