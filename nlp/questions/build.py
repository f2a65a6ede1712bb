"""Build a document's questions, whichever analyser or corpus it came from."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from nlp.document import CASES, Document
from nlp.questions.blanks import place_blank
from nlp.questions.context import Context
from nlp.questions.needless import has_topic_as_subject, is_worth_asking
from nlp.questions.nouns import Noun, find_nouns
from nlp.questions.options import choose_options
from nlp.questions.participants import names_of_speakers
from nlp.questions.predicates import Predicate, find_predicates
from nlp.questions.ranking import Scorer
from nlp.questions.records import FIXED_OPTIONS, Question, Span
from nlp.questions.wording import quote_predicate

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
    scorers: dict[str, Scorer] = {}
    for case, predicate, blank, shown, nouns in draft_questions(document, cases, following):
        phrase = document.phrases[predicate.phrase]
        if case not in scorers:
            scorers[case] = Scorer(document, case)
        scored = scorers[case].score(nouns, predicate)
        options = (*choose_options(document, predicate, scored), *FIXED_OPTIONS)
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
    phrases, context = document.phrases, Context(document, following)
    # No option comes from a later sentence than its predicate's.
    last = phrases[predicates[-1].phrase].sentence
    end_of_last = bisect_right(phrases, last, key=attrgetter("sentence"))
    nouns = find_nouns(document._replace(phrases=phrases[:end_of_last]))
    if document.turns:  # its speakers have fixed options
        speakers = names_of_speakers(document.turns)
        nouns = [noun for noun in nouns if noun.wording not in speakers]
    heads, starts = [noun.phrase for noun in nouns], [noun.start for noun in nouns]
    sentences = [noun.sentence for noun in nouns]
    for predicate in predicates:
        phrase, (start, end) = phrases[predicate.phrase], predicate.span
        middle, shown = bisect_left(heads, predicate.phrase), context.shown(phrase.sentence)
        first = max(middle - _NEAREST_NOUNS, bisect_left(starts, shown.start))
        stop = min(middle + _NEAREST_NOUNS, bisect_right(sentences, phrase.sentence))
        for case in CASES:
            if case == "ガ" and has_topic_as_subject(phrases, predicate.phrase):
                continue
            if case in cases and case in phrase.omitted:
                blank = place_blank(phrases, predicate, case)
                whole = [
                    noun
                    for noun in nouns[first:stop]
                    if noun.end <= blank
                    or noun.start >= end
                    or blank <= noun.start < noun.end <= start
                ]
                yield Draft(case, predicate, blank, shown, whole)
