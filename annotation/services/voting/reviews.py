"""A reviewer's own answer to a question."""

import re

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from annotation.models import Question, Review
from annotation.services.voting import places
from annotation.services.voting.answers import Answer
from nlp.formats.knp.offsets import phrase_at
from nlp.questions.records import Kind


def review_question(*, question: Question, user: User, answer: Answer, is_check: bool) -> None:
    """その他 marks words of the text as the argument. The question gets no more votes."""
    kinds = [option.kind for option in question.options]
    ticks = [tick for tick in answer.ticks if kinds[tick] not in (Kind.NONE, Kind.OTHER)]
    marked = None
    if kinds.index(Kind.OTHER) in answer.ticks:
        offered = [question.text_at(start, end) for start, end, _phrase in question.phrases]
        if answer.other_text in offered:
            ticks = sorted({*ticks, offered.index(answer.other_text)})
        else:
            marked = _find(question, answer.other_text)
    if (ticks or marked) and kinds.index(Kind.NONE) in answer.ticks:
        raise ValidationError(_("“Nothing fits the blank” cannot go with another option."))
    if is_check and (marked or not ticks or max(ticks) >= len(question.phrases)):
        raise ValidationError(_("Only a phrase that is offered can be a check's answer."))
    with places.locked(question.campaign_id) as campaign:
        Review(
            question=question,
            reviewer=user,
            ticks=ticks,
            marked=marked,
            unspecified_type=answer.unspecified_type,
            is_check=is_check,
        ).save()
        Question.objects.filter(id=question.id).update(check_retired=False)
        places.settle(campaign, [question.id])


def undo_review(*, question: Question) -> None:
    with places.locked(question.campaign_id) as campaign:
        Review.objects.filter(question=question).delete()
        places.settle(campaign, [question.id])


def _find(question: Question, words: str) -> list[int]:
    """The nearest mention before the predicate, or else the nearest after it."""
    starts = [
        question.excerpt_start + m.start() for m in re.finditer(re.escape(words), question.excerpt)
    ]
    before = [start for start in starts if start + len(words) <= question.start]
    after = [start for start in starts if start >= question.end]
    if words and (before or after):
        start = before[-1] if before else after[0]
        end = start + len(words)
        phrase = phrase_at(question.document.knp, question.document.text, end - 1)
        if phrase is not None and phrase != question.phrase:
            return [start, end, phrase]
    raise ValidationError(
        _("For “Other”, give words exactly as they stand in the text, outside the predicate.")
    )
