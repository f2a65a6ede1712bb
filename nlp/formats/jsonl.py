"""Read documents from JSON: a record on each line, or all in one value, however it is nested."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath
from typing import Any

from nlp.formats.columns import (
    DIALOGUE_NAMES,
    PERSON_NAMES,
    SPEAKER_NAMES,
    UTTERANCE_NAMES,
    Record,
    Spoken,
    field_name,
    read_records,
)
from nlp.formats.dialogue import take_turns
from nlp.formats.records import FileReport, Item, Reading
from nlp.formats.tables.cells import TEXT_NAMES, is_prose, is_sentence
from nlp.problems import InputError, Problem, gettext_noop

BAD_JSON = gettext_noop(
    'This is not a JSON object. Write each document on one line, as {"id": "d1", "text": "…"}.'
)

_DECODER = json.JSONDecoder(strict=False)  # people leave tabs in strings
_DEEPEST = 8  # fields that are nested deeper are not looked into
_WORDS_NAMES = TEXT_NAMES | UTTERANCE_NAMES
_TURNS_NAMES = DIALOGUE_NAMES | {"turns", "utterances", "messages", "conversations", "発話"}
_KANA = re.compile("[ぁ-ヺ]")


def read_jsonl(lines: Iterable[str], file: str, reading: Reading) -> Iterator[Item]:
    return _read(json_lines(lines), file, reading)


def read_json(text: str, file: str, reading: Reading) -> Iterator[Item]:
    value = _decoded(text.rstrip(), Problem(BAD_JSON, file=file))
    return _read(((None, item) for item in _items(value, reading, 0)), file, reading)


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


def _read(
    items: Iterable[tuple[int | None, object]], file: str, reading: Reading
) -> Iterator[Item]:
    stem = PurePath(file).stem
    records = (
        _record(item, f"{stem}-{count}", line) or Problem(BAD_JSON, file=file, line=line)
        for count, (line, item) in enumerate(items, 1)
    )
    return read_records(records, FileReport(file, "json"), reading)


def _items(value: Any, reading: Reading, depth: int) -> list[object]:
    """The records in a whole file's value: a list of them, pandas' layouts, or a wrapper's."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    parts = list(value.values())
    if {"columns", "data"} <= value.keys() and _all(list, parts) and _all(list, value["data"]):
        return [dict(zip(map(str, value["columns"]), row, strict=False)) for row in value["data"]]
    wanted = _WORDS_NAMES | {field_name(reading.text_column or "text")}
    by_column = any(field_name(key) in wanted for key in value)
    if _all(dict, parts) and all(part.keys() == parts[0].keys() for part in parts):
        if by_column or all(map(str.isdecimal, parts[0])):
            return [{name: part[row] for name, part in value.items()} for row in parts[0]]
        if len(parts) > 1 or all(map(str.isdecimal, value)):
            return [{"id": key} | part for key, part in value.items()]
    if (
        by_column
        and _all(list, parts)
        and len({*map(len, parts)}) == 1
        and not _all(dict, parts[0])
    ):
        return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    has_text = any(field_name(k) in wanted and isinstance(v, str) for k, v in value.items())
    if has_text or depth == _DEEPEST or any(_spoken(key, part) for key, part in value.items()):
        return [value]
    inner = [part for part in parts if isinstance(part, list | dict) and _has_japanese(part)]
    lists = [part for part in inner if isinstance(part, list) and _holds_documents(part)]
    if lists:
        return [item for part in lists for item in part]
    wrapped = [items for part in inner if (items := _items(part, reading, depth + 1)) != [part]]
    return wrapped[0] if len(inner) == len(wrapped) == 1 and isinstance(inner[0], dict) else [value]


def _holds_documents(items: list[object]) -> bool:
    """Whether a list is one of records or of texts, and not one of tags."""
    return any(not isinstance(item, str) or is_sentence(item) for item in items)


def _record(item: object, default_id: str, line: int | None) -> Record | None:
    if isinstance(item, str):
        item = {"text": item}
    elif isinstance(item, list):
        item = {"turns": item} if _spoken("turns", item) else dict(enumerate(item, 1))
    if not isinstance(item, dict):
        return None
    values, spoken = {}, {}
    for path, value in _fields(item, ""):
        if turns := _spoken(path, value):
            spoken[path], values[path] = turns, "\n".join(words for _, words in turns)
        elif isinstance(value, list) and _all(str, value):
            values[path] = "\n".join(value)
        elif isinstance(value, list | dict):
            values[path] = json.dumps(value)  # escaped, so that it is never taken for the text
        elif value is not None:
            values[path] = str(value)
    return Record(default_id, line, values, spoken)


def _fields(record: dict[Any, Any], above: str) -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict) and above.count(".") < _DEEPEST:
            yield from _fields(value, f"{above}{key}.")
        else:
            yield f"{above}{key}", value


def _spoken(name: str, value: Any) -> Spoken:
    """Each turn's speaker and words, if the value is a list of one dialogue's turns."""
    if not isinstance(value, list):
        return []
    is_named = field_name(name) in _TURNS_NAMES
    if is_named and _all(list, value) and all(len(p) == 2 and _all(str, p) for p in value):
        return [(speaker, words) for speaker, words in value]
    if not _all(dict, value):
        return []
    keys = {field_name(key): key for turn in value for key in turn}
    if any(len({str(turn.get(keys[n])) for turn in value}) > 1 for n in DIALOGUE_NAMES & {*keys}):
        return []  # the turns of several dialogues
    speakers = [n for n in keys if n in SPEAKER_NAMES or n.endswith(" speaker")]
    people = speakers or [n for n in keys if n in PERSON_NAMES]
    texts = [n for n in keys if n in _WORDS_NAMES or n == "value"]
    texts = texts or [n for n in keys if is_prose(_strings(value, keys[n]))]
    if not (people and texts):
        return []
    names = [name or "？" for name in _strings(value, keys[people[0]])]
    is_dialogue = is_named or take_turns(names)
    return list(zip(names, _strings(value, keys[texts[0]]), strict=True)) if is_dialogue else []


def _strings(records: list[dict[str, Any]], key: str) -> list[str]:
    return ["" if record.get(key) is None else str(record[key]) for record in records]


def _all(kind: type, items: Sequence[object]) -> bool:
    """Whether there are items, and all are of this type."""
    return bool(items) and all(isinstance(item, kind) for item in items)


def _has_japanese(value: object) -> bool:
    return _KANA.search(json.dumps(value, ensure_ascii=False)) is not None
