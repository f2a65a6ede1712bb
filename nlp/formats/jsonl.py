"""Read documents from JSON: a record on each line, or all in one value, however it is nested."""

import json
from collections.abc import Container, Iterable, Iterator, Sequence
from pathlib import PurePath
from typing import Any, TypeGuard

from nlp.formats.columns import Record
from nlp.formats.json_layouts import DEEPEST, Beside, all_are, has_sentence, records_in, turns_in
from nlp.formats.records import FileReport, Item, Note, Reading
from nlp.formats.tabular import read_records
from nlp.problems import InputError, Problem, gettext_noop

BAD_JSON = gettext_noop(
    'This is not a JSON object. Write each document on one line, as {"id": "d1", "text": "…"}.'
)
BESIDE_RECORDS = gettext_noop(
    "The field “%(field)s” stands beside the records and is not one of them, so it was not read."
)
LIST_IN_RECORD = gettext_noop(
    "The field “%(field)s” is a list with prose in it, which was not read. "
    "To have it read, save its items as records of their own."
)

_LABELS = ("annotations", "predictions", "drafts")  # in Label Studio's; they quote the text
_DECODER = json.JSONDecoder(strict=False)  # people leave tabs in strings


def read_jsonl(lines: Iterable[str], file: str, reading: Reading) -> Iterator[Item]:
    """The documents of a file with a record, or an array of records, on each line."""
    items = (
        (number, item)
        for number, value in json_lines(lines)
        for item in (value if _is_array_of_records(value) else [value])
    )
    return _read(items, file, reading)


def read_json(text: str, file: str, reading: Reading) -> Iterator[Item]:
    """The documents of a file that is one JSON value."""
    value = _decoded(text.rstrip(), Problem(BAD_JSON, file=file))
    return _read(((None, item) for item in records_in(value, reading.text_column)), file, reading)


def is_one_value(sample: Sequence[str]) -> bool:
    """Whether a file that starts with these lines is one JSON value, and not JSON Lines."""
    first, *others = [line.strip() for line in sample if line.strip()]
    is_open = first.startswith("[") or first.endswith(("[", "{", ","))
    return not others or (is_open and next(json_lines([first]))[1] is None)


def json_lines(lines: Iterable[str]) -> Iterator[tuple[int, object]]:
    """Each line's number and value, which is None if it is not JSON."""
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                yield number, _DECODER.decode(line.strip().removesuffix(","))
            except (ValueError, RecursionError):
                yield number, None


def json_array(text: str, refusal: Problem) -> list[object]:
    """The items of a JSON array, or the one value that the text holds."""
    value = _decoded(text, refusal)
    return value if isinstance(value, list) else [value]


def _decoded(text: str, refusal: Problem) -> object:
    try:
        return _DECODER.decode(text)
    except (ValueError, RecursionError) as error:
        raise InputError(refusal._replace(line=getattr(error, "lineno", 1))) from None


def _is_array_of_records(value: object) -> TypeGuard[list[object]]:
    return isinstance(value, list) and all_are(dict, value) and not turns_in("turns", value)


def _read(
    items: Iterable[tuple[int | None, object]], file: str, reading: Reading
) -> Iterator[Item]:
    stem = PurePath(file).stem

    def records() -> Iterator[Record | Problem]:
        noted = set(_LABELS)
        for count, (line, item) in enumerate(items, 1):
            yield (record := _record(item, f"{stem}-{count}", file, line))
            if isinstance(record, Record) and isinstance(item, dict):
                for path in _unread_lists(item, but=record.spoken):
                    if path not in noted:
                        noted.add(path)
                        yield Note(LIST_IN_RECORD, {"field": path}, file, line)

    return read_records(records(), FileReport(file, "json"), reading)


def _unread_lists(record: dict[Any, Any], but: Container[str]) -> Iterator[str]:
    """The fields that hold prose in a list of objects, such as a post's replies."""
    for path, value in _fields(record, ""):
        is_nested = isinstance(value, list) and not all_are(str, value)
        if is_nested and path not in but and has_sentence(value):
            yield path


def _record(item: object, default_id: str, file: str, line: int | None) -> Record | Problem:
    """An object, a text, a list of turns or a row of cells, with every field as a string."""
    if isinstance(item, Beside):
        return Problem(BESIDE_RECORDS, {"field": item.name}, file)
    if isinstance(item, str):
        item = {"text": item}
    elif isinstance(item, list):
        item = {"turns": item} if turns_in("turns", item) else dict(enumerate(item, 1))
    if not isinstance(item, dict):
        return Problem(BAD_JSON, file=file, line=line)
    values, spoken = {}, {}
    for path, value in _fields(item, ""):
        if turns := turns_in(path, value):
            spoken[path], values[path] = turns, "\n".join(words for _, words in turns)
        elif isinstance(value, list) and all_are(str, value):
            values[path] = "\n".join(value)
        elif isinstance(value, list | dict):
            values[path] = json.dumps(value)  # escaped, so that it is never taken for the text
        elif value is not None:
            values[path] = str(value)
    return Record(default_id, line, values, spoken)


def _fields(record: dict[Any, Any], above: str) -> Iterator[tuple[str, Any]]:
    """Each field's path, such as `data.text`, and its value."""
    for key, value in record.items():
        if isinstance(value, dict) and above.count(".") < DEEPEST:
            yield from _fields(value, f"{above}{key}.")
        else:
            yield f"{above}{key}", value
