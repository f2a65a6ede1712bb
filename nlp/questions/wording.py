"""Put a predicate in the plain form that reads naturally in 何（誰）が「…」."""

from collections.abc import Sequence

from nlp.document import Document, Morpheme
from nlp.questions.predicates import Predicate

PARTICLES = {"ガ": "が", "ヲ": "を", "ニ": "に"}

# Humble verbs, which sound archaic once their ます is gone.
_PLAIN = {"おる": "いる", "いたす": "する", "致す": "する", "ござる": "ある", "御座る": "ある"}
_PAST_AND_NEGATIVE = {
    "する": ("した", "しない"),
    "くる": ("きた", "こない"),
    "ある": ("あった", "ない"),
    "いる": ("いた", "いない"),
    "行く": ("行った", "行かない"),
    "いく": ("いった", "いかない"),
}
_CONSONANT_PAST = dict(
    zip("くぐすつるうぬぶむ", "いた いだ した った った った んだ んだ んだ".split(), strict=True)  # noqa: SIM905
)
_CONSONANT_NEGATIVE = dict(zip("くぐすつるうぬぶむ", "かがさたらわなばま", strict=True))
# These tell how the writer knows or offers the event, and are no part of it.
_MODAL = {"ます", "のだ", "んだ", "ようだ", "様だ", "だろう", "でしょう", "みたいだ", "わけだ"}
_ALREADY_PLAIN = {"やすい", "にくい", "聖なる"}  # adjectives that the dictionary takes for nouns


def word_predicate(document: Document, predicate: Predicate, case: str) -> str:
    morphemes = [*_complement(document, predicate, case), *predicate.morphemes]
    is_past = is_negative = False
    while len(morphemes) > 1:
        last, before = morphemes[-1], morphemes[-2]
        if last.lemma == "ぬ" and before.conjugation_form == "未然形":
            is_negative = True
        elif not _is_left_out(last, before):
            break
        is_past |= last.conjugation_form.endswith("タ形")
        morphemes.pop()

    last = morphemes.pop()
    stem = "".join([document.text[m.start : m.end] for m in morphemes if m.subpos[:2] != "括弧"])
    if last.surface in _ALREADY_PLAIN:
        return stem + last.surface
    is_honoured = bool(morphemes) and morphemes[-1].surface == "お" and last.pos == "動詞"
    if is_honoured and last.conjugation_form == "基本連用形":
        return stem + last.surface + "する"
    if last.conjugation_form == "*":
        is_verb = last.subpos == "サ変名詞" and predicate.morphemes[-1] is last
        return stem + document.text[last.start : last.end] + ("する" if is_verb else "だ")
    is_past |= last.conjugation_form.endswith("タ形")
    return stem + _conjugate(last, is_past, is_negative)


def _complement(document: Document, predicate: Predicate, case: str) -> Sequence[Morpheme]:
    if not predicate.needs_complement:
        return ()
    phrases, first = document.phrases, predicate.first - 1
    particle = phrases[first].morphemes[-1].surface
    if phrases[first].parent != predicate.phrase or particle in ("が", PARTICLES[case]):
        return ()
    if particle[-1] not in "にとをく":
        return ()
    while first and not phrases[first].starts_bunsetsu:
        first -= 1
    morphemes = [m for phrase in phrases[first : predicate.first] for m in phrase.morphemes]
    return () if morphemes[0].subpos in ("形式名詞", "副詞的名詞") else morphemes


def _is_left_out(last: Morpheme, before: Morpheme) -> bool:
    if last.pos in ("特殊", "助詞", "接続詞") or last.lemma in _MODAL:
        return True
    # After 高い or ません, です is politeness; after a noun it is the predicate.
    follows_predicate = before.conjugation_form.endswith(("基本形", "タ形", "連体形"))
    if last.pos == "判定詞" or last.lemma == "です":
        return follows_predicate or before.surface in ("の", "ん", "から", "だけ", *_ALREADY_PLAIN)
    return follows_predicate and last.subpos in ("形式名詞", "副詞的名詞")


def _conjugate(morpheme: Morpheme, is_past: bool, is_negative: bool) -> str:
    lemma = _PLAIN.get(morpheme.lemma, morpheme.lemma)
    if morpheme.conjugation_type == "ザ変動詞":
        lemma = lemma.replace("ずる", "じる")
    if lemma == "ぬ":  # the dictionary's mistake for the ん of んだ
        return ""
    if lemma == "べし":
        return "べきだ"
    if not (is_past or is_negative):
        return lemma
    stem, ending = lemma[:-1], lemma[-1]
    if lemma in _PAST_AND_NEGATIVE and morpheme.surface not in ("いり", "いっ", "いら"):
        past, negative = _PAST_AND_NEGATIVE[lemma]
    elif ending == "だ":
        past, negative = stem + "だった", stem + "ではない"
    elif ending == "い":
        past, negative = stem + "かった", stem + "くない"
    elif morpheme.conjugation_type.startswith("子音動詞") and ending in _CONSONANT_PAST:
        past, negative = stem + _CONSONANT_PAST[ending], stem + _CONSONANT_NEGATIVE[ending] + "ない"
    elif lemma.endswith("する"):
        past, negative = lemma[:-2] + "した", lemma[:-2] + "しない"
    else:
        past, negative = stem + "た", stem + "ない"
    if not is_negative:
        return past
    return negative[:-1] + "かった" if is_past else negative
