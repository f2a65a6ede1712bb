"""Choose which columns of a table, or fields of JSON records, hold the text, ids and speakers."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from itertools import chain, groupby
from typing import NamedTuple

from nlp.formats.dialogue import find_turns, take_turns
from nlp.formats.records import FileReport, Note, Reading
from nlp.formats.tables.cells import (
    ID_NAMES,
    TEXT_NAMES,
    has_kana,
    is_prose,
    is_sentence,
    is_utterance,
)
from nlp.formats.tables.rows import column_name
from nlp.problems import InputError, Problem, gettext_noop

AMBIGUOUS_COLUMN = gettext_noop(
    "More than one column could be the text: %(columns)s. Name the text column."
)
NO_TEXT_COLUMN = gettext_noop(
    "No column seems to hold Japanese text. The columns are: %(columns)s. Name the text column."
)
UNKNOWN_COLUMN = gettext_noop("There is no column “%(column)s”. Name one of these: %(columns)s.")
LACKS_COLUMN = gettext_noop(
    "This file has no column “%(column)s”, so it was read as if that had not been named."
)
NO_SPEAKERS = gettext_noop(
    "No column seems to hold the speakers, so each row was read as a document. Name that column."
)

UTTERANCE_NAMES = {
    *("utterance", "message", "utt", "発話", "発言", "発話内容", "発言内容"),
    *("セリフ", "せりふ", "台詞", "メッセージ"),
}
SPEAKER_NAMES = {
    *("speaker", "speaker id", "speaker name", "interlocutor", "interlocutor id"),
    *("話者", "話者名", "話者id", "話し手", "発話者", "発言者"),
}
# A survey has these too, so they take more than their name to mean a speaker.
PERSON_NAMES = {
    *("name", "user", "author", "role", "from", "sender", "who", "character"),
    *("user name", "username", "sender name", "author name"),
    *("名前", "氏名", "送信者", "役", "人物", "登場人物"),
}
DIALOGUE_NAMES = {
    f"{dialogue}{ending}"
    for dialogue in ("dialogue", "dialog", "conversation", "conv", "session", "対話", "会話")
    for ending in ("", "id", " id", " no", "番号")
}

_TITLE_NAMES = {"title", "タイトル", "題名", "件名"}

_CAMEL_HUMP = re.compile("(?<=[a-z])(?=[A-Z])")
_NUMBERING = re.compile(r"(?:id|no|番号)\Z")

Spoken = Sequence[tuple[str, str]]  # each turn's speaker and words


class Record(NamedTuple):
    """A row of a table, or a JSON object whose nested fields are named like `data.text`."""

    default_id: str
    line: int | None
    values: Mapping[str, str]
    spoken: Mapping[str, Spoken] = {}  # the fields that are lists of turns


class Columns(NamedTuple):
    """The labels of the columns that documents are made of."""

    text: str
    id: str | None
    title: str | None
    kept: list[str]
    speaker: str | None  # only if the rows are turns
    dialogue: str | None


class Choice(NamedTuple):
    """A file's columns, with the report and the notes that tell the user of them."""

    columns: Columns
    report: FileReport
    notes: list[Note]


def choose_columns(report: FileReport, sample: list[Record], reading: Reading) -> Choice:
    """Choose among the report's columns. Raises InputError if the text's cannot be told."""
    chooser = _Chooser(report, sample, reading)
    columns = chooser.choose()
    report = report._replace(
        text_column=columns.text,
        speaker_column=columns.speaker or "",
        other_prose=[c for c in chooser.prose if c not in (columns.text, columns.title)],
    )
    return Choice(columns, report, chooser.notes)


@lru_cache(1024)
def field_name(label: str) -> str:
    """The plain name of a column, or of the innermost field of a path."""
    return column_name(_CAMEL_HUMP.sub(" ", label.rpartition(".")[2]))


