"""A predicate with one argument, and files of them: JSON Lines, or a table with a header."""

import json
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from nlp.formats.encoding import BROKEN_CHARACTERS, is_broken, read_lines
from nlp.formats.records import unopened
from nlp.formats.tables import column_name, read_table
from nlp.problems import InputError, Problem, gettext_noop

BAD_EXAMPLE = gettext_noop(
    "This is not a JSON object. Write each example on one line, "
    'as {"predicate": "買う", "argument": "本を", "role": "対象"}.'
)
NO_HEADER = gettext_noop("No row names the columns %(columns)s. Add a header that does.")
REPEATED_COLUMN = gettext_noop("Two columns are named “%(column)s”. Rename or remove one.")
SURPLUS_CELLS = gettext_noop(
    "This row has more cells than the header. Put quotation marks around a cell that holds "
    "the separator."
)
NO_VALUE = gettext_noop("The example has no text for “%(field)s”. Fill it in, or remove the line.")
LONG_VALUE = gettext_noop(
    "The example's “%(field)s” is longer than %(limit)s characters. Give the phrase alone."
)
NO_EXAMPLES = gettext_noop("The file holds no examples. Name one that does.")
MANY_EXAMPLES = gettext_noop("The file holds more than %(limit)s examples. Give fewer at a time.")

LONGEST_VALUE = 500
MOST_EXAMPLES = 500_000
_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_JAPANESE = {"述語": "predicate", "項": "argument", "基本形": "lemma", "意味役割": "role"}

_Record = tuple[int, Mapping[str, object]]


class Example(NamedTuple):
    predicate: str  # as it stands in the sentence: 買った
    argument: str  # with its particles: 本を
    lemma: str = ""  # the predicate's dictionary form; worked out if it is empty
    role: str = ""
    id: str = ""


def read_examples(path: Path, *, labelled: bool = True) -> list[Example]:
    """An example without an id gets its number in the file, from 1."""
    needed = ("predicate", "argument", "role") if labelled else ("predicate", "argument")
    is_json = path.suffix.lower() in _JSON_SUFFIXES
    examples: list[Example] = []
    for line, record in _objects(path) if is_json else _rows(path, needed):
        values = {field: _text(record.get(field)) for field in Example._fields}
        if problem := _fault(values, needed):
            raise InputError(problem._replace(file=str(path), line=line))
        if len(examples) == MOST_EXAMPLES:
            raise InputError(Problem(MANY_EXAMPLES, {"limit": MOST_EXAMPLES}, str(path)))
        values["role"] = unicodedata.normalize("NFKC", values["role"])  # 対象（人） is 対象(人)
        values["id"] = values["id"] or str(len(examples) + 1)
        examples.append(Example(**values))
    if not examples:
        raise InputError(Problem(NO_EXAMPLES, file=str(path)))
    return examples


def _fault(values: Mapping[str, str], needed: tuple[str, ...]) -> Problem | None:
    for field, value in values.items():
        if is_broken(value):
            return Problem(BROKEN_CHARACTERS)
        if len(value) > LONGEST_VALUE:
            return Problem(LONG_VALUE, {"field": field, "limit": LONGEST_VALUE})
        if not value and field in needed:
            return Problem(NO_VALUE, {"field": field})
    return None


def _text(value: object) -> str:
    return str(value).strip() if isinstance(value, str | int) else ""


def _field(name: str) -> str:
    name = column_name(name)
    return _JAPANESE.get(name, name)


def _objects(path: Path) -> Iterator[_Record]:
    try:
        with path.open("rb") as stream:
            for number, line in enumerate(read_lines(stream, str(path)), 1):
                if not line.strip():
                    continue
                try:
                    record = json.loads(line, strict=False)
                except (ValueError, RecursionError):
                    record = None
                if not isinstance(record, dict):
                    raise InputError(Problem(BAD_EXAMPLE, file=str(path), line=number))
                yield number, {_field(name): value for name, value in record.items()}
    except OSError as error:
        raise InputError(unopened(error, str(path))) from None


def _rows(path: Path, needed: tuple[str, ...]) -> Iterator[_Record]:
    def is_header(cells: list[str]) -> bool:
        return set(needed) <= set(map(_field, cells))

    rows = read_table(path, str(path), is_header=is_header)
    line, header = next(rows, (0, list(needed)))
    if not is_header(header):
        raise InputError(Problem(NO_HEADER, {"columns": ", ".join(needed)}, str(path), line))
    fields = list(map(_field, header))
    for field in Example._fields:
        if fields.count(field) > 1:
            raise InputError(Problem(REPEATED_COLUMN, {"column": field}, str(path), line))
    for line, cells in rows:
        if any(cells[len(fields) :]):
            raise InputError(Problem(SURPLUS_CELLS, file=str(path), line=line))
        yield line, dict(zip(fields, cells, strict=False))
