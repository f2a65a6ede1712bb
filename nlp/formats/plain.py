"""Read plain text, with a document in each file, paragraph or line."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from pathlib import PurePath

from nlp.formats import limits
from nlp.formats.dialogue import find_turns
from nlp.formats.files.encoding import mend
from nlp.formats.records import FileReport, Found, Item, Reading
from nlp.problems import InputError

UNITS = ("file", "paragraph", "line")

_SAMPLE_LINES = 200
_LINES_OF_ONE_DOCUMENT = 30
_ENDS_SENTENCE = re.compile(r"[。．！？!?♪][」』）)]?\s*$")
_STARTS_ANOTHER_SENTENCE = re.compile(r"[。．！？]\s*[^\s。．！？」』）)]")
# The legend and the colophon of a book from Aozora Bunko, whose first lines are title and author.
_AOZORA = re.compile(r"^(?:【テキスト中に現れる記号について】|底本：)", re.MULTILINE)
_AOZORA_TITLE = re.compile(r"(?:[^\n。]{1,100}\n){0,4}?[^\n。]{1,100}(?=\n\n|\n-{20})")
_MARKDOWN_TITLE = re.compile(r"\s{0,9}# [^\n]+(?=\n+[^\n])")


def read_plain(lines: Iterator[str], file: str, reading: Reading) -> Iterator[Item]:
    sample = limits.sample(lines, _SAMPLE_LINES, len)
    is_book = _AOZORA.search("".join(sample)) is not None
    unit = reading.unit or ("file" if is_book else _assume_unit(sample, reading.dialogue))
    yield FileReport(file, "text", unit=unit)
    stem, numbered = PurePath(file).stem, enumerate(chain(sample, lines), 1)
    if unit == "file":
        text, notes = mend(_joined(line for _, line in numbered), file)
        if len(text) > limits.DOCUMENT_CHARACTERS:
            raise InputError(limits.long_document(file, None))
        if not text.strip():
            return
        title = (_AOZORA_TITLE if is_book else _MARKDOWN_TITLE).match(text)
        yield Found(stem, text, file, None, title_end=title.end() if title else 0)
        yield from notes
        return
    for count, (number, text) in enumerate(_parts(numbered, unit), 1):
        yield Found(f"{stem}-{count}", text.removesuffix("\n"), file, number)


def _parts(numbered: Iterable[tuple[int, str]], unit: str) -> Iterator[tuple[int, str]]:
    """Each paragraph or line that is not empty, with the number of its first line."""
    for is_empty, group in groupby(numbered, lambda pair: pair[1].isspace()):
        if is_empty:
            continue
        if unit == "line":
            yield from group
        else:
            number, first = next(group)
            yield number, _joined(chain([first], (line for _, line in group)))


def _joined(lines: Iterable[str]) -> str:
    """The lines as one text, stopping as soon as it is too long for a document."""
    kept, size = [], 0
    for line in lines:
        kept.append(line)
        size += len(line)
        if size > limits.DOCUMENT_CHARACTERS + 1:
            break
    return "".join(kept)


def _assume_unit(sample: list[str], dialogue: bool | None) -> str:
    """What one document seems to be. docs/input.md lists these rules."""
    lines = [line for line in sample if line.strip()]
    paragraphs = [text for _, text in _parts(enumerate(sample), "paragraph")]
    if sum(bool(find_turns(text, dialogue)[1:]) for text in paragraphs) > 1:
        return "paragraph"
    if find_turns("".join(sample), dialogue):
        return "file"
    if len(lines) <= 1:
        return "file" if len(sample) < _SAMPLE_LINES else "line"
    if len(paragraphs) == len(lines):
        return "paragraph"
    passages = [
        line
        for line in lines
        if _STARTS_ANOTHER_SENTENCE.search(line) and _ENDS_SENTENCE.search(line[-20:])
    ]
    if 2 * len(passages) > len(lines):
        return "line"
    if len(paragraphs) > 1:
        return "paragraph"
    return "line" if len(lines) > _LINES_OF_ONE_DOCUMENT else "file"
