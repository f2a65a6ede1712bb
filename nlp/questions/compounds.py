"""Find where each compound noun starts and ends.

The parse's bunsetsu are only a guide. It divides some words (晩・御飯, 立ち・飲み), and joins
others between which speech has dropped a particle (私・実家).
"""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum, auto
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from nlp.document import Document, Morpheme, Phrase

PROPER_NOUNS = {"人名", "地名", "組織名", "固有名詞"}
LIGHT_CLASSES = {"形式名詞", "副詞的名詞"}  # こと, とき
KATAKANA = re.compile("[ァ-ヿ]+")
_NOUN_SUBPOS = {"名詞性名詞接尾辞", "名詞性名詞助数辞", "名詞性特殊接尾辞", "名詞性述語接尾辞"}
_NOUN_SUBPOS |= {"名詞形態指示詞"}
_OF_TIME_OR_NUMBER = {"数詞", "時相名詞", "名詞性名詞助数辞"}
_ADVERBIAL = {*LIGHT_CLASSES, "時相名詞", "名詞形態指示詞", "名詞性名詞助数辞"}
# Tagged as nouns or suffixes, but read as particles and marks.
_LIKE_PARTICLES = {"等", "など", "以外", "ごと", "ほど", "程", "ずつ", "ならでは", "どころ"}
_LIKE_PARTICLES |= {"とか", "かな", "ない", "いい", "もん", "な", "だし", "じゃ", "・・・"}
_AFTER_NOUN = {"が", "を", "の", "は", "も", "や", "に", "と", "で", "って", "など", "から", "まで"}
# These stand beside another noun without making a compound with it.
_STAND_ALONE = {"私", "わたし", "僕", "俺", "あなた", "みんな", "全部", "あと", "いつ", "引き続き"}
_STAND_ALONE |= {"今", "今日", "昨日", "明日", "今度", "今回", "最近", "普段", "現在", "同日"}
_STAND_ALONE |= {"結構", "一番", "一方", "全員", "確か", "事実上"}
_SEASONS_AND_HOURS = {*"春夏秋冬朝昼夕晩夜"}
_NUMBER_IN_NAME = re.compile(r"第?\d+号")  # 台風14号
_COUNTED = re.compile(r"[\d.,．，一二三四五六七八九十数約]++[^\dぁ-ゟ、。]")  # 4人


class _Role(IntEnum):
    """What a word can be in a compound."""

    NOUN = auto()
    STEM = auto()  # of a verb or an adjective: the last word only where a particle follows
    ADVERB = auto()  # likewise
    PREFIX = auto()
    SIGN = auto()  # never first or last


_NOUN, _STEM, _ADVERB, _PREFIX, _SIGN = _Role  # much quicker to look up than _Role.NOUN
_BY_POS = {"接頭辞": _PREFIX, "副詞": _ADVERB}


class Compound(NamedTuple):
    """Words that make one noun. The last is its head."""

    words: Sequence[Morpheme]
    phrase: int  # its head's
    before: Morpheme | None  # its neighbours in the sentence
    after: Morpheme | None


def find_compounds(document: Document) -> Iterator[Compound]:
    """Every noun of the document with the words that it is compounded with, in order."""
    first = 0
    for _, group in groupby(document.phrases, attrgetter("sentence")):
        phrases = list(group)
        yield from _Sentence(document, phrases, first).compounds()
        first += len(phrases)


def includes_no(word: Morpheme) -> bool:
    """Whether a word ends in the particle の, as the dictionary's 自然の does."""
    return word.conjugation_form == "ダ列特殊連体形" and word.surface[1:].endswith("の")


def acts_as_noun(word: Morpheme, after: Morpheme) -> bool:
    """Whether a word is a noun that the dictionary mistook: 香りが, 健康を, 一人ひとりの."""
    if _role(word) is _STEM:
        return after.surface in _AFTER_NOUN or after.pos == "判定詞" or after.subpos == "括弧終"
    return after.surface == "を" or (word.pos == "副詞" and after.surface in ("が", "の"))


def is_hiragana(letter: str) -> bool:
    return "ぁ" <= letter <= "ゟ"


