"""A reviewer's own answer to a question, which stands in place of the crowd's."""

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.forms import model_to_dict
from django.utils.translation import gettext as _

from annotation.models import Campaign, Event, Question, Review
from annotation.selectors.questions import question_name
from annotation.selectors.reviews import may_change, mentions_of
from annotation.services.voting import places
from annotation.services.voting.answers import Answer
from nlp.formats.knp.offsets import phrase_at
from nlp.questions.records import Kind, Span

_DECISION = ("ticks", "marked", "unspecified_type", "is_check")


def review_question(
    *, question: Question, user: User, answer: Answer, is_check: bool, span: Span | None = None
) -> None:
    """Save the user's answer as the question's label. The question gets no more votes.

    `span` marks words of the text as an argument. Without it, その他 marks the words that were
    typed, if they stand in the text once.
    """
    review = _review_of(question, answer, span)
    review.reviewer, review.is_check = user, is_check
    ticks_only_phrases = review.ticks and max(review.ticks) < len(question.phrases)
    if is_check and (review.marked or not ticks_only_phrases):
        raise ValidationError(_("Only a phrase that is offered can be a check's answer."))
    with places.locked(question.campaign_id) as campaign:
        earlier = Review.objects.filter(question=question).first()
        if earlier and model_to_dict(earlier, _DECISION) == model_to_dict(review, _DECISION):
            return
        _require_right_to_change(campaign, earlier, user)
        review.save()
        Question.objects.filter(id=question.id).update(check_retired=False)
        places.settle(campaign, [question.id])
        places.reconsider(campaign, [question.id])
        _log(campaign, user, Event.Action.REVIEWED, *filter(None, [earlier, review]))


def undo_review(*, question: Question, user: User) -> None:
    """Let the votes decide the question again."""
    with places.locked(question.campaign_id) as campaign:
        if review := Review.objects.filter(question=question).first():
            _require_right_to_change(campaign, review, user)
            _log(campaign, user, Event.Action.UNREVIEWED, review)
            review.delete()
            places.settle(campaign, [question.id])
            places.reconsider(campaign, [question.id])


def _review_of(question: Question, answer: Answer, span: Span | None) -> Review:
    """An unsaved review. Marked words that are one of the offered phrases become its tick."""
    kinds = question.kinds
    ticked_kinds = {kinds[tick] for tick in answer.ticks}
    ticks = {tick for tick in answer.ticks if kinds[tick] not in (Kind.NONE, Kind.OTHER)}
    if span is None and Kind.OTHER in ticked_kinds:
        span = _only_mention(question, answer.other_text)
    if (ticks or span) and Kind.NONE in ticked_kinds:
        raise ValidationError(_("“Nothing fits the blank” cannot go with another option."))
    offered = [Span(start, end) for start, end, _phrase in question.phrases]
    marked = None
    if span in offered:
        ticks.add(offered.index(span))
    elif span:
        marked = [*span, _phrase_of(question, span)]
    return Review(
        question_id=question.id,
        ticks=sorted(ticks),
        marked=marked,
        unspecified_type=answer.unspecified_type if Kind.UNSPECIFIED in ticked_kinds else "",
    )


def _only_mention(question: Question, words: str) -> Span:
    mentions = mentions_of(question, words)
    if not mentions:
        raise _not_in_the_text()
    if len(mentions) > 1:
        raise ValidationError(_("These words stand in the text more than once. Choose which."))
    return mentions[0]


def _phrase_of(question: Question, span: Span) -> int:
    """The phrase that a marked span ends in, which is the one that a KNP tag points at."""
    if span in mentions_of(question, question.text_at(*span)):
        document = question.document
        phrase = phrase_at(document.knp, document.text, span.end - 1, document.raw.turns)
        if phrase is not None and phrase != question.phrase:
            return phrase
    raise _not_in_the_text()


def _not_in_the_text() -> ValidationError:
    return ValidationError(
        _("For “Other”, give words exactly as they stand in the text, outside the predicate.")
    )


def _require_right_to_change(campaign: Campaign, review: Review | None, user: User) -> None:
    if review and not may_change(campaign, review, user):
        message = _("%(name)s decided this as a manager, so only a manager can change it.")
        raise ValidationError(message % {"name": review.reviewer.username})


def _log(campaign: Campaign, user: User, action: Event.Action, *reviews: Review) -> None:
    """Log a review's answer, or the answers before and after a change."""
    details = {
        "question": question_name(reviews[0].question_id),
        "answer": [_worded(review) for review in reviews],
    }
    if reviews[0].reviewer_id != user.id:
        details["earlier_reviewer"] = reviews[0].reviewer.username
    campaign.events.create(user=user, action=action, details=details)


def _worded(review: Review) -> list[str]:
    """A phrase's words, or a fixed option's kind, for each accepted option."""
    options = [review.options[position] for position in review.accepted]
    words = [
        review.question.text_at(option.start, option.end)
        if option.kind == Kind.PHRASE
        else option.kind.value
        for option in options
    ]
    return words or [Kind.NONE.value]
