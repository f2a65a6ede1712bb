"""Make documents of a table's rows or of JSON records: one of each, or one of each dialogue's."""

from collections.abc import Iterable, Iterator
from itertools import chain

from nlp.formats import limits
from nlp.formats.columns import Columns, Record, choose_columns, field_name, listed
from nlp.formats.dialogue import UNKNOWN_SPEAKER, write_turns
from nlp.formats.records import FileReport, Found, Item, Reading
from nlp.formats.tables.cells import TEXT_NAMES
from nlp.problems import InputError, Problem, gettext_noop

NO_TEXT_FIELD = gettext_noop(
    "The record has no string named “%(column)s”. Add it, or name one of its fields as the text "
    "column: %(columns)s."
)
NO_WORDS = gettext_noop("This turn has no words, so it was skipped.")

_SAMPLE_RECORDS = 500


def read_records(
    records: Iterator[Record | Problem], report: FileReport, reading: Reading
) -> Iterator[Item]:
    """The file's report and documents. Raises InputError if its text column cannot be told."""
    first = limits.sample(records, _SAMPLE_RECORDS, _size)
    sample = [record for record in first if isinstance(record, Record)]
    if not sample:
        yield from chain([report], first, records)
        return
    labels = report.columns or list(dict.fromkeys(key for r in sample for key in r.values))
    report = report._replace(columns=labels[: limits.COLUMNS])
    try:
        columns, report, notes = choose_columns(report, sample, reading)
    except InputError:
        yield report  # so that the user can choose among its columns
        raise
    yield report
    yield from notes
    read = _dialogues if columns.speaker else _documents
    yield from read(chain(first, records), columns, report.file, reading)


def _documents(
    records: Iterable[Record | Problem], columns: Columns, file: str, reading: Reading
) -> Iterator[Found | Problem]:
    """A document for each record."""
    names = {field_name(columns.text), *(() if reading.text_column else TEXT_NAMES)}
    for record in records:
        if isinstance(record, Problem):
            yield record
            continue
        others = (label for label in record.values if field_name(label) in names)
        label = columns.text if columns.text in record.values else next(others, None)
        if label is None:
            values = {"column": columns.text, "columns": listed(list(record.values))}
            yield Problem(NO_TEXT_FIELD, values, file, record.line)
            continue
        found = _headed(record, columns.id, columns, file)
        if label in record.spoken and reading.dialogue is not False:
            text, turns = write_turns(record.spoken[label], found.text)
            yield found._replace(text=text, turns=turns)
        else:
            above = f"{found.text}\n" if found.text else ""
            yield found._replace(text=above + record.values[label])


def _dialogues(
    records: Iterable[Record | Problem], columns: Columns, file: str, reading: Reading
) -> Iterator[Found | Problem]:
    """A document for the records of each dialogue, wherever they stand in the file."""
    dialogues: dict[str, tuple[Found, list[tuple[str, str]]]] = {}
    key, speaker = "", UNKNOWN_SPEAKER
    for record in records:
        if isinstance(record, Problem):
            yield record
            continue
        # An empty cell repeats the one above it, as merged cells do.
        key = _cell(record, columns.dialogue) or key
        speaker = _cell(record, columns.speaker) or speaker
        if key not in dialogues:
            dialogues[key] = _headed(record, columns.dialogue, columns, file), []
        if words := _cell(record, columns.text):
            dialogues[key][1].append((speaker, words))
        else:
            yield Problem(NO_WORDS, file=file, line=record.line)
    for found, spoken in dialogues.values():
        if spoken:
            text, turns = write_turns(spoken, found.text)
            yield found._replace(text=text, turns=turns)


def _headed(record: Record, id_column: str | None, columns: Columns, file: str) -> Found:
    """A document that has its id and kept columns, and no text yet but its title."""
    title = _cell(record, columns.title)
    metadata = {label: record.values.get(label, "") for label in columns.kept}
    name = _cell(record, id_column) or record.default_id
    return Found(name, title, file, record.line, title_end=len(title), metadata=metadata)


def _cell(record: Record, label: str | None) -> str:
    return record.values.get(label, "").strip() if label else ""


def _size(record: Record | Problem) -> int:
    return sum(map(len, record.values.values())) if isinstance(record, Record) else 0
