"""The documents of one file, by the reader that its name or its first lines call for."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import PurePath
from typing import IO

from nlp.formats import limits
from nlp.formats.files.encoding import read_lines
from nlp.formats.html import main_text
from nlp.formats.jsonl import read_json, read_jsonl
from nlp.formats.knp import reader
from nlp.formats.knp.lines import END, HEADER, MORPHEME, PHRASE
from nlp.formats.knp.splitting import split_knp
from nlp.formats.plain import read_plain
from nlp.formats.records import Assumed, Found
from nlp.formats.tables import workbooks
from nlp.formats.tables.columns import header_test, read_rows
from nlp.formats.tables.rows import read_separated, read_sheets
from nlp.problems import InputError, Problem, gettext_noop

NOT_TEXT = gettext_noop(
    "This kind of file cannot be read. Save it as text (UTF-8), JSON Lines, CSV, "
    "an Excel workbook or a web page."
)
LARGE_WHOLE = gettext_noop(
    "A web page or JSON file may hold %(limit)s characters. Save the text alone, or as JSON Lines."
)

_TABLES = (".csv", ".tsv", *workbooks.SUFFIXES)
_JSON = (".jsonl", ".ndjson", ".json")
_PAGES = (".html", ".htm", ".xhtml")
_KNP = (".knp", ".kwja")
SUFFIXES = (*_TABLES, *_JSON, *_PAGES, *_KNP, ".txt", ".text", ".tab", ".org", ".md", "")

_SAMPLE_LINES = 20
_BINARY = re.compile(r"%PDF-|\{\\rtf|(?:[^\0]*+\0){8}")
_OBJECT_LINE = re.compile(r'\{\s*"')
_WHOLE_JSON = re.compile(r'\[\s*(?:\{|\]?$)|\{[ \t]*\n\s*"')
_PAGE = re.compile(r"(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)", re.IGNORECASE)
_TREE = re.compile("─[┐┤]")


def read_documents(
    stream: IO[bytes], file: str, *, unit: str | None, text_column: str | None
) -> Iterator[Found | Assumed | Problem]:
    """Raises InputError when the file can be read no further."""
    suffix = PurePath(file).suffix.lower()
    is_header = header_test(text_column)
    if suffix in _TABLES:
        return read_rows(read_sheets(stream, file, is_header), file, text_column)
    lines = read_lines(stream, file)
    sample = limits.sample(lines, _SAMPLE_LINES, len)
    lines = chain(sample, lines)
    top = "".join(line[:1000] for line in sample).lstrip()
    if _BINARY.match(top):
        raise InputError(Problem(NOT_TEXT, file=file))
    if suffix in _KNP or any(map(HEADER.match, sample)) or MORPHEME.match(top):
        is_analysed = any(PHRASE.match(line.rstrip()) or line.rstrip() == END for line in sample)
        if suffix in _KNP or is_analysed or _TREE.search(top) or not HEADER.search(top):
            return _read_analysed(lines, file)
        return _read_sentences(lines, file)
    if suffix in _PAGES or _PAGE.match(top):
        return iter([Found(PurePath(file).stem, main_text(_whole(lines, file)), file, None)])
    if _WHOLE_JSON.match(top):
        return read_json(_whole(lines, file), file, text_column)
    if suffix in _JSON or _OBJECT_LINE.match(top):
        return read_jsonl(lines, file, text_column)
    # Excel saves tab-separated text as .txt.
    if not unit and any("\t" in line and is_header(line.split("\t")) for line in sample):
        return read_rows([read_separated(lines, file, is_header)], file, text_column)
    return read_plain(lines, file, unit)


def _whole(lines: Iterator[str], file: str) -> str:
    kept, size = [], 0
    for line in lines:
        size += len(line)
        if size > limits.WHOLE_FILE_CHARACTERS:
            raise InputError(Problem(LARGE_WHOLE, {"limit": limits.WHOLE_FILE_CHARACTERS}, file))
        kept.append(line)
    return "".join(kept)


def _read_analysed(lines: Iterator[str], file: str) -> Iterator[Found | Problem]:
    for count, part in enumerate(split_knp(lines, file)):
        if isinstance(part, Problem):
            yield part
        elif not isinstance(document := reader.parse_knp(part), Problem):
            yield Found(document.id, document.text, file, part.line, document)
        elif document.template == reader.NOT_TAB and not count and _is_other_output(part.knp):
            raise InputError(document)
        else:
            yield document


def _is_other_output(text: str) -> bool:
    return bool(_TREE.search(text) or MORPHEME.match(text))


def _read_sentences(lines: Iterator[str], file: str) -> Iterator[Found | Problem]:
    """KNP's input, as in KWDLC's org/ folder: each sentence under its `# S-ID:` line."""
    for part in split_knp(lines, file):
        if isinstance(part, Problem):
            yield part
        else:
            sentences = (line for line in part.knp.split("\n") if not HEADER.match(line))
            yield Found(part.id, "\n".join(sentences).strip("\n"), file, part.line)
