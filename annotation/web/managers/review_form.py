"""A reviewer's form: a worker's question, and which mention the words under その他 are."""

from typing import NamedTuple

from django.http import QueryDict

from annotation.models import Question, Review
from annotation.selectors.reviews import mentions_of
from annotation.services.voting.answers import Answer
from annotation.web.workers.answers import read_form
from nlp.questions.records import Kind, Span

CONTEXT = 8  # characters on each side, to tell mentions apart


class Mention(NamedTuple):
    span: Span
    position: str  # how the form names it
    before: str
    words: str
    after: str


class ReviewForm:
    """What was posted, or without `data` the question's present review."""

    def __init__(self, question: Question, data: QueryDict | None) -> None:
        (self.field,) = read_form([question], data)
        self.is_check, self.position = False, ""
        if data is not None:
            self.is_check, self.position = "check" in data, data.get("position", "")
        elif review := getattr(question, "review", None):
            self.field, self.is_check = self.field._replace(answer=_answer(review)), review.is_check
            self.position = _position(question, review.marked[0]) if review.marked else ""
        spans = mentions_of(question, self.field.answer.other_text)
        self.mentions = [_mention(question, span) for span in spans]

    @property
    def span(self) -> Span | None:
        """The mention that the reviewer selected in the text, or chose from the list."""
        chosen = (mention.span for mention in self.mentions if mention.position == self.position)
        return next(chosen, None)


def _answer(review: Review) -> Answer:
    question, ticks, words = review.question, list(review.ticks), ""
    if review.marked:
        ticks.append(question.kinds.index(Kind.OTHER))
        words = question.text_at(*review.marked[:2])
    ticks = ticks or [question.kinds.index(Kind.NONE)]
    return Answer(tuple(ticks), review.unspecified_type or question.unspecified_type, words)


def _position(question: Question, offset: int) -> str:
    """How many of the passage's characters stand before the offset. To a browser, CRLF is one."""
    before = question.text_at(question.excerpt_start, offset)
    return str(len(before.replace("\r\n", "\n")))


def _mention(question: Question, span: Span) -> Mention:
    return Mention(
        span=span,
        position=_position(question, span.start),
        before=question.text_at(max(span.start - CONTEXT, question.excerpt_start), span.start),
        words=question.text_at(*span),
        after=question.text_at(span.end, span.end + CONTEXT),
    )
