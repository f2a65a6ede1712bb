"""Read a vote file, and the options that its questions offered."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import chain
from pathlib import Path
from sys import intern
from typing import NamedTuple

from nlp.aggregation.records import Ballot
from nlp.aggregation.skills import Voted
from nlp.formats.tables.rows import Row
from nlp.formats.votes.rows import (
    EMPTY_CELL,
    EMPTY_LABELS,
    REPEATED_ROWS,
    PassedOver,
    Spellings,
    labels_in,
    outside_the_table,
    read_rows,
)
from nlp.problems import InputError, Problem, gettext_noop

MOST_SHARED_LABELS = 100  # past this, labels are taken to belong to their own questions
ASSUMED_OPTIONS = 12  # of such a question, as in a campaign
UNTICKED = ""  # the label of its options that nobody ticked
MOST_KINDS = 16  # a worker's skill has a figure for each pair of kinds

NO_VOTES = gettext_noop("No row of this file has a label. Check that it is the right file.")
VOTED_TWICE = gettext_noop(
    "Worker “%(worker)s” has already answered question “%(question)s” differently. "
    "Keep one row, and join several ticks with |."
)
NOT_OFFERED = gettext_noop(
    "Question “%(question)s” has no option “%(label)s”. Correct it, or add it to the options file."
)


class VoteFile(NamedTuple):
    """A file's votes. The first three lists run side by side, in the questions' order."""

    names: list[str]
    labels: list[list[str]]
    questions: list[Voted]
    passed_over: list[Problem]  # one for each reason, with its count and its first line


def read_votes(path: Path, options: Path | None = None) -> VoteFile:
    """Read a vote file. Without a file of options, each question offers all the file's labels."""
    given = _read_options(options) if options else None
    outside: list[int] = []
    file = collect_votes(
        read_rows(path, outside, ("question", "worker", "label")), given, str(path)
    )
    return file._replace(passed_over=outside_the_table(path, outside) + file.passed_over)


def collect_votes(
    rows: Iterable[Row], options: Mapping[str, Iterable[str]] | None = None, file: str = ""
) -> VoteFile:
    """Gather numbered rows of question, worker and label, given each question's labels or none."""
    names, workers, spelled = Spellings(), Spellings(), Spellings()
    offered: dict[str, dict[str, None]] = defaultdict(dict)
    for question, own in (options or {}).items():
        offered[names[question]] |= dict.fromkeys([spelled[label] for label in own])
    passed_over = PassedOver(file)

    @cache  # a million votes have only a few different cells
    def ticks_in(cell: str) -> tuple[str, ...]:
        return tuple(sorted({spelled[label] for label in labels_in(cell)}))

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


def _read_options(path: Path) -> dict[str, list[str]]:
    """Each question's labels, in order."""
    options = defaultdict(list)
    for line, (question, label) in read_rows(path, [], ("question", "label")):
        if not label:
            raise InputError(Problem(EMPTY_CELL, {"column": "label"}, str(path), line))
        options[question].append(intern(label))
    return options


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
