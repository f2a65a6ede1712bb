"""Read the documents of one file, with the reader that its name or its first lines call for."""

import re
from collections.abc import Callable, Collection, Iterator
from itertools import chain
from pathlib import PurePath
from typing import IO

from nlp.formats import limits, structured
from nlp.formats.dialogue import find_turns, title_end
from nlp.formats.files.encoding import mend, read_text
from nlp.formats.html import read_page
from nlp.formats.jsonl import is_one_value, read_json, read_jsonl
from nlp.formats.knp.documents import is_knp, read_knp_documents
from nlp.formats.plain import read_plain
from nlp.formats.records import FileReport, Found, Item, Reading
from nlp.formats.tables import workbooks
from nlp.formats.tables.documents import is_table, read_separated_documents, read_workbook
from nlp.problems import InputError, Problem, gettext_noop

NOT_TEXT = gettext_noop(
    "This kind of file cannot be read. Save it as text (UTF-8), JSON Lines, CSV, "
    "an Excel workbook or a web page."
)
LARGE_WHOLE = gettext_noop(
    "A web page or JSON file may hold %(limit)s characters. Save the text alone, or as JSON Lines."
)

_TABLES = (".csv", ".tsv")
_JSON = (".jsonl", ".ndjson", ".json")
_PAGES = (".html", ".htm", ".xhtml")
_KNP = (".knp", ".kwja")
_PLAIN = (".txt", ".text", ".tab", ".org", ".md", "")
SUFFIXES = (*_TABLES, *workbooks.SUFFIXES, *_JSON, *_PAGES, *_KNP, *_PLAIN)

_SAMPLE_LINES = 20
_BINARY = re.compile(r"%PDF-|\{\\rtf|(?:[^\0]*+\0){8}")
_JSON_START = re.compile(r'\{\s*"|\[\s*(?:[{"]|\]?$)')
_PAGE = re.compile(r"(?:<\?xml[^>]*>\s*|<!--[^>]*>\s*)*<(?:!doctype html|html)", re.IGNORECASE)


def read_documents(
    stream: IO[bytes], file: str, reading_of: Callable[[str], Reading]
) -> Iterator[Item]:
    """How a file is read, its documents, and a problem for each part of it that is left out.

    `reading_of` gives the user's wishes for a file or a sheet. Raises InputError when the file can
    be read no further.
    """
    if file.lower().endswith(workbooks.SUFFIXES):
        encoding, items = "", read_workbook(stream, file, reading_of)
    else:
        encoding, lines = read_text(stream, file)
        items = _read_lines(lines, file, reading_of(file))
    speakers: set[str] = set()
    reading = reading_of(file)
    for item in items:
        if isinstance(item, FileReport):
            reading = reading_of(item.file)
            item = item._replace(encoding=encoding)
        elif isinstance(item, Found) and not item.analysed:
            item = with_turns(item, reading.dialogue, speakers)
            speakers.update(turn.speaker for turn in item.turns)
        yield item


def with_turns(found: Found, dialogue: bool | None, known: Collection[str] = ()) -> Found:
    """The document with its turns, if its lines are a dialogue's. See `find_turns`."""
    if found.turns or not (turns := find_turns(found.text, dialogue, known)):
        return found
    return found._replace(turns=turns, title_end=title_end(found.text, turns))


def _read_lines(lines: Iterator[str], file: str, reading: Reading) -> Iterator[Item]:
    suffix = PurePath(file).suffix.lower()
    sample = limits.sample(lines, _SAMPLE_LINES, len)
    lines = chain(sample, lines)
    top = "".join(line[:1000] for line in sample).lstrip()
    if not top:
        return read_plain(lines, file, reading)
    if _BINARY.match(top):
        raise InputError(Problem(NOT_TEXT, file=file))
    if suffix in _TABLES:
        return read_separated_documents(lines, file, reading)
    if suffix in _KNP or is_knp(sample):
        return read_knp_documents(sample, lines, file, reading, is_named_knp=suffix in _KNP)
    if suffix in _PAGES or _PAGE.match(top):
        html, notes = mend(_whole(lines, file), file)
        return chain(read_page(html, file), notes)
    if suffix in _JSON or _JSON_START.match(top):
        if is_one_value(sample):
            return read_json(_whole(lines, file), file, reading)
        return read_jsonl(lines, file, reading)
    if kind := structured.signed_kind(suffix, top):
        raise InputError(Problem(kind, file=file))
    if not reading.unit:  # naming one says that it is plain text
        is_timed = structured.is_timed(sample)
        if is_table(sample, file, reading, needs_header=is_timed):
            return read_separated_documents(lines, file, reading)
        if is_timed:
            raise InputError(Problem(structured.CHAT_EXPORT, file=file))
    return read_plain(lines, file, reading)


def _whole(lines: Iterator[str], file: str) -> str:
    """All of a file that has to be parsed at once."""
    kept, size = [], 0
    for line in lines:
        size += len(line)
        if size > limits.WHOLE_FILE_CHARACTERS:
            raise InputError(Problem(LARGE_WHOLE, {"limit": limits.WHOLE_FILE_CHARACTERS}, file))
        kept.append(line)
    return "".join(kept)
