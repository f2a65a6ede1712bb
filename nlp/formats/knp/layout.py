"""Where the sentences and phrases stand in a document's KNP lines, for the code that edits them.

The lines were checked when they were imported, so this is far quicker than `reader.parse_knp`.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from nlp.document import FUNCTION_WORDS
from nlp.formats.knp import lines as knp_lines
from nlp.formats.knp.lines import HEADER, PHRASE


class Word(NamedTuple):
    surface: str
    lemma: str
    pos: str
    subpos: str


class Place(NamedTuple):
    """One phrase. Phrases are numbered through the whole document."""

    header: int  # the line of its sentence's header
    lines: range  # its `+` line, and those up to the next phrase or sentence
    sid: str
    id: int  # its number within its sentence
    parent: int | None
    link: str


def places_in(lines: Sequence[str]) -> list[Place]:
    """The place of each phrase, in order."""
    marks = [
        (number, match)
        for number, line in enumerate(lines)
        if line.startswith(("+ ", "# S-ID")) and (match := PHRASE.match(line) or HEADER.match(line))
    ]
    ends = [number for number, _ in marks[1:]] + [len(lines)]
    places: list[Place] = []
    header, sid, first = 0, "", 0
    for (number, match), end in zip(marks, ends, strict=False):
        if match.re is HEADER:
            header, sid, first = number, match[1], len(places)
        else:
            parent = None if match[1] == "-1" else first + int(match[1])
            own = len(places) - first
            places.append(Place(header, range(number, end), sid, own, parent, match[2]))
    return places


def words_of(place: Place, lines: Sequence[str]) -> list[Word]:
    return list(filter(None, map(_word, lines[place.lines.start + 1 : place.lines.stop])))


def content_of(words: Sequence[Word]) -> range:
    """Which of a phrase's words are left without the particles and punctuation around them."""
    content = [index for index, word in enumerate(words) if word.pos not in FUNCTION_WORDS]
    return range(content[0], content[-1] + 1) if content else range(len(words))


@lru_cache(maxsize=2**15)  # most lines of a corpus are those of its commonest words
def _word(line: str) -> Word | None:
    fields = knp_lines.morpheme_fields(line)
    if fields is None:
        return None
    surface, _reading, lemma = map(knp_lines.unescape, fields[:3])
    if surface in knp_lines.NARROWED and line.endswith(knp_lines.WAS_NARROW):
        surface = lemma = knp_lines.NARROWED[surface]
    return Word(surface, lemma, *fields[3:5])
