"""Choose where （＿＿）が, を or に reads naturally.

The blank starts at the predicate and moves left over its dependents for as long as the usual word
order asks: a subject comes before objects and adverbs, but after topics and other clauses.
"""

from collections.abc import Sequence
from itertools import pairwise, zip_longest

from nlp.document import Morpheme, Phrase
from nlp.questions.compounds import acts_as_noun
from nlp.questions.participants import HONORIFICS
from nlp.questions.predicates import Predicate, is_one_word, skip_marks

_COMES_BEFORE = {
    "ガ": {"を", "に", "へ", "と", "で", "から", "まで", "より", "も", "でも", "しか", "など"},
    "ヲ": {"に", "へ", "と"},
    "ニ": {"を", "と"},
}
# Verbs that work as particles: について, として, によって.
_PARTICLE_VERBS = {
    "ついて",
    "つき",
    "して",
    "よって",
    "より",
    "対して",
    "関して",
    "おいて",
    "向けて",
}
_FARTHEST = 40  # phrases
_LONGEST_ADDRESS = 4  # words


def place_blank(phrases: Sequence[Phrase], predicate: Predicate, case: str) -> int:
    first, head = predicate.first, predicate.phrase
    lowest = max(head - _FARTHEST, 0)
    while first > lowest and first <= (phrases[first - 1].parent or -1) <= head:
        child = start = first - 1
        while start > lowest and start <= (phrases[start - 1].parent or -1) <= child:
            start -= 1
        if not _comes_before(phrases[start:first], predicate, first == predicate.first, case):
            break
        first = start
    while first > lowest and is_one_word(phrases[first - 1], phrases[first]):
        if first > 1 and _ends_clause(phrases, first - 1):
            break
        first -= 1
    morphemes = [m for phrase in phrases[first : predicate.first] for m in phrase.morphemes]
    if morphemes and (not first or phrases[first - 1].sentence < phrases[first].sentence):
        morphemes = morphemes[_skip_address(morphemes) :]
    morphemes += predicate.morphemes
    return morphemes[skip_marks(morphemes)].start


def _skip_address(words: Sequence[Morpheme]) -> int:
    """How many words at the start call to someone: Aさん、"""
    for count, (word, after) in enumerate(pairwise(words[:_LONGEST_ADDRESS]), 2):
        if word.surface in HONORIFICS and after.subpos == "読点":
            return count
    return 0


def _ends_clause(phrases: Sequence[Phrase], index: int) -> bool:
    """Whether a verb's stem ends a clause, as in レースを終え銅メダルを, and starts no compound."""
    before, phrase, following = phrases[index - 1 : index + 2]
    return (
        before.morphemes[-1].surface in ("を", "に")
        and phrase.morphemes[-1].pos == "動詞"
        and following.morphemes[0].pos == "名詞"
        and phrase.parent != index + 1
    )


def _comes_before(
    dependent: Sequence[Phrase], predicate: Predicate, is_adjacent: bool, case: str
) -> bool:
    """Whether the blank belongs before a dependent, given as all the phrases under it."""
    phrase = dependent[-1]
    words = [m for m in phrase.morphemes if m.pos != "特殊"] or phrase.morphemes
    last = words[-1]
    if last.surface == "です":  # 特にないです、よろしく
        return False
    if _modifies_noun(last) or (phrase.link != "D" and not any(map(_is_verb, words))):
        return True
    if phrase.morphemes[-1].subpos == "読点" or words[0].subpos == "副詞的名詞":
        return False
    if last.surface[-1] in "にとく" and is_adjacent and predicate.needs_complement:
        return True
    before = dependent[-2].morphemes[-1].surface if len(dependent) > 1 else ""
    if before in ("に", "と") and words[0].surface in _PARTICLE_VERBS:
        return case == "ガ" and last.surface != "は" and not _has_clause(dependent[:-1])
    # Before a clause, the blank would be read as that clause's own.
    if _has_clause(dependent):
        return False
    if last.pos == "助詞":
        return last.surface in _COMES_BEFORE[case]
    if last.pos in ("接続詞", "感動詞") or last.subpos == "時相名詞":
        return False
    return (
        (is_adjacent or case == "ガ")
        and last.conjugation_form[-2:] != "テ形"
        and phrase.link == "D"
    )


def _modifies_noun(last: Morpheme) -> bool:
    form = last.conjugation_form
    return (
        last.surface in ("の", "や")
        or "連体" in last.pos + last.subpos + form
        or form.endswith(("基本形", "タ形"))
    )


def _is_verb(morpheme: Morpheme) -> bool:
    return morpheme.pos in ("動詞", "判定詞", "形容詞")


def _has_clause(phrases: Sequence[Phrase]) -> bool:
    for phrase in phrases:
        for word, after in zip_longest(phrase.morphemes, phrase.morphemes[1:]):
            is_verb = word.pos in ("動詞", "判定詞", "助動詞")
            if word.surface == "が" or (is_verb and not (after and acts_as_noun(word, after))):
                return True
    return False
