"""Build a document's questions, whichever analyser or corpus it came from."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nlp.document import CASES, Document
from nlp.questions.blanks import place_blank
from nlp.questions.context import Context
from nlp.questions.nouns import Noun, find_nouns
from nlp.questions.predicates import (
    Predicate,
    find_predicates,
    has_topic_as_subject,
    is_state,
    is_worth_asking,
)
from nlp.questions.ranking import Scorer
from nlp.questions.records import FIXED_OPTIONS, Kind, Option, Question, Span
from nlp.questions.wording import quote_predicate

MOST_PHRASES = 14
# The log odds of being an answer that the likeliest phrase needs. Each further one needs more,
# since a long list costs the worker more than a short one.
LOWEST_SCORE, SCORE_STEP = -8.2, 0.25
# A predicate is an odd option, and is offered only when it may well be right. Less is asked of it
# as the subject of a state in prose (残念だ, ためだ), where it at least reads naturally.
LOWEST_EVENT_SCORE, LOWEST_EVENT_SCORE_OF_STATE = -2.7, -6.5
_NEAREST_NOUNS = 80  # to either side; bounds the work in a sentence of any length


class Draft(NamedTuple):
    """A question that still has every noun phrase that it could offer."""

    case: str
    predicate: Predicate
    blank: int
    shown: Span
    nouns: list[Noun]


def build_questions(
    document: Document, *, cases: Sequence[str] = ("ガ",), following: int = 0
) -> list[Question]:
    """A question for each omitted case, in text order; `following` sentences are shown after it."""
    questions = []
    scorers = {case: Scorer(document, case) for case in cases}
    for case, predicate, blank, shown, nouns in draft_questions(document, cases, following):
        phrase = document.phrases[predicate.phrase]
        is_lenient = is_state(phrase) and not document.turns
        lowest_event = LOWEST_EVENT_SCORE_OF_STATE if is_lenient else LOWEST_EVENT_SCORE
        scored = zip(nouns, scorers[case].score(nouns, predicate), strict=True)
        fitting = [(n, score) for n, score in scored if not n.is_event or score >= lowest_event]
        options = (*_choose_options(fitting, predicate), *FIXED_OPTIONS)
        wording = quote_predicate(document, predicate, case)
        doubt = phrase.estimate(case).doubt
        questions.append(
            Question(case, predicate.phrase, predicate.span, wording, blank, shown, options, doubt)
        )
    return questions


def draft_questions(
    document: Document, cases: Sequence[str], following: int = 0
) -> Iterator[Draft]:
    predicates = [p for p in find_predicates(document, cases) if is_worth_asking(document, p)]
    if not predicates:
        return
    phrases, nouns, context = document.phrases, find_nouns(document), Context(document, following)
    heads = [noun.phrase for noun in nouns]
    for predicate in predicates:
        phrase, (start, end) = phrases[predicate.phrase], predicate.span
        middle, shown = bisect_left(heads, predicate.phrase), context.shown(phrase.sentence)
        near = [
            noun
            for noun in nouns[max(middle - _NEAREST_NOUNS, 0) : middle + _NEAREST_NOUNS]
            if noun.start >= shown.start
            and noun.sentence <= phrase.sentence
            and (noun.end <= start or noun.start >= end)
        ]
        for case in CASES:
            if case == "ガ" and has_topic_as_subject(phrases, predicate.phrase):
                continue
            if case in cases and case in phrase.omitted:
                blank = place_blank(phrases, predicate, case)
                whole = [noun for noun in near if not noun.start < blank < noun.end]
                yield Draft(case, predicate, blank, shown, whole)


def _choose_options(scored: Sequence[tuple[Noun, float]], predicate: Predicate) -> list[Option]:
    """The likeliest wordings, each at its nearest earlier mention or else its nearest later one."""
    mentions: dict[str, Noun] = {}
    best: dict[str, float] = {}
    for noun, score in scored:
        wording = noun.wording
        if wording not in best:
            mentions[wording], best[wording] = noun, score
        else:
            best[wording] = max(best[wording], score)
            if noun.phrase < predicate.phrase:
                mentions[wording] = noun
    ranked = sorted(best, key=best.__getitem__, reverse=True)[:MOST_PHRASES]
    kept = [w for rank, w in enumerate(ranked) if best[w] > LOWEST_SCORE + SCORE_STEP * rank]
    chosen = sorted([mentions[wording] for wording in kept])
    return [Option(Kind.PHRASE, noun.start, noun.end, noun.phrase) for noun in chosen]
