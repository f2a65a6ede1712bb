"""Where the sentences and phrases stand in a document's KNP lines, for the code that edits them.

The lines were checked when they were imported, so this is far quicker than `reader.parse_knp`.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from nlp.document import FUNCTION_WORDS
from nlp.formats.knp.lines import HEADER, NARROWED, WAS_NARROW, morpheme_fields, unescape

_LINK = re.compile(r"\+ (-1|[0-9]+)([DPAI])(?= +<|\s*\n)")
_BEFORE_PART = re.compile(r"\n(?=# S-ID:|\+ (?:-1|[0-9]+)[DPAI](?: +<|\s*\n))")


class Word(NamedTuple):
    surface: str
    lemma: str
    pos: str
    subpos: str


class Place(NamedTuple):
    """One phrase. Phrases are numbered through the whole document."""

    part: int
    header: int  # the part that starts its sentence
    sid: str
    id: int  # its number within its sentence
    parent: int | None
    link: str


def parts_of(knp: str) -> list[str]:
    """The lines, divided before each header and each `+` line. Line breaks join them again."""
    return _BEFORE_PART.split(knp)


def places_in(parts: Sequence[str]) -> list[Place]:
    """The place of each phrase, in order."""
    places: list[Place] = []
    header, sid, first = 0, "", 0
    for number, part in enumerate(parts):
        if match := _LINK.match(part):
            parent = None if match[1] == "-1" else first + int(match[1])
            places.append(Place(number, header, sid, len(places) - first, parent, match[2]))
        elif match := HEADER.match(part):
            header, sid, first = number, match[1], len(places)
    return places


def words_in(part: str) -> list[Word]:
    """The words of a phrase's part, below its first line."""
    return list(filter(None, map(_word, part.split("\n")[1:])))


def content_of(words: Sequence[Word]) -> range:
    """Which of a phrase's words are left without the particles and punctuation around them."""
    content = [index for index, word in enumerate(words) if word.pos not in FUNCTION_WORDS]
    return range(content[0], content[-1] + 1) if content else range(len(words))


@lru_cache(maxsize=2**15)  # most lines of a corpus are those of its commonest words
def _word(line: str) -> Word | None:
    fields = morpheme_fields(line)
    if fields is None:
        return None
    surface, _reading, lemma = map(unescape, fields[:3])
    if surface in NARROWED and line.endswith(WAS_NARROW):
        surface = lemma = NARROWED[surface]
    return Word(surface, lemma, *fields[3:5])
