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
    rf"(?:こと|事)(?:[がもは]?(?:でき|出来|可能)|[がもは]{_EXIST}|[にと]{_DO_OR_BECOME})"
    r"|(?<=こと[がもは])(?:でき|出来|可能)"
    rf"|必要[がはも]{_EXIST}"
    rf"|ように{_DO_OR_BECOME}|(?<=ように|ことに){_DO_OR_BECOME}"
    r"|(?<=[てで])(?:いただ|頂[かきくけこい]|くださ|下さ|ほし[いくか]|欲し[いくか]|もら[わいうえおっ])"
    r"|(?:(?<=なければ)|(?<=なくては)|(?<=ないと)|(?<=ては))(?:ならな|なりませ|いけな|いけませ)"
    r"|(?<=かも)(?:しれ|知れ)|(?<=ざるを)[得え]"
)
# Greetings, and verbs that have become particles or conjunctions.
_SET_PHRASE = re.compile(
    r"(?:ありがと(?!う)|おはよう|お早う|おめでと|こんにち|こんばん|(?:はじ|初)めまして"
    r"|すみません|すいません|ごめん|お久しぶり|お疲れ(?:様|さま)|いらっしゃいませ(?!ん)|おやすみなさい"
    r"|どういたしまして|なるほど|さようで|ちょうだい|任意で(?![すあし]))"
    r"|(?<=に)(?:よ(?:ると|れば|りますと)|せよ|しろ|(?:わた|渡|亘)って(?![いきく]))|(?<=とは)(?:いえ|言え)(?![なまるずば])"
    r"|(?<=との)こと|(?:本当|ほんと|確か|たしか)に(?![ぁ-ヿ一-鿿])|うわ[あぁー]"
    r"|(?<=そう)(?:いえ|言え)ば|そう(?:いえば|言えば|しましたら|したら)"
    r"|(?<=以下)同[様じ]|(?<=[にと])(?:次いで|対し)|ませ(?![ぁ-ん])"
)
# Thanks, assent and hedges. Experts give some a subject, and so do we in prose. In a dialogue there
# are too many to pay for.
_SET_IN_SPEECH = re.compile(
    r"ありがとう|有り?難う|そうそう|せっかく(?:な|だ|です)|(?<=と)(?:いう|言う)か|(?<=と)(?:いえ|言え)ば"
    r"|(?<![ぁ-ヿ一-鿿])(?:(?:そう(?:な[んの]|だったん)?|本当|ほんと)(?:です(?!と)|でした|だ[ねよな])"
    r"|です|でしょ|だよ|(?:でき|出来)(?:れば|たら))"
)
_AT_PLACE = re.compile(r"(?<!都)[市県沖]で\Z")  # the dictionary takes this で for the copula
# These say nothing without the phrase before them: 対象とする, 気をつける.
_LIGHT_VERBS = {"する", "なる"}
_TAKE_COMPLEMENTS = {*_LIGHT_VERBS, "思う", "感じる", "見える", "ある", "存じる"}  # うれしく思う
_IDIOM_STARTS = {"気を", "気に", "手に", "身に", "目に", "口に", "役に"}
_VERB_STEM = ("動詞", "基本連用形")
_NAMING = {
    "普通名詞",
    "サ変名詞",
    "人名",
    "組織名",
    "固有名詞",
    "名詞性名詞接尾辞",
    "名詞性述語接尾辞",
}
_OF_EXISTENCE = {"ある", "ない", "ござる", "ございます", "いかが", "いかがだ"}
_DOUBTFUL, _FARTHEST_TOPIC = 0.2, 40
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


def is_worth_asking(document: Document, predicate: Predicate) -> bool:
    """Whether it is outside the title, and is a predicate by more than its form or its place."""
    start = predicate.span.start
    is_guess = bool(document.phrases[predicate.phrase].estimates)  # KNP knows its noun predicates
    return not (
        start < document.title_end
        or (is_guess and _is_noun(document, predicate))
        or is_set_phrase(document, start)
        or _is_adverb(document.phrases, predicate.phrase)
    )


