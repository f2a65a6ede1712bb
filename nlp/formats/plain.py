"""Plain text, with a document in each file, paragraph or line."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from pathlib import PurePath

from nlp.formats import limits
from nlp.formats.records import Assumed, Found
from nlp.problems import InputError, Problem

UNITS = ("file", "paragraph", "line")

_SAMPLE_LINES = 200
_LINES_OF_ONE_DOCUMENT = 30
_ENDS_SENTENCE = re.compile(r"[。．！？!?♪][」』）)]?\s*$")
_STARTS_ANOTHER_SENTENCE = re.compile(r"[。．！？]\s*[^\s。．！？」』）)]")


def read_plain(
    lines: Iterator[str], file: str, unit: str | None
) -> Iterator[Found | Assumed | Problem]:
    sample = limits.sample(lines, _SAMPLE_LINES, len)
    unit = unit or _assume_unit(sample)
    yield Assumed(file, unit)
    stem, numbered = PurePath(file).stem, enumerate(chain(sample, lines), 1)
    if unit == "file":
        text = _joined(line for _, line in numbered)
        if len(text) > limits.DOCUMENT_CHARACTERS:
            raise InputError(limits.long_document(file, None))
        yield Found(stem, text, file, None)
        return
    for count, (number, text) in enumerate(_parts(numbered, unit), 1):
        yield Found(f"{stem}-{count}", text.removesuffix("\n"), file, number)


def _parts(numbered: Iterable[tuple[int, str]], unit: str) -> Iterator[tuple[int, str]]:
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


def _assume_unit(sample: list[str]) -> str:
    lines = [line for line in sample if line.strip()]
    paragraphs = sum(not is_empty for is_empty, _ in groupby(sample, str.isspace))
    if len(lines) <= 1:
        return "file" if len(sample) < _SAMPLE_LINES else "line"
    if paragraphs == len(lines):
        return "paragraph"
    passages = [
        line
        for line in lines
        if _STARTS_ANOTHER_SENTENCE.search(line) and _ENDS_SENTENCE.search(line[-20:])
    ]
    if 2 * len(passages) > len(lines):
        return "line"
    if paragraphs > 1:
        return "paragraph"
    return "line" if len(lines) > _LINES_OF_ONE_DOCUMENT else "file"
