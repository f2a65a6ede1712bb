"""Find the whole predicate around each phrase that omits a case."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nlp.document import Document, Morpheme, Phrase
from nlp.questions.records import Span

_DO_OR_BECOME = "(?:な[るりっれら]|す[るれ]|し[てたまなよ]|いたし)"
_EXIST = "(?:あ[るりっれ]|な[いくかけ]|ござ)"
# What adds only voice, aspect or mood to the predicate before it. Analysers disagree on where its
# phrases divide, so it is recognised in the text, from any boundary between phrases.
_AUXILIARY = re.compile(
    "(?=[こ事で出可必よなすしい頂く下ほ欲も居知得え])(?:"  # the first letter rules out most
    rf"(?:こと|事)(?:[がもは]?(?:でき|出来|可能)|[がもは]{_EXIST}|[にと]{_DO_OR_BECOME})"
    r"|(?<=こと[がもは])(?:でき|出来|可能)"
    rf"|必要[がはも]{_EXIST}"
    rf"|ように{_DO_OR_BECOME}|(?<=ように|ことに){_DO_OR_BECOME}"
    r"|(?<=[てで])(?:いただ|頂[かきくけこい]|くださ|下さ|ほし[いくか]|欲し[いくか]|もら[わいうえおっ])"
    r"|(?<=て)(?:居|います|いません|も?よろしい)|(?<=ても)よろしい"
    r"|(?:(?<=なければ)|(?<=なくては)|(?<=ないと)|(?<=ては))(?:ならな|なりませ|いけな|いけませ)"
    r"|(?<=かも)(?:しれ|知れ)|(?<=ざるを)[得え])"
)
# These say nothing without the phrase before them: 対象とする, 気をつける.
_LIGHT_VERBS = {"する", "なる"}
_IDIOM_STARTS = {"気を", "気に", "手に", "身に", "目に", "口に", "役に"}
_VERB_STEM = ("動詞", "基本連用形")
_LONGEST_COMPOUND = 8  # phrases to either side


class Predicate(NamedTuple):
    phrase: int  # the one that carries the tags
    first: int  # of the phrases that it covers
    span: Span
    morphemes: Sequence[Morpheme]
    needs_complement: bool


def find_predicates(document: Document, cases: Sequence[str]) -> Iterator[Predicate]:
    """The predicates that omit any of the cases, in order and without overlap."""
    phrases, wanted, free = document.phrases, set(cases), 0
    for index, phrase in enumerate(phrases):
        if not phrase.omitted or index < free or wanted.isdisjoint(phrase.omitted):
            continue
        if any(_continued_until(document, i) >= index for i in range(max(index - 2, 0), index)):
            continue  # the subject is that of the predicate which this one continues
        first = last = index
        while first > max(free, index - _LONGEST_COMPOUND) and _joins_compound(phrases, first):
            first -= 1
        while last < index + _LONGEST_COMPOUND and (end := _continued_until(document, last)) > last:
            last = end
        free = last + 1
        morphemes = _trim([m for part in phrases[first:free] for m in part.morphemes])
        span = Span(morphemes[0].start, morphemes[-1].end)
        before = document.text[phrases[max(first - 1, 0)].start : span.start]
        is_light = morphemes[0].lemma in _LIGHT_VERBS or before in _IDIOM_STARTS
        yield Predicate(index, first, span, morphemes, needs_complement=is_light and first > 0)


def is_auxiliary(text: str, start: int) -> bool:
    """Whether the words from this offset only add to the predicate before them: ことができる."""
    return text.startswith(("こと", "事", "必要"), start) and bool(_AUXILIARY.match(text, start))


def is_state(phrase: Phrase) -> bool:
    """Whether a predicate is an adjective or a noun, rather than a verb."""
    return all(m.pos != "動詞" and m.lemma != "する" for m in phrase.morphemes[:3])


def is_one_word(phrase: Phrase, following: Phrase) -> bool:
    """Whether two phrases may be parts of one word, such as 夏・休み or 戻し・入れる."""
    last, first = phrase.morphemes[-1], following.morphemes[0]
    if last.end < first.start or phrase.sentence != following.sentence:
        return False
    if last.pos == "接頭辞" or first.pos in ("接尾辞", "助詞", "助動詞", "判定詞"):
        return last.pos != "特殊"
    if first.pos not in ("名詞", "動詞", "形容詞", "副詞"):
        return False
    if last.subpos == "括弧終":  # 欧州連合（EU）加盟国
        return first.pos == "名詞"
    is_stem = last.conjugation_form == "語幹" or (last.pos, last.conjugation_form) == _VERB_STEM
    return is_stem or (last.pos == "名詞" and last.subpos not in ("形式名詞", "副詞的名詞"))


def _joins_compound(phrases: Sequence[Phrase], index: int) -> bool:
    """Whether a predicate's phrase makes one word with the phrase before it: 一括登録する."""
    before, first = phrases[index - 1].morphemes[-1], phrases[index].morphemes[0]
    if (before.pos, before.conjugation_form) == _VERB_STEM and first.pos in ("動詞", "接尾辞"):
        return before.end == first.start and not phrases[index - 1].omitted  # 動き回る
    if (
        before.pos == "名詞"
        and first.pos == "動詞"
        and first.lemma != "する"
        and len(before.surface) > 1
    ):
        return False  # an object without its particle: 財布買い換える
    return not (
        phrases[index].starts_bunsetsu
        or before.pos in ("副詞", "助詞", "動詞", "感動詞", "接続詞")
        or before.subpos in ("時相名詞", "読点", "名詞形態指示詞")
        or before.surface == "今"
    )


