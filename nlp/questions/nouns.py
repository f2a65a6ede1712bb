"""Find the noun phrases of a document, from which options are chosen."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from nlp.document import Document, Morpheme, Phrase

_NOUN_POS = {"名詞", "未定義語"}
_NOUN_SUBPOS = {"名詞性名詞接尾辞", "名詞性名詞助数辞", "名詞性特殊接尾辞", "名詞性述語接尾辞"}
_NOUN_SUBPOS |= {"名詞形態指示詞"}
_AFTER_NOUN = {"が", "を", "の", "は", "も", "や", "に", "と", "です", "だ", "な"}
# Tagged as nouns or suffixes, but read as particles and marks.
_NOT_PART_OF_NOUN = {"等", "など", "以外", "ごと", "．"}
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
# Alone, these join clauses and name nothing.
_CONNECTIVES = {"よう", "ほど", "くらい", "ぐらい", "ため", "為", "際", "頃", "とおり", "まま"}
_BREAKS_COMPOUND = {"括弧始", "括弧終", "読点", "句点"}


class Noun(NamedTuple):
    start: int
    end: int
    wording: str
    sentence: int
    phrase: int  # its head's
    head: Morpheme
    marker: str  # what follows the head: は, を, には, a copula, or nothing
    is_event: bool  # a sentence's own predicate, of which the next may say 簡単です or ためです


def find_nouns(document: Document) -> list[Noun]:
    """At most one for each bunsetsu, in order: its compound noun without particles and marks."""
    phrases, nouns, previous = document.phrases, list[Noun](), 0
    firsts = [index for index, phrase in enumerate(phrases) if phrase.starts_bunsetsu]
    for first, end in pairwise([*firsts, len(phrases)]):
        modifier, previous = phrases[previous].morphemes[0], first
        ends_sentence = phrases[end - 1].parent is None
        found = _find_head(phrases, first, end)
        if not (chosen := found or (ends_sentence and _find_last_verb(phrases, end - 1))):
            continue
        index, position = chosen
        morphemes = phrases[index].morphemes
        head, marker = morphemes[position], _marker(morphemes[position + 1 :])
        is_event = marker == "動詞" or not found
        if is_event and not ends_sentence:
            continue
        start = phrases[first].morphemes[0].start
        if start < head.start and found:
            start = _compound_start(phrases[first : index + 1], head)
        elif (
            head.surface in _LIGHT_NOUNS
            and first
            and phrases[first - 1].parent == first
            and modifier.pos != "特殊"
            and not (nouns and nouns[-1].end > modifier.start)
        ):
            start = modifier.start
        stop = head.end - _includes_no(head)
        wording, sentence = "".join(document.text[start:stop].split()), phrases[index].sentence
        if wording not in _CONNECTIVES:
            nouns.append(Noun(start, stop, wording, sentence, index, head, marker, is_event))
    return nouns


def acts_as_noun(phrase: Phrase, position: int) -> bool:
    """Whether a word is a noun that the dictionary mistook: 香りが, 健康を, 一人ひとりの."""
    word, after = phrase.morphemes[position], phrase.morphemes[position + 1 : position + 2]
    if word.pos == "副詞":
        return any(m.surface in ("が", "を", "の") for m in after)
    is_stem = (word.pos, word.conjugation_form) in (("動詞", "基本連用形"), ("形容詞", "語幹"))
    if is_stem:
        return any(m.surface in _AFTER_NOUN or m.subpos == "括弧終" for m in after)
    return any(m.surface == "を" for m in after)


def _is_name(phrase: Phrase, position: int) -> bool:
    """The dictionary takes the 澄 of 川澄さん for a verb."""
    return any(
        m.subpos == "名詞性名詞接尾辞" for m in phrase.morphemes[position + 1 : position + 2]
    )


def _includes_no(word: Morpheme) -> bool:
    """The dictionary has 自然の as a form of an adjective."""
    return word.conjugation_form == "ダ列特殊連体形" and word.surface[1:].endswith("の")


def _find_head(phrases: Sequence[Phrase], first: int, end: int) -> tuple[int, int] | None:
    """The phrase and position of a bunsetsu's last noun."""
    for index in reversed(range(first, end)):
        phrase, found = phrases[index], None
        for position, morpheme in enumerate(phrase.morphemes):
            pos = morpheme.pos
            if pos in _NOUN_POS or morpheme.subpos in _NOUN_SUBPOS:
                if morpheme.surface not in _NOT_PART_OF_NOUN:
                    found = position
            elif pos in ("助詞", "判定詞", "助動詞"):
                if found is not None:
                    break
            elif pos in ("動詞", "副詞", "形容詞"):
                if acts_as_noun(phrase, position) or _includes_no(morpheme):
                    found = position
                elif found is not None and pos != "形容詞" and not _is_name(phrase, position):
                    break
        if found is not None:
            return index, found
    return None


def _find_last_verb(phrases: Sequence[Phrase], index: int) -> tuple[int, int] | None:
    for position, morpheme in reversed(list(enumerate(phrases[index].morphemes))):
        if morpheme.conjugation_form != "*":
            return index, position
    return None


def _compound_start(phrases: Sequence[Phrase], head: Morpheme) -> int:
    """After any bracket, comma, bullet or particle."""
    start = None
    for phrase in phrases:
        for morpheme in phrase.morphemes:
            if morpheme is head:
                break
            if morpheme.subpos in _BREAKS_COMPOUND or morpheme.pos == "助詞":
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
            return marker[-3:] + morpheme.pos
    return marker[-3:]
