"""Turn a file's bytes into lines of text, with the detector and the decoders of web browsers."""

import codecs
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import IO, NamedTuple, cast

from turbohtml.detect import Detection, detect

from nlp.formats import limits
from nlp.formats.records import Note
from nlp.problems import gettext_noop, storable

BROKEN_CHARACTERS = gettext_noop(
    "The text has broken characters. Correct them, or save the file again as UTF-8."
)
MENDED = gettext_noop(
    "The file has broken characters, the first on this line. They are shown as �. "
    "To mend them, save the file again as UTF-8."
)

_JAPANESE = Detection(
    tld="jp", threshold=0.01, allowed=frozenset({"UTF-8", "Shift_JIS", "EUC-JP", "ISO-2022-JP"})
)
_SAMPLE_BYTES = 256 * 1024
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
    document and not the file. The stream is closed after its last line.
    """
    buffered = io.BufferedReader(cast(io.RawIOBase, stream), _SAMPLE_BYTES)
    encoding = detect_encoding(buffered.peek())
    return Text(encoding, limits.checked_lines(_lines(buffered, encoding), file))


def read_lines(stream: IO[bytes], file: str) -> Iterator[str]:
    """The lines of `read_text`."""
    return read_text(stream, file).lines


def _lines(stream: IO[bytes], encoding: str) -> Iterator[str]:
    # The browsers' decoders cannot stream, so Latin-1 carries their bytes through, line by line.
    is_unicode = encoding.startswith("UTF")
    errors = "replace" if encoding == "UTF-16" else "surrogateescape"
    with io.TextIOWrapper(stream, encoding if is_unicode else "latin-1", errors) as text:
        while line := text.readline(4 * limits.LINE_CHARACTERS):  # an endless one is cut
            if not is_unicode:
                words, end, _ = line.partition("\n")  # a cut character would swallow the end
                decoded = words.encode("latin-1").decode(f"whatwg-{encoding}")
                line = decoded.replace("\ufffd", _UNDECODED) + end
            if line := line.removeprefix("\ufeff"):  # on any line, since people join files with cat
                yield line
