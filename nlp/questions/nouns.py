"""Find the noun phrases of a document, from which options are chosen."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from nlp.document import Document, Morpheme, Phrase
from nlp.questions.predicates import is_set_phrase, skip_marks

_NOUN_POS = {"名詞", "未定義語"}
_NOUN_SUBPOS = {"名詞性名詞接尾辞", "名詞性名詞助数辞", "名詞性特殊接尾辞", "名詞性述語接尾辞"}
_NOUN_SUBPOS |= {"名詞形態指示詞"}
_AFTER_NOUN = {"が", "を", "の", "は", "も", "や", "に", "と", "です", "だ", "な"}
# Tagged as nouns or suffixes, but read as particles and marks.
_NOT_PART_OF_NOUN = {"等", "など", "以外", "ごと", "．"}
_NOT_PART_OF_NOUN |= {"とか", "かな", "ない", "いい", "もん", "ほど", "ずつ"}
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
_NAMES_NOTHING = re.compile(
    "よう|ほど|くらい|ぐらい|ため|為|際|頃|とおり|まま|.*ので|もん|わけ|はず"  # these join clauses
    "|氏|さん|さま|くん|ちゃん"
    # What the dictionary makes of endings and sounds.
    "|[ぁ-ゟー〜～]|[ぁ-ゟ]{0,2}[ぁぃぅぇぉっー〜～]+|[ぁぃぅぇぉっゃゅょんー].*"
    "|かな|かも|いう|よる|よい|なんか|あらら?|せっかく|中々|尚|ちゃ"
    "|.*(?:ない|いい|いいん|ません|ちゃうし|[しせり]たい|[きて]ちゃ)"
)
# What follows a word that is no noun after all.
_AFTER_NO_NOUN = re.compile(
    "的|(?<=[さり])そう|っと|(?<=ッ)[とて]"  # 基本的, 良さそう, ツルっと
    "|(?<=もの)(?:ね|の[、，])|(?<=[でま]すし)[ね、。]|(?<=敵)わ|(?<=完)食"
    "|(?:(?<=お決まり)|(?<=ご存[じ知])|(?<=お[持済あ][ちみり]))で"
)
# Conversation is full of these, and never makes them the subject of another predicate.
_EMPTY_IN_SPEECH = {"こと", "度", "一番", "いうの", "いうこと"}
_CITATION = re.compile(r"(?<=[\[［])\d+[\]］]")
_NUMBER_IN_NAME = re.compile(r"第?\d+号")  # 台風14号
# In 委員長（カナダ）が, the particle is the first noun's.
_ASIDE = re.compile(r"[」』]?[（(][^（）()]{1,40}[）)](?P<particles>[がはもをにのとでへ]{0,2})")
_DATE = re.compile(
    r"(?:[\d年月日時分秒:：/()（）火水木金土曜 　]|午[前後]|平成|令和|更新|配信|投稿)+"
)
_LONGEST_DATE = 40
# ㎝ and ㌔, which the dictionary takes for marks.
_UNIT = re.compile("[℃\u3300-\u3357\u3380-\u33df]")
_KATAKANA = re.compile("[ァ-ヿ]+")
_PROPER_NOUNS = {"人名", "地名", "組織名", "固有名詞"}
_ADVERBIAL = {"時相名詞", "副詞的名詞", "形式名詞", "名詞形態指示詞", "名詞性名詞助数辞"}
# A headline that ends in one of these is about the noun before it.
_ACTIONS = {
    "購入",
    "発売",
    "登場",
    "入荷",
    "採用",
    "使用",
    "オープン",
    "開催",
    "誕生",
    "完成",
    "到着",
    "搭載",
}
# A compound that ends in one of these is about the noun before it wherever it stands: 会員専用の.
_RELATIONS = {"専用", "中心", "発行", "主催", "無料", "限定"}
# These stand before another noun without making a compound of it.
_PRONOUNS = {
    "私",
    "わたし",
    "僕",
    "俺",
    "あなた",
    "あと",
    "今",
    "何",
    "なに",
    "自分",
    "みんな",
    "全部",
}
_BREAKS_COMPOUND = {"括弧始", "括弧終", "読点", "句点"}


class Noun(NamedTuple):
    start: int
    end: int
    wording: str
    sentence: int
    phrase: int  # its head's
    head: Morpheme
    marker: str  # what follows the head: は, を, には, a copula, or nothing
    is_event: bool  # a sentence's main predicate, of which the next may say 簡単です or ためです


def find_nouns(document: Document) -> list[Noun]:
    """The noun phrases in order, without particles and marks: at most one a bunsetsu or aside."""
    phrases, nouns = document.phrases, list[Noun]()
    firsts = [index for index, phrase in enumerate(phrases) if _starts_noun(phrase)]
    for before, (first, end) in zip([0, *firsts], pairwise([*firsts, len(phrases)]), strict=False):
        noun = _noun(document, first, end)
        if noun is None:
            nouns += _event(document, first, end)
            continue
        start, modifier = noun.start, phrases[before].morphemes[0]
        if nouns and _continues(document.text, nouns[-1], start, phrases[first].morphemes[0]):
            start = nouns.pop().start
        elif noun.wording in _LIGHT_NOUNS and first and phrases[first - 1].parent == first:
            is_free = not (nouns and nouns[-1].end > modifier.start)
            start = modifier.start if is_free and modifier.pos != "特殊" else start
        if start < noun.start:
            noun = noun._replace(start=start, wording=_wording(document, start, noun.end))
        nouns.append(noun)
    return [noun for noun in nouns if _names_something(document, noun)]


def _noun(document: Document, first: int, end: int) -> Noun | None:
    """The compound noun of a bunsetsu's phrases, unless they have none or it is a verb's stem."""
    phrases, text, found = document.phrases, document.text, _find_head(document.phrases, first, end)
    if not found or (marker := _marker(phrases[found[0]].morphemes[found[1] + 1 :])) == "動詞":
        return None
    index, position = _main_noun(phrases, first, found, marker)
    phrase, start = phrases[index], phrases[first].start
    head = phrase.morphemes[position]
    if aside := _ASIDE.match(text, head.end):
        marker = aside["particles"]
    elif phrases[first].morphemes[0].surface == "（":
        marker = "（"
    if start < head.start:
        start = _compound_start(phrases[first : index + 1], head)
        start = max(start, text.rfind("｜", start, head.start) + 1)  # where a word with ruby starts
    unit = _UNIT.match(text, head.end, phrase.end)
    stop = unit.end() if unit else head.end - _includes_no(head)
    wording = _wording(document, start, stop)
    return Noun(start, stop, wording, phrase.sentence, index, head, marker, is_event=False)


def _starts_noun(phrase: Phrase) -> bool:
    return phrase.starts_bunsetsu or phrase.morphemes[0].surface == "（"


def _main_noun(
    phrases: Sequence[Phrase], first: int, head: tuple[int, int], marker: str
) -> tuple[int, int]:
    """The head, or the noun before it of which it says something: 仙台店オープン。"""
    index, position = head
    phrase = phrases[index]
    lemma = phrase.morphemes[position].lemma
    ends_headline = not marker and phrase.parent is None and lemma in _ACTIONS
    if ends_headline or (lemma in _RELATIONS and marker not in ("が", "は", "を")):
        return _find_head(phrases, first, index) or head
    return head


def _event(document: Document, first: int, end: int) -> list[Noun]:
    """A bunsetsu's predicate, if it ends its sentence or all but a word like ちょうだい or 思う."""
    phrases = document.phrases
    parent = phrases[end - 1].parent
    if parent is not None and not (parent == end and phrases[parent].parent is None):
        return []
    conjugated = [m for m in phrases[end - 1].morphemes if m.conjugation_form != "*"]
    if not conjugated or (parent is not None and not any(m.pos == "動詞" for m in conjugated)):
        return []
    words = [m for phrase in phrases[first:end] for m in phrase.morphemes]
    head = conjugated[-1]
    start = min(words[skip_marks(words)].start, head.start)
    if is_set_phrase(document, start):
        return []
    wording = _wording(document, start, head.end)
    return [Noun(start, head.end, wording, phrases[first].sentence, end - 1, head, "", True)]


