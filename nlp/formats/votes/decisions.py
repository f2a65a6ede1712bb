"""Write what a vote file's questions were decided to be, by the names in that file."""

import re
from collections import UserString
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from nlp.aggregation.records import Outcome
from nlp.formats.tables.csv_export import csv_chunks
from nlp.formats.votes.reading import VoteFile
from nlp.formats.votes.rows import (
    JOIN,
)

_SIGNED_NUMBERS = re.compile(r"[-+][\d.]+(\|[-+]?[\d.]+)*")


class Decided(NamedTuple):
    """A question's decision, by the names in its file."""

    question: str
    labels: list[str]  # more than one on a tie
    confidence: float
    workers: list[str]
    also: list[str]  # what was ticked together with the label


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


def _cell(parts: Iterable[str]) -> str | UserString:
    """Join the parts. As a UserString, a label such as -1 is not marked as if it were a formula."""
    text = JOIN.join(parts)
    return UserString(text) if _SIGNED_NUMBERS.fullmatch(text) else text
