"""Divide a KNP file into its documents, by their sentence ids."""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePath
from typing import NamedTuple

from nlp.formats import limits
from nlp.formats.knp.lines import HEADER, is_remark
from nlp.problems import Problem

# The Kyoto University and NTT Blog Corpus follows an article's id with three numbers.
_BLOG_ARTICLE = re.compile(r"KN\d+_[A-Za-z]+_\d+(?=-)")


class KnpLines(NamedTuple):
    """The lines of one document, not yet parsed."""

    id: str
    knp: str
    file: str
    line: int


def split_knp(
    lines: Iterable[str], file: str, *, whole_file: bool = False
) -> Iterator[KnpLines | Problem]:
    """The lines of each document. With `whole_file`, only a repeated sentence id starts another."""
    kept: list[str] = []
    sids: set[str] = set()
    document_id, previous, first_line, size, unnamed = "", "", 1, 0, 0

    def finished() -> KnpLines | Problem:
        if size > limits.KNP_DOCUMENT_CHARACTERS:
            return limits.long_document(file, first_line)
        stem = PurePath(file).stem
        name = document_id or (stem if unnamed <= 1 else f"{stem}-{unnamed}")
        return KnpLines(name, "\n".join(kept).rstrip("\n") + "\n", file, first_line)

    for number, line in enumerate(lines, 1):
        line = line.rstrip("\r\n")
        if header := HEADER.match(line):
            sid, named = header[1], "" if whole_file else _document_id(header[1], line)
            restarts = not (named or whole_file) and _number(sid) <= _number(previous) > -1
            if not sids or named != document_id or sid in sids or restarts:
                if not all(map(is_remark, kept)):
                    yield finished()
                kept, sids, document_id, first_line, size = [], set(), named, number, 0
                unnamed += not named
            previous = sid
            if size <= limits.KNP_DOCUMENT_CHARACTERS:
                sids.add(sid)
        size += len(line) + 50  # a line's own weight, so that empty lines count too
        if size <= limits.KNP_DOCUMENT_CHARACTERS:
            kept.append(line)
    if not all(map(is_remark, kept)):
        yield finished()


def _document_id(sid: str, header: str) -> str:
    if article := _BLOG_ARTICLE.match(sid):
        return article[0]
    # The corpora number the parts of a sentence that had brackets: document-sentence-part.
    is_part = sid.count("-") > 1 and (" 括弧削除" in header or " 括弧始:" in header)
    return sid.rsplit("-", 2 if is_part else 1)[0] if "-" in sid else ""


def _number(sid: str) -> int:
    return int(sid) if sid.isdecimal() and len(sid) < 19 else -1
