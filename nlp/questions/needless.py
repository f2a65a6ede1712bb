"""Recognise what the analyser takes for a predicate without a subject, but is not worth a vote."""

import re
from collections.abc import Sequence

from nlp.document import Document, Phrase
from nlp.questions.predicates import Predicate

# Greetings, and verbs that have become particles or conjunctions.
_SET_PHRASE = re.compile(
    r"(?:ありがと(?!う)|おはよう|お早う|おめでと|こんにち|こんばん|(?:はじ|初)めまして"
    r"|すみません|すいません|ごめん|お久しぶり|お疲れ(?:様|さま)|いらっしゃいませ(?!ん)|おやすみなさい"
    r"|どういたしまして|なるほど|さようで|ちょうだい|任意で(?![すあし]))"
    r"|(?<=に)(?:よ(?:ると|れば|りますと)|せよ|しろ|(?:わた|渡|亘)って(?![いきく]))|(?<=とは)(?:いえ|言え)(?![なまるずば])"
    r"|(?<=との)こと|(?:本当|ほんと|確か|たしか)に(?![ぁ-ヿ一-鿿])|うわ[あぁー]"
    r"|(?<=そう)(?:いえ|言え)ば|そう(?:いえば|言えば|しましたら|したら)"
    r"|(?<=に)ついて(?![いきくこ行来])|(?<=以下)同[様じ]|(?<=[にと])(?:次いで|対し)|ませ(?![ぁ-ん])"
)
# Thanks, assent, hedges and the formulas of service. Experts give some a subject, and so do we in
# prose. In a dialogue there are too many to pay for.
_SET_IN_SPEECH = re.compile(
    r"ありがとう|有り?難う|そうそう|せっかく(?:な|だ|です)|(?<=と)(?:いう|言う)か|(?<=と)(?:いえ|言え)ば"
    r"|(?:そう(?:な[んの]|だったん|みたい)?|本当|ほんと|もちろん|以上)(?:です|でし[たょ]|だ[ねよな])"
    r"|(?<=以上で)お願い|そう(?:かも|します[とれ])|(?<=そう)な(?:ると|りますと)|(?:確か|たしか)に|(?:な[んに]|何)(?:でしょう|だろう|でしたっけ)"
    r"|(?:(?<![ぁ-ヿ一-鿿])|(?<=もし))"
    r"(?:です|でしょ|だよ|(?:でき|出来|可能であ|よろしけ|[良よ]け)(?:れば|たら))"
    r"|(?:かしこ|畏)まり|承知(?:いた|致)?しま|恐れ入り|恐縮で|失礼(?:いた|致)?しま|申し訳(?:な|ござ|あり)"
    r"|(?<![をでも])(?:お願い|おねがい)(?:(?:いた|致)?しま|申し上げ)|よろしくお|ご?(?:一緒|いっしょ)に(?![なし])"
)
_NO_WORD = re.compile(
    r"[あいすんな]\Z|そっ\Z|ふむ\Z|[（(].*[）)]で|[^（(]*[）)]で"
)  # a cry, or an aside
_GOES_ON = re.compile("[ァ-ヿ一-鿿]")
_AT_PLACE = re.compile(r"(?<!都)[市県沖]で\Z")  # the dictionary takes this で for the copula
_TAKE_COMPLEMENTS = {"する", "なる", "思う", "感じる", "見える", "ある", "存じる"}  # うれしく思う
_NAMING = {
    "普通名詞",
    "サ変名詞",
    "人名",
    "組織名",
    "固有名詞",
    "名詞性名詞接尾辞",
    "名詞性述語接尾辞",
}
_OF_EXISTENCE = {"ある", "ない", "ござる", "ございます", "いかが", "いかがだ", "どう"}
_DOUBTFUL, _FARTHEST_TOPIC = 0.2, 40


def is_worth_asking(document: Document, predicate: Predicate) -> bool:
    """Whether it is outside the title, and is a predicate by more than its form or its place."""
    start = predicate.span.start
    is_guess = bool(document.phrases[predicate.phrase].estimates)  # KNP knows its noun predicates
    return not (
        start < document.title_end
        or (is_guess and (_is_noun(document, predicate) or _is_piece(document, predicate)))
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
    return (
        before.parent == index
        and is_noun
        and particles.endswith(("は", "も", "とか", "って"))
        and particles[0] not in "にでへ"
    )


def _is_noun(document: Document, predicate: Predicate) -> bool:
    """Whether it is a noun with no copula, although it looks like more: 安さ, 高速が, 仙台市で."""
    last, end = predicate.morphemes[-1], predicate.span.end
    if last.conjugation_form == "語幹":
        return document.text[end : end + 1] in ("が", "を")
    if _AT_PLACE.search(document.text, predicate.span.start, end):
        return True
    conjugates = any(m.conjugation_form != "*" for m in predicate.morphemes)
    return last.subpos == "名詞性述語接尾辞" or not (conjugates or last.surface[0] == "で")


def _is_piece(document: Document, predicate: Predicate) -> bool:
    """Whether it is an ending or a cry alone, or in speech the start of a word: 食べ・放題."""
    first, (start, end) = predicate.morphemes[0], predicate.span
    if first.pos in ("判定詞", "助動詞") or _NO_WORD.match(document.text, start, end):
        return True
    is_stem = len(predicate.morphemes) == 1 and first.conjugation_form == "基本連用形"
    return bool(document.turns and is_stem and _GOES_ON.match(document.text, end))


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
