"""Find the noun phrases and events of a document, from which options are chosen."""

import re
from collections.abc import Container, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from nlp.document import Document, Morpheme, Phrase
from nlp.questions.compounds import KATAKANA, PROPER_NOUNS, Compound, find_compounds, includes_no
from nlp.questions.fragments import is_beyond_doubt, is_doubtful, is_fragment, is_stray_kana
from nlp.questions.needless import is_set_phrase
from nlp.questions.participants import is_participant
from nlp.questions.predicates import skip_marks

# These mean little without the words before them, unless those are one of the verbs.
_LIGHT_NOUNS = {"こと", "事", "もの", "物", "の", "ん", "方", "かた", "ほう", "ところ", "所"}
_LIGHT_NOUNS |= {"とき", "時", "やつ"}
_LIGHT_VERBS = {"する", "なる", "いう", "ある", "いる", "できる", "よる"}
# In 委員長（カナダ）が, the particle is the first noun's.
_ASIDE = re.compile(r"[」』]?[（(][^（）()]{1,40}[）)](?P<particles>[がはもをにのとでへ]{0,2})")
_REST_OF_ASIDE = re.compile(r"[^（(）)。\n]{0,30}+[）)]")
# ㎝ and ㌔, which the dictionary takes for marks.
_UNIT = re.compile("[℃\u3300-\u3357\u3380-\u33df]")
_SHORTEST_PART = 2  # characters
_MOST_PARTS = 4


class Sort(StrEnum):
    """How naturally a phrase reads as an option."""

    PLAIN = "plain"
    DOUBTFUL = "doubtful"  # it may be an adverb, a clause, an aside or half a word
    PART = "part"  # a noun inside a compound: the エアー of エアー注入
    EVENT = "event"  # a sentence's main predicate, of which the next may say 簡単です or ためです


PLAIN, DOUBTFUL, PART, EVENT = Sort  # much quicker to look up than Sort.PLAIN


class Noun(NamedTuple):
    start: int
    end: int
    wording: str
    sentence: int
    phrase: int  # its head's
    head: Morpheme
    marker: str  # what follows the head: は, を, には, a copula, or nothing
    sort: Sort
    parts: tuple["Noun", ...] = ()

    @property
    def is_event(self) -> bool:
        return self.sort is EVENT


def find_nouns(document: Document) -> list[Noun]:
    """The noun phrases and events in order, without particles and marks. None overlaps another."""
    nouns: list[Noun] = []
    has_asides = "）" in document.text or ")" in document.text
    for compound in find_compounds(document):
        if noun := _noun(document, compound, nouns[-1].end if nouns else 0, has_asides):
            nouns.append(noun)
    return sorted([*nouns, *_events(document, {noun.phrase for noun in nouns})])


def _noun(document: Document, compound: Compound, free: int, has_asides: bool) -> Noun | None:
    """The compound as a noun, unless it is none. Other nouns have the text up to `free`."""
    words, index, before, _ = compound
    text, phrase, head = document.text, document.phrases[index], words[-1]
    start, end, marker = words[0].start, head.end, _marker(phrase, head)
    if marker == "動詞":
        return None
    wording, sort = _wording(document, start, end), PLAIN
    if not is_beyond_doubt(document, compound, wording):
        if not (judged := _judge(document, compound, free, marker)):
            return None
        start, end, wording, sort = judged
    if has_asides:
        if aside := _ASIDE.match(text, end):
            marker = aside["particles"]
        elif _REST_OF_ASIDE.match(text, end):
            if wording[0].isdigit():  # an age, a date or a figure
                return None
            marker, sort = "（" if before and before.surface == "（" else marker, DOUBTFUL
    has_parts = len(words) > 1 and words[0].start < phrase.start and not document.turns
    parts = tuple(_parts(document, start, end, index)) if has_parts else ()
    fields = (start, end, wording, phrase.sentence, index, head, marker, sort, parts)
    return tuple.__new__(Noun, fields)  # twice as quick as Noun(...)


