"""Turn a file's bytes into lines of text, with the detector and the decoders of web browsers."""

import codecs
import io
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from typing import IO, NamedTuple

from turbohtml.detect import Detection, detect

from nlp.formats import limits
from nlp.formats.records import Note
from nlp.problems import InputError, Problem, gettext_noop, storable

BROKEN_CHARACTERS = gettext_noop(
    "The text has broken characters. Correct them, or save the file again as UTF-8."
)
MENDED = gettext_noop(
    "The file has broken characters, the first on this line. They are shown as �. "
    "To mend them, save the file again as UTF-8."
)
LONG_LINE = gettext_noop(
    "This line is longer than %(limit)s characters, so the file was read no further. "
    "Put each document on a line of its own."
)
MANY_LINES = gettext_noop(
    "The file has more than %(limit)s lines, and was read no further. Divide it into smaller files."
)

_JAPANESE = Detection(
    tld="jp", threshold=0.01, allowed=frozenset({"UTF-8", "Shift_JIS", "EUC-JP", "ISO-2022-JP"})
)
_CHUNK = 256 * 1024
_STRETCH = re.compile(rb"\x1b\$[^\r\n]*|[\x80-\xff][^\r\n<\"]*")  # of bytes that are not ASCII
_STRETCHES = 100
_UNDECODED = "\udcff"
_SURROGATE = re.compile("[\ud800-\udfff]")


class Text(NamedTuple):
    encoding: str
    lines: Iterator[str]


def detect_encoding(data: bytes) -> str:
    """The encoding that most of the data is in.

    The detector rules an encoding out at its first bad byte, and believes a stale `<meta>`. So it
    is shown the stretches of text one by one.
    """
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "UTF-16"
    lengths = Counter({"UTF-8": 0})
    for stretch in islice(_STRETCH.finditer(data), _STRETCHES):
        if encoding := detect(stretch[0] + b"\n", _JAPANESE).encoding:
            lengths[encoding] += len(stretch[0])
    return max(lengths, key=lengths.__getitem__)


def readable(name: bytes) -> str:
    """A file's name as text."""
    return name.decode("ascii" if name.isascii() else f"whatwg-{detect_encoding(name)}")


def is_broken(text: str) -> bool:
    """Whether the text holds bytes that could not be decoded."""
    return _SURROGATE.search(text) is not None


def mend(text: str, file: str) -> tuple[str, list[Note]]:
    """A whole file's text with U+FFFD for its undecoded bytes, and a note if it had any.

    This is for a file that is one document, which one bad byte would otherwise cost.
    """
    if not (broken := _SURROGATE.search(text)):
        return text, []
    return storable(text), [Note(MENDED, file=file, line=text.count("\n", 0, broken.start()) + 1)]


def read_text(stream: IO[bytes], file: str) -> Text:
    """A file's encoding and lines. Each ends in "\\n" whatever it ended in, but perhaps the last.

    Bytes that do not decode stay in their line for `is_broken` to find, so that they cost one
    document and not the file.
    """
    first = stream.read(_CHUNK)
    encoding = detect_encoding(first)
    chunks = chain([first], iter(partial(stream.read, _CHUNK), b""))
    return Text(encoding, _lines(_decoded(chunks, encoding), file))


def read_lines(stream: IO[bytes], file: str) -> Iterator[str]:
    """The lines of `read_text`."""
    return read_text(stream, file).lines


def _decoded(chunks: Iterator[bytes], encoding: str) -> Iterator[str]:
    if encoding.startswith("UTF"):
        errors = "surrogateescape" if encoding == "UTF-8" else "replace"
        yield from codecs.iterdecode(chunks, encoding, errors)
        return
    # These decoders keep no state, so they are given whole lines.
    pending = b""
    for chunk in chain(chunks, [b""]):
        data = pending + chunk
        end = max(data.rfind(b"\n"), data.rfind(b"\r")) + 1
        if not chunk or len(data) > 4 * limits.LINE_CHARACTERS:
            end = len(data)
        pending = data[end:]
        yield data[:end].decode(f"whatwg-{encoding}").replace("\ufffd", _UNDECODED)


def _lines(pieces: Iterator[str], file: str) -> Iterator[str]:
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    pending, count = "", 0
    for piece in chain(pieces, [None]):
        *lines, pending = (pending + newlines.decode(piece or "", final=piece is None)).split("\n")
        if count + len(lines) > limits.FILE_LINES:
            raise InputError(Problem(MANY_LINES, {"limit": limits.FILE_LINES}, file, count + 1))
        for line in lines:
            count += 1
            yield _checked(line, file, count) + "\n"
        last = _checked(pending, file, count + 1)
    if last:
        yield last


def _checked(line: str, file: str, number: int) -> str:
    if len(line) > limits.LINE_CHARACTERS:
        raise InputError(Problem(LONG_LINE, {"limit": limits.LINE_CHARACTERS}, file, number))
    return line.removeprefix("\ufeff")  # on any line, since people join files with cat
