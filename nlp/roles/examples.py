"""A predicate with one argument, and files of them: JSON Lines, or a table with a header."""

import unicodedata
from collections.abc import Iterator, Mapping
from itertools import chain, repeat
from pathlib import Path
from typing import NamedTuple

from nlp.formats import limits
from nlp.formats.files.encoding import BROKEN_CHARACTERS, is_broken, read_lines
from nlp.formats.jsonl import json_array, json_lines
from nlp.formats.records import unopened
from nlp.formats.tables import workbooks
from nlp.formats.tables.headers import read_columns
from nlp.formats.tables.rows import column_name
from nlp.problems import InputError, Problem, gettext_noop

BAD_EXAMPLE = gettext_noop(
    "This is not a JSON object. Write each example on one line, "
    'as {"predicate": "買う", "argument": "本を", "role": "対象"}.'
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
_SAMPLE_LINES = 20
_JAPANESE = {"述語": "predicate", "項": "argument", "基本形": "lemma", "意味役割": "role"}

_Record = tuple[int | None, Mapping[str, object]]


class Example(NamedTuple):
    predicate: str  # as it stands in the sentence: 買った
    argument: str  # with its particles: 本を
    lemma: str = ""  # the predicate's dictionary form; worked out if it is empty
    role: str = ""
    id: str = ""


def read_examples(path: Path, *, labelled: bool = True) -> list[Example]:
    """The examples of a file. One without an id gets its number in the file, from 1."""
    needed = ("predicate", "argument", "role") if labelled else ("predicate", "argument")
    examples: list[Example] = []
    for line, record in _records(path, needed):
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
    return str(value).strip() if isinstance(value, str | int | float) else ""


def _field(name: str) -> str:
    name = column_name(name)
    return _JAPANESE.get(name, name)


def _records(path: Path, needed: tuple[str, ...]) -> Iterator[_Record]:
    if not path.name.lower().endswith(workbooks.SUFFIXES):
        try:
            with path.open("rb") as stream:
                lines = read_lines(stream, str(path))
                top = limits.sample(lines, _SAMPLE_LINES, len)
                opening = "".join(top).lstrip()[:1]
                if opening == "{" or path.suffix.lower() in _JSON_SUFFIXES:
                    yield from _objects(chain(top, lines), opening == "[", str(path))
                    return
        except OSError as error:
            raise InputError(unopened(error, str(path))) from None
    optional = [field for field in Example._fields if field not in needed]
    for line, cells in read_columns(path, needed, optional, _field):
        yield line, dict(zip((*needed, *optional), cells, strict=True))


def _objects(lines: Iterator[str], is_array: bool, file: str) -> Iterator[_Record]:
    refusal = Problem(BAD_EXAMPLE, file=file)
    found = (
        zip(repeat(None), json_array("".join(lines), refusal)) if is_array else json_lines(lines)
    )
    for line, record in found:
        if not isinstance(record, dict):
            raise InputError(refusal._replace(line=line))
        yield line, {_field(name): value for name, value in record.items()}