class _Chooser:
    """Finds each column of a file by the user's name for it, or else by its header or its cells."""

    def __init__(self, report: FileReport, sample: list[Record], reading: Reading) -> None:
        self.report, self._sample, self._reading = report, sample, reading
        self.prose = [label for label in report.columns if is_prose(self._cells(label))]
        self.notes: list[Note] = []

    def choose(self) -> Columns:
        reading = self._reading
        text = self._given(reading.text_column) or self._text()
        title = self._given(reading.title_column)
        kept = list(filter(None, map(self._given, reading.keep_columns)))
        ids = self._id(text)
        dialogue = self._given(reading.dialogue_column) or self._named(DIALOGUE_NAMES, text)
        if not dialogue and ids and self._repeats(ids):
            dialogue = ids
        if not ids and dialogue and not self._repeats(dialogue):
            ids = dialogue  # each record is a whole dialogue
        speaker = self._speaker(text, dialogue)
        if speaker and not dialogue:
            dialogue = self._grouping(speaker)
        return Columns(text, ids, title, kept, speaker, dialogue)

    def _grouping(self, speaker: str) -> str | None:
        """A column such as `talk_id`, each of whose values has one run of several speakers."""
        for label in self.report.columns:
            if _NUMBERING.search(field_name(label)):
                cells = self._cells(label)
                pairs = set(zip(cells, self._cells(speaker), strict=True))
                if 1 < len(list(groupby(cells))) == len(set(cells)) <= len(pairs) / 1.5:
                    return label
        return None

    def _id(self, text: str) -> str | None:
        """The column of the ids. `user.id` is none, unless the text is `user.text`."""
        ids = self._named({"id"}) or self._named(ID_NAMES)
        return ids if ids and text.startswith(ids.rpartition(".")[0]) else None

    def _repeats(self, label: str) -> bool:
        return len(set(self._cells(label))) < len(self._sample)

    def _given(self, name: str | None) -> str | None:
        """The column that the user means. In a table, a number is a column's position."""
        if not name:
            return None
        labels, wanted = self.report.columns, column_name(name)
        positions = {str(number): label for number, label in enumerate(labels, 1)}
        if self.report.kind == "table" and wanted in positions:
            return positions[wanted]
        exact = (label for label in labels if column_name(label) == wanted)
        # `text` names the field `data.text`, and `data.text` the `text` of a list named `data`.
        inner = (label for label in labels if field_name(label) == field_name(name))
        if found := next(chain(exact, inner if self.report.kind == "json" else ()), None):
            return found
        if not self._reading.is_shared:
            raise self._refusal(UNKNOWN_COLUMN, labels, name)
        self.notes.append(Note(LACKS_COLUMN, {"column": name}, self.report.file))
        return None

    def _named(self, names: Collection[str], but: str = "") -> str | None:
        """The shallowest column that has one of these names, and holds no prose."""
        columns = (label for label in self.report.columns if label not in (but, *self.prose))
        found = (label for label in columns if field_name(label) in names)
        return min(found, key=lambda label: label.count("."), default=None)

    def _text(self) -> str:
        """The first kind of candidate that the file has decides; two of that kind are refused."""
        labels = self.report.columns
        # A column named `content` may hold only a kind, such as "news".
        worded = [c for c in labels if not self.prose or any(map(has_kana, self._cells(c)))]
        with_sentences = [c for c in self.prose if any(map(is_sentence, self._cells(c)))]
        for candidates in (
            *(
                [label for label in worded if field_name(label) in names]
                for names in ({"text"}, TEXT_NAMES, UTTERANCE_NAMES)
            ),
            [label for label in labels if any(label in record.spoken for record in self._sample)],
            with_sentences,
            self.prose,
            [label for label in labels if any(map(is_utterance, self._cells(label)))],
        ):
            # JSON records may differ in their fields: only those of one record compete.
            rivals = ([c for c in candidates if c in record.values] for record in self._sample)
            if candidates := next(filter(None, rivals), []):
                return self._only(candidates)
        raise self._refusal(NO_TEXT_COLUMN, labels)

    def _only(self, candidates: list[str]) -> str:
        candidates = [label for label in candidates if label in self.prose] or candidates
        if self.report.kind == "json":
            depth = min(label.count(".") for label in candidates)
            candidates = [label for label in candidates if label.count(".") == depth]
        if len(candidates) > 1:
            raise self._refusal(AMBIGUOUS_COLUMN, candidates)
        return candidates[0]

    def _speaker(self, text: str, dialogue: str | None) -> str | None:
        """The column of the speakers, if the rows are the turns of dialogues."""
        if self._reading.dialogue is False or any(text in r.spoken for r in self._sample):
            return None
        if given := self._given(self._reading.speaker_column):
            return given
        label = self._named(SPEAKER_NAMES, text) or self._named(PERSON_NAMES, text)
        if self._reading.dialogue and not label and not find_turns(self._cells(text)[0], True):
            self.notes.append(Note(NO_SPEAKERS, file=self.report.file))
        if label is None or self._reading.dialogue:
            return label
        speakers = list(filter(None, map(str.strip, self._cells(label))))
        if field_name(label) in SPEAKER_NAMES:
            is_grouped = (dialogue or self._grouping(label)) and len({*speakers}) > 1
            return label if is_grouped or take_turns(speakers) else None
        is_chat = dialogue or field_name(text) in UTTERANCE_NAMES or self._named({"ts"})  # Slack's
        # Two people's posts or works have titles, or stand in long runs.
        is_pair = len({*speakers}) == 2 and 2 * len(list(groupby(speakers))) > len(speakers)
        is_pair = is_pair and not any(field_name(c) in _TITLE_NAMES for c in self.report.columns)
        return label if (is_chat or is_pair) and take_turns(speakers) else None

    def _cells(self, label: str) -> list[str]:
        return [record.values.get(label, "") for record in self._sample]

    def _refusal(self, template: str, labels: Sequence[str], column: str = "") -> InputError:
        values = {"columns": listed(labels), "column": column}
        line = self.report.header_row or self._sample[0].line
        return InputError(Problem(template, values, self.report.file, line))


def listed(labels: Sequence[str]) -> str:
    """The first labels, for a message."""
    return ", ".join(label[:30] for label in labels[:20])
