"""Leave out the documents that nobody should be paid to read, and keep ids apart."""

import hashlib
import re
import sqlite3
from collections.abc import Iterable

from nlp.formats import limits
from nlp.formats.files.encoding import BROKEN_CHARACTERS, is_broken
from nlp.formats.records import Found
from nlp.problems import Problem, gettext_noop, storable

EMPTY = gettext_noop("The document is empty, so it was skipped.")
NOT_JAPANESE = gettext_noop(
    "The document is not Japanese, so it was skipped. If it is, save the file again as UTF-8."
)
DUPLICATE = gettext_noop("The document repeats an earlier one, so it was skipped.")

_KANA = re.compile("[ぁ-ゖァ-ヺ]+")
_NO_LANGUAGE = re.compile(r"https?://[!-~]+|<[ -;=?-~]{1,500}>|[\W\d_]+")
_LETTERS_PER_KANA = 12  # Japanese is about half kana; English or Chinese may quote a little


class Screen:
    """Admits documents one by one. Those seen are kept in a temporary database, not in memory."""

    def __init__(self, taken_ids: Iterable[str]) -> None:
        self._seen = sqlite3.connect("", check_same_thread=False)
        self._seen.executescript(
            "CREATE TABLE texts (digest PRIMARY KEY) WITHOUT ROWID;"
            "CREATE TABLE ids (id PRIMARY KEY, uses) WITHOUT ROWID;"
        )
        self._seen.executemany("INSERT INTO ids VALUES (?, 1)", ([name] for name in taken_ids))

    def close(self) -> None:
        self._seen.close()

    def admit(self, found: Found) -> Found | Problem:
        """The document, under an id that no other has, or why it is left out."""
        if len(found.text) > limits.DOCUMENT_CHARACTERS:
            return limits.long_document(found.file, found.line)
        if fault := self._fault(found):
            return Problem(fault, file=found.file, line=found.line)
        name = self._distinct(storable(found.id[: limits.ID_CHARACTERS]))
        return found._replace(
            id=name,
            text=storable(found.text),
            turns=tuple(turn._replace(speaker=storable(turn.speaker)) for turn in found.turns),
            metadata={storable(key): storable(cell) for key, cell in found.metadata.items()},
        )

    def _fault(self, found: Found) -> str | None:
        text = found.text.strip()
        if not text:
            return EMPTY
        if is_broken(text) or is_broken(found.id):
            return BROKEN_CHARACTERS
        if not found.analysed and not _is_japanese(text):
            return NOT_JAPANESE
        digest = hashlib.blake2b(text.encode(), digest_size=16).digest()
        is_new = self._seen.execute("INSERT OR IGNORE INTO texts VALUES (?)", [digest]).rowcount
        return None if is_new else DUPLICATE

    def _distinct(self, name: str) -> str:
        while (uses := self._use(name)) > 1:
            name = f"{name}_{uses}"
        return name

    def _use(self, name: str) -> int:
        count = "INSERT INTO ids VALUES (?, 1) ON CONFLICT (id) DO UPDATE SET uses = uses + 1"
        self._seen.execute(count, [name])
        return int(self._seen.execute("SELECT uses FROM ids WHERE id = ?", [name]).fetchone()[0])


def _is_japanese(text: str) -> bool:
    allowed = _LETTERS_PER_KANA * sum(map(len, _KANA.findall(text)))
    return allowed > 0 and (len(text) <= allowed or len(_NO_LANGUAGE.sub("", text)) <= allowed)
