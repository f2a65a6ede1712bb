"""Find the noun phrases of a document, from which options are chosen."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nlp.document import Document, Morpheme, Phrase

_NOUN_POS = {"名詞", "未定義語"}
_NOUN_SUBPOS = {"名詞性名詞接尾辞", "名詞性名詞助数辞", "名詞性特殊接尾辞", "名詞性述語接尾辞"}
_NOUN_SUBPOS |= {"名詞形態指示詞", "記号"}
# Tagged as suffixes, but read as particles.
_NOT_PART_OF_NOUN = {"等", "など", "以外", "ごと", "ら", "・", "…"}
# These mean little without the word before them.
_LIGHT_NOUNS = {
    "こと",
    "事",
    "もの",
    "物",
    "の",
    "ん",
    "方",
    "ほう",
    "ところ",
    "とき",
    "時",
    "ため",
}


class Noun(NamedTuple):
    start: int
    end: int
    wording: str
    phrase: int  # its head's
    head: Morpheme
    marker: str  # what follows the head: は, を, には, a copula, or nothing


def find_nouns(document: Document) -> list[Noun]:
    """At most one for each bunsetsu, in order: its compound noun without particles and marks."""
    phrases, nouns = document.phrases, list[Noun]()
    previous = 0
    for first, last in _bunsetsu(phrases):
        if found := _find_head(phrases, first, last):
            index, position = found
            morphemes = phrases[index].morphemes
            head = morphemes[position]
            start = _start(phrases[first : index + 1], head)
            modifier = phrases[previous].morphemes[0]
            if (
                first
                and first <= (phrases[first - 1].parent or -1) <= last
                and start == phrases[first].start
                and not (nouns and nouns[-1].end > modifier.start)
                and modifier.pos != "特殊"
                and start == head.start
                and head.surface in _LIGHT_NOUNS
            ):
                start = modifier.start
            wording = "".join(document.text[start : head.end].split())
            marker = _marker(morphemes[position + 1 :])
            nouns.append(Noun(start, head.end, wording, index, head, marker))
        previous = first
    return nouns


def _bunsetsu(phrases: Sequence[Phrase]) -> Iterator[tuple[int, int]]:
    """The first and last phrase of each."""
    first = 0
    for index in range(1, len(phrases) + 1):
        if index == len(phrases) or phrases[index].starts_bunsetsu:
            yield first, index - 1
            first = index


def _find_head(phrases: Sequence[Phrase], first: int, last: int) -> tuple[int, int] | None:
    """The phrase and position of a bunsetsu's last noun, unless that is the stem of a verb."""
    for index in range(last, first - 1, -1):
        found = None
        for position, morpheme in enumerate(phrases[index].morphemes):
            if morpheme.pos in _NOUN_POS or morpheme.subpos in _NOUN_SUBPOS:
                if found is None or not (
                    morpheme.surface in _NOT_PART_OF_NOUN or morpheme.pos == "特殊"
                ):
                    found = position
            elif morpheme.pos == "動詞" and found == position - 1:
                return None
            elif morpheme.pos in ("助詞", "判定詞", "助動詞"):
                break
        if found is not None:
            return index, found
    return None


def _start(phrases: Sequence[Phrase], head: Morpheme) -> int:
    """Where the compound starts: after any bracket, comma, bullet or particle."""
    start = None
    for phrase in phrases:
        for morpheme in phrase.morphemes:
            if morpheme is head:
                break
            if morpheme.subpos in ("括弧始", "括弧終", "読点", "句点") or morpheme.pos == "助詞":
                start = None
            elif start is None and morpheme.pos != "特殊":
                start = morpheme.start
    return head.start if start is None else start


def _marker(following: Sequence[Morpheme]) -> str:
    marker = ""
    for morpheme in following:
        if morpheme.pos == "助詞":
            marker += morpheme.surface
        elif morpheme.conjugation_form != "*":
            return morpheme.pos
    return marker[-3:]
