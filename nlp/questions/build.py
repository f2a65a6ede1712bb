"""Build a document's questions, whichever analyser or corpus it came from."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nlp.analysis.sentences import split_sentences
from nlp.document import CASES, Document
from nlp.questions.blanks import place_blank
from nlp.questions.nouns import Noun, find_nouns
from nlp.questions.predicates import Predicate, find_predicates, is_state
from nlp.questions.ranking import Weights, describe_noun, describe_places, shipped_weights
from nlp.questions.records import FIXED_OPTIONS, Kind, Option, Question, Span
from nlp.questions.wording import word_predicate

SHOWN_SENTENCES = 5  # up to and including the predicate's
MOST_PHRASES = 14
# The log odds of being an answer that the likeliest phrase needs. Each further one needs more,
# since a long list costs the worker more than a short one.
LOWEST_SCORE, SCORE_STEP = -9.5, 0.4
_NEAREST_NOUNS = 60  # to either side; bounds the work in a sentence of any length


class Draft(NamedTuple):
    """A question that still has every noun phrase that it could offer."""

    case: str
    predicate: Predicate
    blank: int
    nouns: list[Noun]


def build_questions(
    document: Document,
    *,
    cases: Sequence[str] = ("ガ",),
    following: int = 0,
    weights: Weights | None = None,
) -> list[Question]:
    """A question for each omitted case, in text order; `following` sentences are shown after it."""
    phrases, questions = document.phrases, []
    sentences = _sentences(document, following)
    own_scores: dict[str, dict[int, float]] = {case: {} for case in cases}
    for case, predicate, blank, nouns in draft_questions(document, cases):
        weight, known = (weights or shipped_weights())[case].get, own_scores[case]
        scores = []
        places = describe_places(phrases, nouns, predicate.phrase)
        for noun, (by_class, by_marker) in zip(nouns, places, strict=True):
            if noun.phrase not in known:
                known[noun.phrase] = sum([weight(f, 0.0) for f in describe_noun(phrases, noun)])
            scores.append(known[noun.phrase] + weight(by_class, 0.0) + weight(by_marker, 0.0))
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
        takes_events = is_state(phrase)
        middle = bisect_left(heads, predicate.phrase)
        near = [
            noun
            for noun in nouns[max(middle - _NEAREST_NOUNS, 0) : middle + _NEAREST_NOUNS]
            if 0 <= phrase.sentence - phrases[noun.phrase].sentence < SHOWN_SENTENCES
            and (noun.end <= start or noun.start >= end)
            and (takes_events or not noun.is_event)
        ]
        for case in CASES:
            if case in cases and case in phrase.omitted:
                blank = place_blank(phrases, predicate, case)
                yield Draft(
                    case, predicate, blank, [n for n in near if not n.start < blank < n.end]
                )


def _sentences(document: Document, following: int) -> list[Span]:
    """The analysed sentences, and `following` more of any text that was left unanalysed."""
    starts = {phrase.sentence: phrase for phrase in reversed(document.phrases)}
    ends = {phrase.sentence: phrase for phrase in document.phrases}
    sentences = [Span(starts[number].start, last.end) for number, last in ends.items()]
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
        if noun.wording not in best:
            mentions[noun.wording], best[noun.wording] = noun, score
        else:
            best[noun.wording] = max(best[noun.wording], score)
            if noun.phrase < predicate.phrase:
                mentions[noun.wording] = noun
    ranked = sorted(best, key=best.__getitem__, reverse=True)[:MOST_PHRASES]
    kept = [w for rank, w in enumerate(ranked) if best[w] > LOWEST_SCORE + SCORE_STEP * rank]
    chosen = sorted([mentions[wording] for wording in kept])
    return [Option(Kind.PHRASE, noun.start, noun.end, noun.phrase) for noun in chosen]