def _judge(
    document: Document, compound: Compound, free: int, marker: str
) -> tuple[int, int, str, Sort] | None:
    """The start, end, wording and sort of a compound that may be no noun. None if it is none."""
    index, head = compound.phrase, compound.words[-1]
    start, end = compound.words[0].start, head.end
    is_vague = is_light = head.surface in _LIGHT_NOUNS and start == head.start
    if is_light and (modifier := _modifier(document, index, head)) and modifier.start >= free:
        is_vague = modifier.lemma in _LIGHT_VERBS or modifier.subpos == "副詞的名詞"
        start = modifier.start if head.surface == "の" or not is_vague else start
    if includes_no(head):
        end -= 1
    elif unit := _UNIT.match(document.text, end, document.phrases[index].end):
        end = unit.end()
    wording = _wording(document, start, end)
    if is_fragment(document, compound, wording):
        return None
    if is_vague or is_stray_kana(compound):
        may_be_noun = not document.turns and (
            marker.endswith(("が", "は", "も")) if is_light else marker
        )
        return (start, end, wording, DOUBTFUL) if may_be_noun else None
    return start, end, wording, DOUBTFUL if is_doubtful(document, compound) else PLAIN


def _marker(phrase: Phrase, noun: Morpheme) -> str:
    """The particles after a noun, and the part of speech of any conjugated word after them."""
    marker = ""
    for word in phrase.morphemes:
        if word.start < noun.end:
            continue
        if word.pos == "助詞":
            marker += word.surface
        elif word.conjugation_form != "*":
            return marker[-3:] + word.pos
    return marker[-3:]


def _modifier(document: Document, index: int, noun: Morpheme) -> Morpheme | None:
    """The first word of the bunsetsu that says which こと or 方 is meant."""
    phrases = document.phrases
    first = index if phrases[index].start < noun.start else index - 1
    if first < 0 or (first < index and phrases[first].parent != index):
        return None
    while first and not phrases[first].starts_bunsetsu:
        first -= 1
    word = phrases[first].morphemes[0]
    return None if word.pos == "特殊" else word


def _parts(document: Document, start: int, end: int, last: int) -> Iterator[Noun]:
    """The beginnings of a compound that are words by themselves. Its head is in phrase `last`."""
    for index in reversed(range(max(last - _MOST_PARTS, 0), last)):
        phrase, following = document.phrases[index : index + 2]
        head = phrase.morphemes[-1]
        if head.end - start < _SHORTEST_PART:
            return
        wording = _wording(document, start, head.end)
        if _can_end_part(head, following, end) and not is_participant(wording):
            yield Noun(start, head.end, wording, phrase.sentence, index, head, "", PART)


def _can_end_part(head: Morpheme, following: Phrase, end: int) -> bool:
    """Whether to cut after this word leaves no half of a word (競馬・場), a name or a number."""
    word, is_katakana = following.morphemes[0], bool(KATAKANA.fullmatch(head.surface))
    if head.pos not in ("名詞", "接尾辞") or head.conjugation_form != "*" or word.subpos == "数詞":
        return False
    if head.subpos in ("数詞", "時相名詞", "名詞性名詞助数辞", "地名"):
        return False
    if is_katakana:  # the dictionary takes any that it does not know for a name
        return True
    is_name = head.subpos == "人名" or (
        word.subpos in PROPER_NOUNS and not KATAKANA.match(word.surface)
    )
    return not is_name and min(following.end, end) - word.start >= _SHORTEST_PART


def _events(document: Document, noun_heads: Container[int]) -> Iterator[Noun]:
    """Each predicate that ends its sentence, or all of it but a word like ちょうだい or 思う."""
    phrases = document.phrases
    for index, phrase in enumerate(phrases):
        if index in noun_heads or phrase.parent not in (None, index + 1):
            continue
        if not (head := _event_head(phrases, index, noun_heads)):
            continue
        first = index
        while first and not phrases[first].starts_bunsetsu and first - 1 not in noun_heads:
            first -= 1
        words = [m for part in phrases[first : index + 1] for m in part.morphemes]
        start = min(words[skip_marks(words)].start, head.start)
        if not is_set_phrase(document, start):
            wording = _wording(document, start, head.end)
            yield Noun(start, head.end, wording, phrase.sentence, index, head, "", EVENT)


def _event_head(
    phrases: Sequence[Phrase], index: int, noun_heads: Container[int]
) -> Morpheme | None:
    """The last conjugated word of a sentence's last phrase, or of a whole verb just before it."""
    is_last = phrases[index].parent is None
    if not is_last:
        following = phrases[index + 1]
        if following.parent is not None or index + 1 in noun_heads or not following.starts_bunsetsu:
            return None
    conjugated = [m for m in phrases[index].morphemes if m.conjugation_form != "*"]
    if is_last or not conjugated:
        return conjugated[-1] if conjugated else None
    is_whole = conjugated[-1].conjugation_form not in ("語幹", "未然形", "基本連用形")
    return conjugated[-1] if is_whole and any(m.pos == "動詞" for m in conjugated) else None


def _wording(document: Document, start: int, end: int) -> str:
    return "".join(document.text[start:end].split())
