"""What an intake came to: how each file was read, and how much was given, cut and left out."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from nlp.formats.files import clutter
from nlp.formats.html import AROUND_THE_TEXT
from nlp.formats.jsonl import BESIDE_RECORDS
from nlp.formats.records import FileProblem, FileReport, Note, PassedOver, first_words
from nlp.formats.tables.documents import NOT_DATA
from nlp.formats.tabular import NO_WORDS
from nlp.intake.reading import OTHER_KIND
from nlp.intake.records import Entry
from nlp.intake.screening import DUPLICATE, EMPTY, NOT_JAPANESE
from nlp.problems import Problem, gettext_noop, storable

ALREADY_IMPORTED = gettext_noop("This text is in the campaign already, so it was not added again.")
# The templates of problems that are no fault in a file.
SKIPPED = (
    *(ALREADY_IMPORTED, DUPLICATE, EMPTY, NOT_JAPANESE, NO_WORDS, NOT_DATA, AROUND_THE_TEXT),
    *(OTHER_KIND, clutter.SYSTEM_FILE, clutter.ABOUT_THE_DATA, clutter.PART_OF_PAGE),
    *(clutter.BESIDE_KNP, BESIDE_RECORDS),
)
EXAMPLES = 20  # problems kept of each kind
FILE_LINES = 500  # lines kept of the files that were read, and as many of those that were lost

_KINDS = {
    "text": "plain text",
    "table": "table",
    "json": "JSON",
    "page": "web page",
    "knp": "KNP",
    "list": "a corpus's list of train, dev or test documents",
}


def is_fault(problem: Problem) -> bool:
    """Whether a problem shows something wrong with a file, and is not an expected omission."""
    return not isinstance(problem, Note | PassedOver) and problem.template not in SKIPPED


@dataclass
class Report:
    """An intake's totals, as plain JSON values, so that `asdict` can store them.

    Reports that 0.1.0 stored have the fields down to `lost_a_file`.
    """

    documents: int = 0
    questions: int = 0
    cut_documents: int = 0
    cut_sentences: int = 0
    units: dict[str, int] = field(default_factory=dict)  # plain-text files, by their unit
    skipped: list[dict[str, Any]] = field(default_factory=list)  # a count and examples of each kind
    lost_a_file: bool = False
    dialogues: int = 0
    cut_dialogues: int = 0
    files: list[dict[str, Any]] = field(default_factory=list)  # see `_line`
    more_files: int = 0  # those that have no line
    lost_files: int = 0
    notes: list[dict[str, Any]] = field(default_factory=list)  # like `skipped`
    taken_over: int = 0  # repeats that became its own since, when the upload that had them went

    def __post_init__(self) -> None:
        self._lines: dict[str, dict[str, Any]] = {}
        self._first_faults: dict[str, Problem] = {}
        self._sound: set[str] = set()  # files with a document, even if it was not wanted

    def add(self, item: Entry | Problem | FileReport) -> None:
        if isinstance(item, FileReport):
            self._line(item.file).update(_storable_fields(item))
            if item.kind == "text":
                self.units[item.unit] = self.units.get(item.unit, 0) + 1
        elif isinstance(item, Entry):
            self._add_entry(item)
        elif isinstance(item, Note):
            _count(self.notes, item)
        else:
            self._skip(item)

    def close(self) -> None:
        """Finish the files' lines. A file whose every document had a fault is lost too."""
        for file, fault in self._first_faults.items():
            if file not in self._sound:
                self._lines[file]["lost"] = self._lines[file]["lost"] or fault.to_record()
        lost = [line for line in self._lines.values() if line["lost"]]
        read = [line for line in self._lines.values() if not line["lost"]]
        self.files = lost[:FILE_LINES] + read[:FILE_LINES]
        self.more_files = len(self._lines) - len(self.files)
        self.lost_files, self.lost_a_file = len(lost), bool(lost)

    def count(self, template: str) -> int:
        """How many were left out for this reason."""
        return sum(kind["count"] for kind in self.skipped if kind["template"] == template)

    @property
    def has_failed(self) -> bool:
        return self.lost_a_file or not (self.documents or self.count(ALREADY_IMPORTED))

    def lines(self, *, unit_was_given: bool) -> Iterator[str]:
        """The report for a terminal."""
        yield from (_described(line) for line in self.files if not line["lost"])
        if self.more_files:
            yield f"… and {_counted(self.more_files, 'more file')}."
        for kind in self.skipped + self.notes:
            if not kind.get("is_lost"):
                yield from _examples(kind)
        for line in self.files:
            if line["lost"]:
                extent = "READ ONLY IN PART" if line["documents"] else "NOT READ"
                yield f"{Problem(**line['lost'])} [FILE {extent}]"
        for unit, count in () if unit_was_given else self.units.items():
            files = _counted(count, "plain-text file")
            yield f"Assumed one document per {unit} in {files}; --unit changes that."
        if self.dialogues:
            documents = _counted(self.dialogues, "document")
            yield f"Read {documents} as dialogue; --no-dialogue changes that."
        if self.cut_sentences:
            among = f", {_counted(self.cut_dialogues, 'dialogue')} among them"
            yield (
                f"Cut {_counted(self.cut_sentences, 'sentence')} from the end of "
                f"{_counted(self.cut_documents, 'document')}{among if self.cut_dialogues else ''}; "
                "--sentences all keeps them."
            )
        yield self._totals()

    def _totals(self) -> str:
        left_out = sum(kind["count"] for kind in self.skipped)
        files = self.lost_files + sum(k["count"] for k in self.skipped if k.get("is_passed_over"))
        among = f", including {_counted(files, 'whole file')}"
        return (
            f"{_counted(self.questions, 'question')} from {_counted(self.documents, 'document')}; "
            f"{left_out} left out{among if files else ''}."
        )

    def _line(self, file: str) -> dict[str, Any]:
        """A file's line: the fields of its FileReport, its counts, and the problem that lost it."""
        if file not in self._lines:
            counts = {"documents": 0, "dialogues": 0, "left_out": 0, "first": "", "lost": None}
            self._lines[file] = _storable_fields(FileReport(file, "")) | counts
        return self._lines[file]

    def _add_entry(self, entry: Entry) -> None:
        self.documents += 1
        self.questions += len(entry.questions)
        self.dialogues += bool(entry.turns)
        self.cut_documents += entry.cut_sentences > 0
        self.cut_dialogues += entry.cut_sentences > 0 and bool(entry.turns)
        self.cut_sentences += entry.cut_sentences
        line = self._line(entry.file)
        line["documents"] += 1
        line["dialogues"] += bool(entry.turns)
        line["first"] = line["first"] or first_words(entry.text)
        self._sound.add(entry.file)

    def _skip(self, problem: Problem) -> None:
        is_lost, is_passed_over = isinstance(problem, FileProblem), isinstance(problem, PassedOver)
        _count(self.skipped, problem, is_lost=is_lost, is_passed_over=is_passed_over)
        if is_lost:
            self._line(problem.file)["lost"] = problem.to_record()
        elif not is_passed_over:
            self._line(problem.file)["left_out"] += 1
            if is_fault(problem):
                self._first_faults.setdefault(problem.file, problem)
            elif problem.template not in (NOT_DATA, AROUND_THE_TEXT):
                self._sound.add(problem.file)


