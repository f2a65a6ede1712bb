"""Build a document's questions, whichever analyser or corpus it came from."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from nlp.analysis.sentences import split_sentences
from nlp.document import CASES, Document
from nlp.questions.blanks import place_blank
from nlp.questions.nouns import Noun, find_nouns
from nlp.questions.predicates import Predicate, find_predicates
from nlp.questions.ranking import Scorer
from nlp.questions.records import FIXED_OPTIONS, Kind, Option, Question, Span
from nlp.questions.wording import word_predicate

SHOWN_SENTENCES = 5  # up to and including the predicate's
MOST_PHRASES = 14
# The log odds of being an answer that the likeliest phrase needs. Each further one needs more,
# since a long list costs the worker more than a short one.
LOWEST_SCORE, SCORE_STEP = -10.0, 0.4
# A predicate is an odd option, and is offered only when it may well be right.
LOWEST_EVENT_SCORE = -6.0
_NEAREST_NOUNS = 60  # to either side; bounds the work in a sentence of any length


class Draft(NamedTuple):
    """A question that still has every noun phrase that it could offer."""

    case: str
    predicate: Predicate
    blank: int
    nouns: list[Noun]


def build_questions(
    document: Document, *, cases: Sequence[str] = ("ガ",), following: int = 0
) -> list[Question]:
    """A question for each omitted case, in text order; `following` sentences are shown after it."""
    phrases, questions = document.phrases, []
    sentences = _sentences(document, following)
    scorers = {case: Scorer(phrases, case) for case in cases}
    for case, predicate, blank, nouns in draft_questions(document, cases):
        scores = scorers[case].score(nouns, predicate.phrase)
        sentence = phrases[predicate.phrase].sentence
        shown = Span(
            sentences[max(sentence - SHOWN_SENTENCES + 1, 0)].start,
            sentences[min(sentence + following, len(sentences) - 1)].end,
        )
        wording = word_predicate(document, predicate, case)
        options = (*_choose_options(nouns, scores, predicate), *FIXED_OPTIONS)
        questions.append(
            Question(case, predicate.phrase, predicate.span, wording, blank, shown, options)
        )
    return questions


def draft_questions(document: Document, cases: Sequence[str]) -> Iterator[Draft]:
    phrases, predicates = document.phrases, list(find_predicates(document, cases))
    nouns = find_nouns(document) if predicates else []
    heads = [noun.phrase for noun in nouns]
    for predicate in predicates:
        phrase, (start, end) = phrases[predicate.phrase], predicate.span
        middle = bisect_left(heads, predicate.phrase)
        near = [
            noun
            for noun in nouns[max(middle - _NEAREST_NOUNS, 0) : middle + _NEAREST_NOUNS]
            if 0 <= phrase.sentence - noun.sentence < SHOWN_SENTENCES
            and (noun.end <= start or noun.start >= end)
        ]
        for case in CASES:
            if case in cases and case in phrase.omitted:
                blank = place_blank(phrases, predicate, case)
                whole = [noun for noun in near if not noun.start < blank < noun.end]
                yield Draft(case, predicate, blank, whole)


def _sentences(document: Document, following: int) -> list[Span]:
    """The analysed sentences, and `following` more of any text that was left unanalysed."""
    groups = (list(group) for _, group in groupby(document.phrases, attrgetter("sentence")))
    sentences = [Span(phrases[0].start, phrases[-1].end) for phrases in groups]
    if following and sentences:
        cut = sentences[-1].end
        rest = split_sentences(document.text[cut:])[:following]
        sentences += [Span(cut + start, cut + end) for start, end in rest]
    return sentences


def _choose_options(
    nouns: Sequence[Noun], scores: Sequence[float], predicate: Predicate
) -> list[Option]:
    """The likeliest wordings, each at its nearest earlier mention or else its nearest later one."""
    mentions: dict[str, Noun] = {}
    best: dict[str, float] = {}
    for noun, score in zip(nouns, scores, strict=True):
        if noun.is_event and score < LOWEST_EVENT_SCORE:
            continue
        wording = noun.wording
        if wording not in best:
            mentions[wording], best[wording] = noun, score
        else:
            best[wording] = max(best[wording], score)
            if noun.phrase < predicate.phrase:
                mentions[wording] = noun
    ranked = sorted(best, key=best.__getitem__, reverse=True)[:MOST_PHRASES]
    kept = [w for rank, w in enumerate(ranked) if best[w] > LOWEST_SCORE + SCORE_STEP * rank]
    kind, chosen = Kind.PHRASE, sorted([mentions[wording] for wording in kept])
    return [Option(kind, noun.start, noun.end, noun.phrase) for noun in chosen]
