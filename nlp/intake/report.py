"""What an intake came to: how much it gave, cut and left out."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from nlp.formats.records import Assumed, FileProblem
from nlp.intake.reading import OTHER_KIND
from nlp.intake.records import Entry
from nlp.intake.screening import DUPLICATE, EMPTY, NOT_JAPANESE
from nlp.problems import Problem, gettext_noop

ALREADY_IMPORTED = gettext_noop("This text is in the campaign already, so it was not added again.")
# The templates of problems that are no fault in a file.
SKIPPED = (ALREADY_IMPORTED, DUPLICATE, EMPTY, NOT_JAPANESE, OTHER_KIND)
EXAMPLES = 20  # problems kept of each kind


@dataclass
class Report:
    """Plain JSON values, so that `asdict` can store it."""

    documents: int = 0
    questions: int = 0
    cut_documents: int = 0
    cut_sentences: int = 0
    units: dict[str, int] = field(default_factory=dict)  # plain-text files, by their unit
    skipped: list[dict[str, Any]] = field(default_factory=list)  # a count and examples of each kind
    lost_a_file: bool = False

    def __post_init__(self) -> None:
        self._read: set[str] = set()
        self._faulty: set[str] = set()

    def add(self, item: Entry | Problem | Assumed) -> None:
        if isinstance(item, Assumed):
            self.units[item.unit] = self.units.get(item.unit, 0) + 1
        elif isinstance(item, Entry):
            self.documents += 1
            self.questions += len(item.questions)
            self.cut_documents += item.cut_sentences > 0
            self.cut_sentences += item.cut_sentences
            self._read.add(item.file)
        else:
            self._skip(item)

    def close(self) -> None:
        self.lost_a_file |= not self._faulty <= self._read

    def count(self, template: str) -> int:
        return sum(kind["count"] for kind in self._kinds(template))

    @property
    def has_failed(self) -> bool:
        return self.lost_a_file or not (self.documents or self.count(ALREADY_IMPORTED))

    def lines(self, *, unit_was_given: bool) -> Iterator[str]:
        """The report for a terminal."""
        for kind in self.skipped:
            examples = [Problem(**example) for example in kind["examples"]]
            yield from map(str, examples)
            if more := kind["count"] - len(examples):
                yield f"{more} more: {examples[0]._replace(file='', line=None)}"
        for unit, count in () if unit_was_given else self.units.items():
            files = _counted(count, "plain-text file")
            yield f"Assumed one document per {unit} in {files}; --unit changes that."
        if self.cut_sentences:
            yield (
                f"Cut {_counted(self.cut_sentences, 'sentence')} from the end of "
                f"{_counted(self.cut_documents, 'document')}; --sentences all keeps them."
            )
        yield (
            f"{_counted(self.questions, 'question')} from {_counted(self.documents, 'document')}; "
            f"{sum(kind['count'] for kind in self.skipped)} left out."
        )

    def _skip(self, problem: Problem) -> None:
        self.lost_a_file |= isinstance(problem, FileProblem)
        (self._read if problem.template in SKIPPED else self._faulty).add(problem.file)
        if not self._kinds(problem.template):
            self.skipped.append({"template": problem.template, "count": 0, "examples": []})
        (kind,) = self._kinds(problem.template)
        kind["count"] += 1
        if kind["count"] <= EXAMPLES:
            kind["examples"].append(problem.to_record())

    def _kinds(self, template: str) -> list[dict[str, Any]]:
        return [kind for kind in self.skipped if kind["template"] == template]


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
