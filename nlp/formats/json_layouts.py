"""Find the records in a JSON value, and the turns of a dialogue, as various tools lay them out."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from nlp.formats.columns import (
    DIALOGUE_NAMES,
    PERSON_NAMES,
    SPEAKER_NAMES,
    UTTERANCE_NAMES,
    Spoken,
    field_name,
)
from nlp.formats.dialogue import UNKNOWN_SPEAKER, take_turns
from nlp.formats.tables.cells import TEXT_NAMES, has_kana, is_prose, is_sentence, pattern

DEEPEST = 8  # fields that are nested deeper are not looked into

_WORDS_NAMES = TEXT_NAMES | UTTERANCE_NAMES
_TURNS_NAMES = DIALOGUE_NAMES | {"turns", "utterances", "messages", "conversations", "発話"}


class Beside(NamedTuple):
    """A field with a sentence in it, which a wrapper has beside its records."""

    name: str


def records_in(value: Any, text_column: str | None, depth: int = 0) -> list[object]:
    """The records of a whole file's value, and a `Beside` for what else has prose."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    text_names = _WORDS_NAMES | {field_name(text_column or "text")}
    if rows := _rows_of_frame(value, text_names):
        return rows
    if depth == DEEPEST or _is_record(value, text_names):
        return [value]
    held = {name: _held_by(part, text_column, depth) for name, part in value.items()}
    if not any(held.values()):
        return [value]
    beside = [Beside(name) for name, part in value.items() if not held[name] and has_sentence(part)]
    return [record for records in held.values() for record in records] + beside


def turns_in(name: str, value: Any) -> Spoken:
    """Each turn's speaker and words, if the field is a list of one dialogue's turns."""
    if not isinstance(value, list):
        return []
    is_named = field_name(name) in _TURNS_NAMES
    if is_named and all_are(list, value) and all(len(p) == 2 and all_are(str, p) for p in value):
        return [(speaker, words) for speaker, words in value]
    if not all_are(dict, value):
        return []
    keys = {field_name(key): key for turn in value for key in turn}
    if any(len({*_field(value, keys[name])}) > 1 for name in DIALOGUE_NAMES & keys.keys()):
        return []  # the turns of several dialogues
    who = [key for name, key in keys.items() if name in SPEAKER_NAMES or name.endswith(" speaker")]
    who = who or [key for name, key in keys.items() if name in PERSON_NAMES]
    if not who:
        return []
    what = [key for name, key in keys.items() if name in _WORDS_NAMES or name == "value"]
    what = what or [key for key in value[0] if is_prose(_field(value, key))]
    # A parallel corpus names its speakers in both languages.
    naming = min(who, key=lambda key: "".join(_field(value, key)).isascii())
    speakers = [_speaker(turn.get(naming)) for turn in value]
    if what and (is_named or take_turns(speakers)):
        return list(zip(speakers, _field(value, what[0]), strict=True))
    return []


def has_sentence(value: Any) -> bool:
    """Whether there is a sentence in a value, at any depth."""
    return any(map(is_sentence, _strings_in(value)))


def all_are(kind: type, items: Sequence[object]) -> bool:
    """Whether there are items, and all are of this type."""
    return bool(items) and all(isinstance(item, kind) for item in items)


def _rows_of_frame(value: dict[str, Any], text_names: Collection[str]) -> list[object]:
    """The rows of a table that is stored by columns or by ids, as pandas does; or none."""
    parts = list(value.values())
    names_text = any(field_name(name) in text_names for name in value)
    if all_are(list, parts):
        if {"columns", "data"} <= value.keys() and all_are(list, value["data"]):
            names = list(map(str, value["columns"]))
            return [dict(zip(names, row, strict=False)) for row in value["data"]]
        if names_text and len({*map(len, parts)}) == 1 and not all_are(dict, parts[0]):
            return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    elif all_are(dict, parts):
        has_same_rows = all(part.keys() == parts[0].keys() for part in parts)
        if has_same_rows and (names_text or all(map(str.isdecimal, parts[0]))):
            return [
                ({} if row.isdecimal() else {"id": row})
                | {c: part[row] for c, part in value.items()}
                for row in parts[0]
            ]
        all_have_text = all(_is_record(part, text_names) for part in parts)
        if len(parts) > 1 and (has_same_rows or all_have_text):
            return [{"id": name} | part for name, part in value.items()]
    elif all_are(str, parts) and len(parts) > 1 and all(map(pattern, value)):
        return [{"id": name, "text": text} for name, text in value.items()]
    return []


def _is_record(value: dict[str, Any], text_names: Collection[str]) -> bool:
    """Whether an object has a text or turns of its own, and so is no wrapper."""
    for name, part in value.items():
        is_text = all_are(str, part if isinstance(part, list) else [part])
        is_lines = isinstance(part, list) and field_name(name) in _TURNS_NAMES - {"messages"}
        if (is_text and (is_lines or field_name(name) in text_names)) or turns_in(name, part):
            return True
    return False


def _held_by(part: Any, text_column: str | None, depth: int) -> list[object]:
    """The records in one field of what may be a wrapper. A list of tags has none."""
    if isinstance(part, dict):
        inner = records_in(part, text_column, depth + 1)
        return [] if inner == [part] else inner
    if not isinstance(part, list):
        return []
    shows_text = is_sentence if all_are(str, part) else has_kana
    return part if any(map(shows_text, _strings_in(part))) else []


def _strings_in(value: Any) -> Iterator[str]:
    waiting = [value]
    while waiting:
        item = waiting.pop()
        if isinstance(item, str):
            yield item
        elif isinstance(item, list | dict):
            waiting += item.values() if isinstance(item, dict) else item


def _speaker(value: Any) -> str:
    """A turn's speaker, who may be an object with a name, as in Discord's exports."""
    if isinstance(value, dict):
        value = next(filter(None, map(value.get, ("nickname", "name", "username", "id"))), None)
    return UNKNOWN_SPEAKER if value in (None, "") else str(value)


def _field(records: list[dict[str, Any]], key: str) -> list[str]:
    return ["" if record.get(key) is None else str(record[key]) for record in records]
