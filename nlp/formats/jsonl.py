"""Documents as JSON objects: one a line, or all in one array."""

import json
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import PurePath

from nlp.formats.records import Found
from nlp.formats.tables.columns import AMBIGUOUS_COLUMN, ID_NAMES, listed, text_names
from nlp.formats.tables.rows import column_name
from nlp.problems import InputError, Problem, gettext_noop

BAD_JSON = gettext_noop(
    'This is not a JSON object. Write each document on one line, as {"id": "d1", "text": "…"}.'
)
NO_TEXT_FIELD = gettext_noop(
    "The record has no string named “%(column)s”. Add it, or name one of its fields as the text "
    "column: %(columns)s."
)

_DECODER = json.JSONDecoder(strict=False)  # people leave tabs in strings
_field_name = lru_cache(256)(column_name)


def read_jsonl(
    lines: Iterable[str], file: str, text_column: str | None
) -> Iterator[Found | Problem]:
    stem = PurePath(file).stem
    for count, (number, record) in enumerate(json_lines(lines), 1):
        yield _document(record, Found(f"{stem}-{count}", "", file, number), text_column)


def read_json(text: str, file: str, text_column: str | None) -> Iterator[Found | Problem]:
    stem = PurePath(file).stem
    for count, record in enumerate(json_array(text, Problem(BAD_JSON, file=file)), 1):
        yield _document(record, Found(f"{stem}-{count}", "", file, None), text_column)


def json_lines(lines: Iterable[str]) -> Iterator[tuple[int, object]]:
    """Each line's number and value, which is None if it is not JSON."""
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                yield number, _DECODER.decode(line.strip().removesuffix(","))
            except (ValueError, RecursionError):
                yield number, None


def json_array(text: str, refusal: Problem) -> list[object]:
    try:
        value = _DECODER.decode(text)
    except (ValueError, RecursionError) as error:
        raise InputError(refusal._replace(line=getattr(error, "lineno", 1))) from None
    return value if isinstance(value, list) else [value]


def _document(record: object, place: Found, text_column: str | None) -> Found | Problem:
    if not isinstance(record, dict):
        return Problem(BAD_JSON, file=place.file, line=place.line)
    names = text_names(text_column)
    keys = [key for key in record if _field_name(key) in names and isinstance(record[key], str)]
    if "text" in keys:
        keys = ["text"]
    if len(keys) != 1:
        values = {"column": text_column or "text", "columns": listed(keys or list(record))}
        return Problem(AMBIGUOUS_COLUMN if keys else NO_TEXT_FIELD, values, place.file, place.line)
    ids = (value for key, value in record.items() if _field_name(key) in ID_NAMES)
    name = next(ids, None) if "id" not in record else record["id"]
    return place._replace(id=place.id if name in (None, "") else str(name), text=record[keys[0]])