class _Sentence:
    """The words of a sentence whose phrases start with the document's phrase `first`."""

    def __init__(self, document: Document, phrases: Sequence[Phrase], first: int) -> None:
        self._document = document
        self._words: list[Morpheme] = []
        self._phrase_of: list[int] = []
        for index, phrase in enumerate(phrases, first):
            self._words += phrase.morphemes
            self._phrase_of += [index] * len(phrase.morphemes)
        self._roles = [None if word.pos == "助詞" else _role(word) for word in self._words]

    def compounds(self) -> list[Compound]:
        words, roles, compounds, first = self._words, self._roles, [], None
        for index, role in enumerate([*roles, None]):
            if first is not None:
                if role and self._joins(index):
                    continue
                for head in range(index - 1, first - 1, -1):
                    if roles[head] is _NOUN or self._is_mistaken_noun(first, head):
                        before = words[first - 1] if first else None
                        after = words[head + 1] if head + 1 < len(words) else None
                        fields = (words[first : head + 1], self._phrase_of[head], before, after)
                        compounds.append(tuple.__new__(Compound, fields))  # twice as quick
                        break
            first = index if role and role is not _SIGN else None
        return compounds

    def _is_mistaken_noun(self, first: int, index: int) -> bool:
        words, role = self._words, self._roles[index]
        if role is _STEM and index == first + 1 and words[first].surface in _SEASONS_AND_HOURS:
            return True  # 夏休み
        return role in (_STEM, _ADVERB) and (
            includes_no(words[index])
            or (index + 1 < len(words) and acts_as_noun(words[index], words[index + 1]))
        )

    def _joins(self, index: int) -> bool:
        """Whether a word goes on with the compound of the word before it."""
        last, word = self._words[index - 1], self._words[index]
        if word.surface[0] in "…‥｜" or (last.pos == "形容詞" and includes_no(last)):
            return False
        if word.pos == "接尾辞" or (last.pos == "接頭辞" and last.surface != "今"):
            return last.end == word.start or not self._starts_bunsetsu(index)
        if last.surface in _STAND_ALONE or word.surface in _STAND_ALONE:
            return word.surface == "自身" or {last.subpos, word.subpos} <= _OF_TIME_OR_NUMBER
        if last.pos == "動詞" and len(last.surface) == 1 and is_hiragana(last.surface):
            return False  # 直撃し755号
        if self._starts_bunsetsu(index):
            return last.end == word.start and self._joins_across(index)
        if last.pos == "副詞":  # 特別委員会, but neither ずっと家 nor, in speech, 断然パン派
            return not (is_hiragana(last.surface[-1]) or self._document.turns)
        return not (last.pos == "形容詞" and is_hiragana(last.surface[0]))  # たくさん温泉

    def _joins_across(self, index: int) -> bool:
        """The same where the two touch, but the parse starts a bunsetsu between them."""
        words, (last_role, role) = self._words, self._roles[index - 1 : index + 1]
        last, word = words[index - 1], words[index]
        if not {last_role, role} <= {_NOUN, _STEM}:
            return False
        if role is _STEM:  # 一人・暮らしの, but not パン・買いに
            after = words[min(index + 1, len(words) - 1)]
            is_noun = acts_as_noun(word, after) and after.surface != "に"
            return is_noun and word.pos == "動詞" and last.subpos not in LIGHT_CLASSES
        if last_role is _STEM:  # 持ち・時間, but not レースを終え・銅メダル
            is_alone = last.pos == "動詞" and self._starts_bunsetsu(index - 1)
            return is_alone and (index == 1 or words[index - 2].pos != "助詞")
        return _are_one_name(self._document, last, word)

    def _starts_bunsetsu(self, index: int) -> bool:
        phrase = self._document.phrases[self._phrase_of[index]]
        return phrase.starts_bunsetsu and phrase.morphemes[0] is self._words[index]


def _role(word: Morpheme) -> _Role | None:
    """What a word can be in a noun, or None if it is never in one."""
    _, _, surface, pos, subpos, _, form, _, _ = word
    if surface in _LIKE_PARTICLES:
        return None
    if pos in {"名詞", "未定義語"} or subpos in _NOUN_SUBPOS:
        return _SIGN if surface in {"．", "ー"} else _NOUN
    if form == "*":
        return _SIGN if subpos in {"記号", "空白"} or surface == "．" else _BY_POS.get(pos)
    if pos in {"助動詞", "判定詞"}:
        return None
    is_verb_stem = form == "基本連用形" and (pos == "動詞" or subpos == "動詞性接尾辞")
    return _STEM if form == "語幹" or is_verb_stem or includes_no(word) else None


def _are_one_name(document: Document, last: Morpheme, word: Morpheme) -> bool:
    """Whether two nouns that touch are one. In speech they are more often two."""
    if last.subpos == "数詞" or _NUMBER_IN_NAME.match(document.text, word.start):
        return True
    if word.subpos in ("数詞", "時相名詞"):  # 3月11日午前 and 日本時間, but not 女子4人
        is_name = not (document.turns or _COUNTED.match(document.text, word.start))
        return is_name or last.subpos in _OF_TIME_OR_NUMBER or "Ａ" <= last.surface[-1] <= "ｚ"
    if word.subpos in _ADVERBIAL or last.subpos in _ADVERBIAL:
        return last.surface in _SEASONS_AND_HOURS and word.subpos not in _ADVERBIAL  # 晩御飯
    if last.pos == "接尾辞" or last.surface in ("何", "なに", "自分"):
        return False
    is_short = len(last.surface) == 1 or len(word.surface) == 1
    is_katakana = bool(KATAKANA.fullmatch(last.surface + word.surface))
    are_proper = {last.subpos, word.subpos} <= PROPER_NOUNS
    return is_short or is_katakana or are_proper or not document.turns
