"""Make questions whose answer is known, from arguments that the text writes out.

There are two ways, and both are built like every other question:

- In 「犬が吠えた。犬は走った。」 the second 犬は is hidden, and the first 犬 is the answer.
- In 「犬は、餌を食べると眠った。」 nothing is hidden. The topic is the subject of 眠った, and
  stands far enough from it to read like an omitted one. It may be an object instead, or name the
  author, so such a question has full `doubt`.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nlp.analysis.builtin import analyse
from nlp.document import CASES, Document, Phrase, RawDocument
from nlp.questions.build import build_questions
from nlp.questions.nouns import Noun, find_nouns
from nlp.questions.participants import is_participant
from nlp.questions.records import Kind, Option, Question, Span

_MARKERS = {"ガ": ("が", "は"), "ヲ": ("を",), "ニ": ("に",)}
_POINTS_BACK = ("この", "その", "あの")
_PRONOUNS = {"彼", "彼女", "彼ら", "彼女ら", "同社", "同氏"}
_FARTHEST_MENTION = 2  # sentences back
_NEAREST_TOPIC = 5  # characters before the blank


class MadeCheck(NamedTuple):
    question: Question  # its offsets point into the whole text
    hidden_end: int  # the text from the question's blank to here must not be shown
    answer: int  # the option

    @property
    def hides_words(self) -> bool:
        return self.hidden_end > self.question.blank


class _Written(NamedTuple):
    answer: Noun
    hidden: Span | None = None


def make_checks(document: Document, case: str = "ガ", following: int = 0) -> list[MadeCheck]:
    """The checks that an analysed document yields for one case, in text order."""
    written = dict(_written_arguments(document, case))
    if not written:
        return []
    phrases = tuple(
        phrase._replace(omitted=(case,) if index in written else ())
        for index, phrase in enumerate(document.phrases)
    )
    as_if_omitted = document._replace(phrases=phrases)
    return [
        _check(document, question, argument)
        for question in build_questions(as_if_omitted, cases=[case], following=following)
        if (argument := written.get(question.phrase))
        and _reads_naturally(question, argument)
        and not _offers_pronoun(document, question)
    ]


def _written_arguments(document: Document, case: str) -> Iterator[tuple[int, _Written]]:
    """The phrase of each predicate that plainly has one written argument of the case, with it."""
    phrases = document.phrases
    nouns = [noun for noun in find_nouns(document) if not noun.is_event]
    marked = Counter(phrases[n.phrase].parent for n in nouns if n.marker in _MARKERS[case])
    latest: dict[str, Noun] = {}
    for noun in nouns:
        mention, latest[noun.wording] = latest.get(noun.wording), noun
        predicate = phrases[noun.phrase].parent
        if predicate is None or noun.marker not in _MARKERS[case] or marked[predicate] > 1:
            continue
        if not phrases[predicate].is_verbal or case in phrases[predicate].omitted:
            continue
        if not _names_something(noun):
            continue
        if mention and _stands_out(mention, noun) and (hidden := _bare_span(phrases, noun)):
            if noun.marker != "は" or not _may_be_object(document, noun, phrases[predicate]):
                yield predicate, _Written(mention, hidden)
        elif noun.marker == "は" and phrases[predicate].parent is None:
            yield predicate, _Written(noun)


def _may_be_object(document: Document, topic: Noun, predicate: Phrase) -> bool:
    """Whether the predicate lacks an object without its topic, as in 「荷物は店で受け取った。」."""
    sentence = [phrase for phrase in document.phrases if phrase.sentence == topic.sentence]
    before = document.text[sentence[0].start : topic.start]
    topic_end = document.phrases[topic.phrase].end
    without = RawDocument("", before + document.text[topic_end : sentence[-1].end])
    offset = len(before) + predicate.start - topic_end
    (analysed,) = analyse([without], cases=[case for case in CASES if case != "ガ"])
    return any(p.omitted for p in analysed.phrases if p.start <= offset < p.end)


def _names_something(noun: Noun) -> bool:
    """Whether the words stand for one thing, for which no fixed option would do as well."""
    vague = ("形式名詞", "副詞的名詞", "時相名詞", "名詞形態指示詞", "数詞", "名詞性名詞助数辞")
    return noun.head.subpos not in vague and not is_participant(noun.wording)


def _stands_out(mention: Noun, noun: Noun) -> bool:
    """Whether a reader would think of an earlier mention: it is near, and no mere modifier."""
    is_near = 0 < noun.sentence - mention.sentence <= _FARTHEST_MENTION
    return is_near and mention.marker.endswith(("が", "は", "も", "を", "判定詞"))


def _bare_span(phrases: Sequence[Phrase], noun: Noun) -> Span | None:
    """The noun with its particle and any この, unless a modifier makes it another thing."""
    first = noun.phrase
    while not phrases[first].starts_bunsetsu:
        first -= 1
    if first and first <= (phrases[first - 1].parent or -1) <= noun.phrase:
        first -= 1
        if phrases[first].morphemes[0].surface not in _POINTS_BACK:
            return None
    elif phrases[first].start != noun.start:  # a bracket that would be left open
        return None
    return Span(phrases[first].start, phrases[noun.phrase].end)


def _reads_naturally(question: Question, argument: _Written) -> bool:
    if argument.answer.start < question.shown.start or argument.answer.wording in question.wording:
        return False
    if argument.hidden:
        return argument.hidden.end <= question.predicate.start
    return argument.answer.end + _NEAREST_TOPIC <= question.blank


def _offers_pronoun(document: Document, question: Question) -> bool:
    """Whether an option such as 彼 may be as right as the answer."""
    return any(document.text[option.start : option.end] in _PRONOUNS for option in question.options)


def _check(document: Document, question: Question, argument: _Written) -> MadeCheck:
    noun = argument.answer
    start, end = argument.hidden or (question.blank, question.blank)
    answer = Option(Kind.PHRASE, noun.start, noun.end, noun.phrase)
    others = [
        option
        for option in question.options
        if option.kind == Kind.PHRASE
        and (option.end <= start or option.start >= end)
        and (option.end <= noun.start or option.start >= noun.end)  # no part of the answer
        and "".join(document.text[option.start : option.end].split()) != noun.wording
    ]
    fixed = [option for option in question.options if option.kind != Kind.PHRASE]
    options = (*sorted([answer, *others]), *fixed)
    question = question._replace(blank=start, options=options, doubt=0 if argument.hidden else 1)
    return MadeCheck(question, end, options.index(answer))