def _continued_until(document: Document, index: int) -> int:
    """The last phrase of an auxiliary that follows a predicate's phrase, or the phrase itself."""
    phrases, last = document.phrases, index
    words = phrases[index].morphemes
    auxiliary = _AUXILIARY.match(document.text, words[-1].end)
    if auxiliary and any(m.conjugation_form != "*" for m in words):
        while (
            last + 1 < len(phrases)
            and phrases[last + 1].start < auxiliary.end()
            and phrases[last + 1].sentence == phrases[index].sentence
        ):
            last += 1
    return last


def _trim(morphemes: list[Morpheme]) -> list[Morpheme]:
    """A predicate without the marks before it, and the particles and marks after it."""
    end = len(morphemes)
    while end > 1 and _trails(morphemes[end - 1], morphemes[end - 2]):
        end -= 1
    # The dictionary often takes the copula で for the particle.
    last, following = morphemes[end - 1], "".join(m.surface for m in morphemes[end : end + 1])
    end += last.conjugation_form == "*" and following.startswith("で")
    # 見に行く and 予定なので are not quoted as 見 and 予定な.
    end += (last.pos, last.conjugation_form) == _VERB_STEM and following == "に"
    end += last.surface.endswith("な") and following in ("ので", "のに", "の")
    return morphemes[skip_marks(morphemes[:end]) : end]


def _trails(last: Morpheme, before: Morpheme) -> bool:
    if last.pos in ("特殊", "助詞", "接続詞", "感動詞") or last.surface in ("ので", "のに"):
        return True
    if last.surface == "の" or (before.subpos == "読点" and last.conjugation_form == "*"):
        return True
    # 読むの, 読むため, 読むかどう
    joins_clause = last.subpos in ("形式名詞", "副詞的名詞") or last.surface in ("どう", "ともに")
    if joins_clause and (before.conjugation_form != "*" or before.pos == "助詞"):
        return True
    # The dictionary makes words of drawn-out endings, as in ですよねぇ.
    return before.subpos == "終助詞" and last.conjugation_form == "*"


def _leads(first: Morpheme, after: Morpheme) -> bool:
    return first.pos == "特殊" or (first.pos == "感動詞" and after.pos not in ("接尾辞", "判定詞"))


def skip_marks(morphemes: Sequence[Morpheme]) -> int:
    """How many morphemes at the start are bullets, cries, or brackets that stay open."""
    skipped = 0
    while skipped < len(morphemes) - 1 and _leads(morphemes[skipped], morphemes[skipped + 1]):
        if morphemes[skipped].subpos == "括弧始" and any(m.subpos == "括弧終" for m in morphemes):
            break
        skipped += 1
    return skipped
