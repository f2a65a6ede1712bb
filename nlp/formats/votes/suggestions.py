"""Read a model's answers from a file of `question,label`, with probabilities or without."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from nlp.formats.votes.reading import UNTICKED
from nlp.formats.votes.rows import (
    EMPTY_LABELS,
    REPEATED_ROWS,
    PassedOver,
    labels_in,
    outside_the_table,
    plain,
    read_rows,
)
from nlp.problems import InputError, Problem, gettext_noop

SUGGESTED_TWICE = gettext_noop("Question “%(question)s” already has another answer. Keep one row.")
NOT_A_PROBABILITY = gettext_noop("The probability must be a number from 0 to 1, or be left empty.")
NOTHING_SUGGESTED = gettext_noop(
    "No row names a question and one of its options. Write them as the vote file does, "
    "such as “%(question)s,%(label)s”."
)
UNKNOWN_QUESTIONS = gettext_noop("Rows passed over, because there is no such question: %(count)s.")
UNKNOWN_LABELS = gettext_noop(
    "Rows passed over, because the question has no such option: %(count)s."
)


class SuggestionFile(NamedTuple):
    """A file's suggestions."""

    answers: dict[str, tuple[int, float | None]]  # by question: the option, and its probability
    passed_over: list[Problem]


def read_suggestions(path: Path, labels: Mapping[str, Sequence[str]]) -> SuggestionFile:
    """Read one answer a question, given the labels of each question's options, by its name.

    Of several labels that are joined in a cell, the first is the answer.
    """
    names = {plain(name): name for name in labels}
    answers: dict[str, tuple[int, float | None]] = {}
    passed_over, outside = PassedOver(str(path)), list[int]()
    for line, (question, cell, number) in read_rows(
        path, outside, ("question", "label"), ("probability",)
    ):
        name, given = names.get(plain(question)), labels_in(cell)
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
    return SuggestionFile(answers, outside_the_table(path, outside) + passed_over.problems())


def _option_named(label: str, labels: Sequence[str]) -> int | None:
    if label in labels:
        return labels.index(label)
    known = list(map(plain, labels))
    return next((known.index(name) for name in (plain(label), UNTICKED) if name in known), None)


def _probability(cell: str, path: Path, line: int) -> float | None:
    if not cell:
        return None
    with suppress(ValueError):
        if 0 <= (number := float(plain(cell).replace(",", "."))) <= 1:
            return number
    raise InputError(Problem(NOT_A_PROBABILITY, file=str(path), line=line))
