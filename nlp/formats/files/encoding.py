"""Bytes to text."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import IO

from charset_normalizer import from_bytes

from nlp.formats import limits
from nlp.problems import InputError, Problem, gettext_noop

BROKEN_CHARACTERS = gettext_noop(
    "The text has broken characters. Correct them, or save the file again as UTF-8."
)
LONG_LINE = gettext_noop(
    "This line is longer than %(limit)s characters, so the file was read no further. "
    "Put each document on a line of its own."
)
MANY_LINES = gettext_noop(
    "The file has more than %(limit)s lines, and was read no further. Divide it into smaller files."
)

# Strictest first: much UTF-8 and EUC-JP is also valid cp932, and seldom the other way round.
_ENCODINGS = ["utf_8", "euc_jp", "cp932"]
_CHUNK = 256 * 1024
_INSIDE_CHARACTERS = bytes(range(0x30, 0x100))  # a sample must not end in the middle of one
_SURROGATE = re.compile("[\ud800-\udfff]")


def detect_encoding(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf_16"
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=10)
    return min((match.encoding for match in matches), key=_ENCODINGS.index, default="utf_8")


def is_broken(text: str) -> bool:
    """Whether the text holds bytes that `read_lines` could not decode."""
    return _SURROGATE.search(text) is not None


def read_lines(stream: IO[bytes], file: str) -> Iterator[str]:
    """A file's lines, each ending in "\\n" whatever it ended in, except perhaps the last.

    Bytes that do not decode stay in their line for `is_broken` to find, so that they cost one
    document and not the file.
    """
    chunk = stream.read(_CHUNK)
    encoding = detect_encoding(chunk.rstrip(_INSIDE_CHARACTERS) if len(chunk) == _CHUNK else chunk)
    characters = codecs.getincrementaldecoder(encoding)("surrogateescape")
    decoder = io.IncrementalNewlineDecoder(characters, translate=True)
    pending, count = "", 0
    while True:
        try:
            *lines, pending = (pending + decoder.decode(chunk, final=not chunk)).split("\n")
        except UnicodeDecodeError:
            raise InputError(Problem(BROKEN_CHARACTERS, file=file, line=count + 1)) from None
        if count + len(lines) > limits.FILE_LINES:
            raise InputError(Problem(MANY_LINES, {"limit": limits.FILE_LINES}, file, count + 1))
        for line in lines:
            count += 1
            yield _checked(line, file, count) + "\n"
        last = _checked(pending, file, count + 1)
        if not chunk:
            if last:
                yield last
            return
        chunk = stream.read(_CHUNK)


def _checked(line: str, file: str, number: int) -> str:
    if len(line) > limits.LINE_CHARACTERS:
        raise InputError(Problem(LONG_LINE, {"limit": limits.LINE_CHARACTERS}, file, number))
    return line.removeprefix("\ufeff")  # on any line, since people join files with cat