def _count(kinds: list[dict[str, Any]], problem: Problem, **marks: bool) -> None:
    """Count a problem with those that have its template and marks, and keep the first few."""
    key: dict[str, Any] = {"template": problem.template, **marks}
    kind = next((kind for kind in kinds if key.items() <= kind.items()), None)
    if kind is None:
        kinds.append(kind := key | {"count": 0, "examples": []})
    kind["count"] += 1
    if kind["count"] <= EXAMPLES:
        kind["examples"].append(problem.to_record())


def _storable_fields(report: FileReport) -> dict[str, Any]:
    def cleaned(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return list(map(storable, value))
        return storable(value) if isinstance(value, str) else value

    return {name: cleaned(value) for name, value in report._asdict().items()}


def _examples(kind: dict[str, Any]) -> Iterator[str]:
    examples = [Problem(**example) for example in kind["examples"]]
    yield from map(str, examples)
    if more := kind["count"] - len(examples):
        yield f"{more} more: {examples[0]._replace(file='', line=None, document='')}"


def _described(line: dict[str, Any]) -> str:
    """The line of a file that was read."""
    header = f"header in row {line['header_row']}" if line["header_row"] else "no header"
    how = [
        _KINDS.get(line["kind"]),
        line["encoding"],
        line["kind"] == "table" and header,
        line["text_column"] and f"text in “{line['text_column']}”",
        line["speaker_column"] and f"speakers in “{line['speaker_column']}”",
        line["unit"] and f"a document per {line['unit']}",
    ]
    described = f"{line['file']}: {', '.join(filter(None, how))}"
    if line["kind"] == "list":
        return f"{described}."
    described += f"; {_counted(line['documents'], 'document')}"
    if line["dialogues"]:
        described += f" ({line['dialogues']} read as dialogue)"
    if line["left_out"]:
        described += f", {line['left_out']} skipped"
    described += f". First: “{line['first']}”" if line["first"] else "."
    if line["other_prose"]:
        others = ", ".join(f"“{label}”" for label in line["other_prose"])
        described += f" There is prose in {others} too; --text-column chooses."
    return described


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
