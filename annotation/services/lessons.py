"""Making a campaign's own questions into examples and practice questions."""

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from annotation.models import Event, Lesson, Question
from annotation.selectors.posed import pose
from annotation.selectors.questions import question_name
from annotation.services.voting import places
from annotation.services.voting.answers import Answer, fault_in
from annotation.services.voting.reviews import review_question
from nlp.questions.records import Kind

MOST_LESSONS = 100


def save_lesson(
    *, question: Question, user: User, use: Lesson.Use, answer: Answer, explanation: str
) -> Lesson:
    """Make the question an example or a practice question, or change the one that it is.

    Workers are told its answer, so their votes on it would mean nothing: the answer is saved as
    the user's review too, and the question gets no more votes.
    """
    kinds = question.kinds
    if fault := fault_in(answer, kinds):
        raise ValidationError({"ticks": fault})
    if kinds.index(Kind.OTHER) in answer.ticks:
        message = _("“Other” cannot be the answer of an example or of practice.")
        raise ValidationError({"ticks": message})
    with places.locked(question.campaign_id) as campaign:
        lesson = campaign.lessons.filter(question=question).first()
        if not lesson and campaign.lessons.count() >= MOST_LESSONS:
            message = _("A campaign can have %(limit)s examples and practice questions in all.")
            raise ValidationError(message % {"limit": MOST_LESSONS})
        lesson = lesson or Lesson(campaign=campaign, question=question)
        lesson.use, lesson.ticks, lesson.explanation = use, list(answer.ticks), explanation
        lesson.posed = list(pose(question))
        lesson.clean_fields()
        lesson.save()
        review_question(question=question, user=user, answer=answer, is_check=False)
        details = {"question": question_name(question.id)}
        campaign.events.create(user=user, action=Event.Action.TAUGHT, details=details)
        return lesson


def remove_lesson(*, lesson: Lesson, user: User) -> None:
    """Workers no longer see it. Its question keeps the review, which can be undone by itself."""
    with places.locked(lesson.campaign_id) as campaign:
        details = {"question": question_name(lesson.question_id)} if lesson.question_id else {}
        campaign.events.create(user=user, action=Event.Action.UNTAUGHT, details=details)
        lesson.delete()