def has_topic_as_subject(phrases: Sequence[Phrase], index: int) -> bool:
    """Whether the analyser is in doubt about a verb whose topic cannot be its object as well.

    Few things act in the corpora, so in 新製品は軽さを重視している it looks for a person.
    """
    if _says_topic_exists(phrases, index):
        return True
    if phrases[index].estimate("ガ").doubt < _DOUBTFUL:
        return False
    particles = set()
    for child in phrases[max(index - _FARTHEST_TOPIC, 0) : index]:
        words = [m for m in child.morphemes if m.pos != "特殊"]
        if child.parent == index and len(words) > 1 and words[-2].subpos in _NAMING:
            particles.add(words[-1].surface)
    return particles >= {"は", "を"}


def _says_topic_exists(phrases: Sequence[Phrase], index: int) -> bool:
    """Whether ある or いかが comes right after its subject: 時代とかありますか."""
    phrase = phrases[index]
    if not (index and phrase.estimates and phrase.morphemes[0].lemma in _OF_EXISTENCE):
        return False
    before = phrases[index - 1]
    particles = "".join(m.surface for m in before.morphemes if m.pos == "助詞")
    is_noun = before.morphemes[0].pos in ("名詞", "接頭辞")
    return before.parent == index and is_noun and particles in ("は", "も", "とか", "って")


def _is_noun(document: Document, predicate: Predicate) -> bool:
    """Whether it is a noun with no copula, although it looks like more: 安さ, 高速が, 仙台市で."""
    last, end = predicate.morphemes[-1], predicate.span.end
    if last.conjugation_form == "語幹":
        return document.text[end : end + 1] in ("が", "を")
    if _AT_PLACE.search(document.text, predicate.span.start, end):
        return True
    conjugates = any(m.conjugation_form != "*" for m in predicate.morphemes)
    return last.subpos == "名詞性述語接尾辞" or not (conjugates or last.surface[0] == "で")


def _is_adverb(phrases: Sequence[Phrase], index: int) -> bool:
    """Whether an adjective only says how the next verb is done: 小さく巻く, 顕著に表れる."""
    phrase, word = phrases[index], phrases[index].morphemes[-1]
    if word.pos != "形容詞" or not word.conjugation_form.endswith("基本連用形"):
        return False
    if phrase.parent != index + 1 or (index and phrases[index - 1].parent == index):
        return False
    verb = phrases[index + 1].morphemes[0]
    return verb.pos != "形容詞" and verb.lemma not in _TAKE_COMPLEMENTS


def is_set_phrase(document: Document, start: int) -> bool:
    """Whether the words from this offset look like a predicate but have no subject to name."""
    is_spoken = bool(document.turns and _SET_IN_SPEECH.match(document.text, start))
    return is_spoken or bool(_SET_PHRASE.match(document.text, start))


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
    if (before.pos, before.conjugation_form) == _VERB_STEM and first.pos == "動詞":
        return before.end == first.start and not phrases[index - 1].omitted  # 動き回る
    return not (
        phrases[index].starts_bunsetsu
        or before.pos in ("副詞", "助詞", "動詞", "感動詞", "接続詞")
        or before.subpos in ("時相名詞", "読点", "名詞形態指示詞")
    )


def _continued_until(document: Document, index: int) -> int:
    """The last phrase of an auxiliary that follows a predicate's phrase, or the phrase itself."""
    phrases, last = document.phrases, index
    auxiliary = _AUXILIARY.match(document.text, phrases[index].end)
    if auxiliary and any(m.conjugation_form != "*" for m in phrases[index].morphemes):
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
    if morphemes[end - 1].conjugation_form == "*":
        end += [m.surface[0] for m in morphemes[end : end + 1]] == ["で"]
    return morphemes[skip_marks(morphemes[:end]) : end]


def _trails(last: Morpheme, before: Morpheme) -> bool:
    if last.pos in ("特殊", "助詞", "接続詞", "感動詞") or last.surface in ("ので", "のに"):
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