def _wording(document: Document, start: int, end: int) -> str:
    return "".join(document.text[start:end].split())


def _continues(text: str, noun: Noun, start: int, word: Morpheme) -> bool:
    """Whether a bunsetsu that starts with this word goes on with a name that the parse divided."""
    if noun.is_event or not noun.end == start == word.start:
        return False
    head = noun.head
    if word.pos == "接尾辞" or head.subpos == "数詞" or _NUMBER_IN_NAME.match(text, start):
        return True
    if word.subpos in ("数詞", "時相名詞"):  # 3月11日午前 is one, but 女子4人 need not be
        return head.subpos in ("名詞性名詞助数辞", "時相名詞") or "Ａ" <= head.surface[-1] <= "ｚ"
    if not (head.pos == word.pos == "名詞" and all(map(_may_be_part, (head, word)))):
        return False
    # Other nouns that touch are more often two, between which speech has dropped a particle.
    is_short = len(head.surface) == 1 or len(word.surface) == 1
    is_katakana = bool(_KATAKANA.fullmatch(head.surface + word.surface))
    return is_short or is_katakana or {head.subpos, word.subpos} <= _PROPER_NOUNS


def _may_be_part(word: Morpheme) -> bool:
    return word.subpos not in _ADVERBIAL and word.lemma not in _PRONOUNS


def _names_something(document: Document, noun: Noun) -> bool:
    """Whether it is no connective, ending (ー), bare suffix (氏), stem, citation or dateline."""
    if noun.is_event:
        return True
    text, wording = document.text, noun.wording
    return not (
        _NAMES_NOTHING.fullmatch(wording)
        or _AFTER_NO_NOUN.match(text, noun.end)
        or _CITATION.match(text, noun.start)
        or (document.turns and wording in _EMPTY_IN_SPEECH)
        or (_DATE.fullmatch(wording) and _is_dateline(document, noun))
    )


def _is_dateline(document: Document, date: Noun) -> bool:
    """Whether a date is in the title, or has a line to itself."""
    before = document.text[max(date.start - _LONGEST_DATE, 0) : date.start + 1].splitlines()[-1]
    after = document.text[date.start + 1 : date.end + _LONGEST_DATE].splitlines()[:1]
    return date.end <= document.title_end or bool(_DATE.fullmatch("".join([before, *after])))


def acts_as_noun(phrase: Phrase, position: int) -> bool:
    """Whether a word is a noun that the dictionary mistook: 香りが, 健康を, 一人ひとりの."""
    if position + 1 == len(phrase.morphemes):
        return False
    word, after = phrase.morphemes[position : position + 2]
    if word.pos == "副詞":
        return after.surface in ("が", "を", "の")
    if (word.pos, word.conjugation_form) in (("動詞", "基本連用形"), ("形容詞", "語幹")):
        return after.surface in _AFTER_NOUN or after.subpos == "括弧終"
    return after.surface == "を"


def _is_name(phrase: Phrase, position: int) -> bool:
    """Whether a suffix shows a word to be a name: the dictionary takes 川澄さん's 澄 for a verb."""
    return any(
        m.subpos == "名詞性名詞接尾辞" for m in phrase.morphemes[position + 1 : position + 2]
    )


def _includes_no(word: Morpheme) -> bool:
    """Whether a word ends in の: the dictionary has 自然の as a form of an adjective."""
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


def _compound_start(phrases: Sequence[Phrase], head: Morpheme) -> int:
    """Where a compound starts: after any bracket, comma, bullet or particle."""
    start = None
    for phrase in phrases:
        for morpheme in phrase.morphemes:
            if morpheme is head:
                break
            if _breaks_compound(morpheme):
                start = None
            elif start is None and morpheme.pos != "特殊":
                start = morpheme.start
    return head.start if start is None else start


def _breaks_compound(word: Morpheme) -> bool:
    return word.subpos in _BREAKS_COMPOUND or word.pos == "助詞" or word.surface[0] in "…‥"


def _marker(following: Sequence[Morpheme]) -> str:
    """The particles after a noun, and the part of speech of any conjugated word after them."""
    marker = ""
    for morpheme in following:
        if morpheme.pos == "助詞":
            marker += morpheme.surface
        elif morpheme.conjugation_form != "*":
            return marker[-3:] + morpheme.pos
    return marker[-3:]
