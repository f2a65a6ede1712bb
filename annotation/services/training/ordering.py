"""Asking first the questions that a set of suggestions is least sure of."""

from pathlib import Path

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db.models import Avg
from django.utils.translation import gettext as _

from annotation.models import Campaign, Event, Question, Ranking, SuggestionSet, TrainedModel
from annotation.selectors.questions import questions_of
from annotation.selectors.suggestions import answers_of
from annotation.services.jobs import lifecycle
from annotation.services.training.suggestions import Model, queue_job, set_by_model
from annotation.services.training.trainings import as_refusal
from annotation.services.turns import in_turns
from annotation.services.voting import places
from nlp.problems import InputError, Problem, gettext_noop

REMOVED = gettext_noop("The model has been removed. Choose another.")
NO_PROBABILITIES = gettext_noop(
    "These suggestions give no probability for any question that has not been started."
)


def rank_questions(*, campaign: Campaign, user: User | None, by: SuggestionSet | Model) -> Ranking:
    """Queue a job that orders the questions. A model's suggestions are stored as a set first."""
    if not questions_of(campaign).filter(started=False).exists():
        raise ValidationError(_("Every question has been started, so none is left to order."))
    with as_refusal(), places.locked(campaign.id):
        suggestion_set = by if isinstance(by, SuggestionSet) else set_by_model(campaign, user, by)
        job = queue_job(suggestion_set)
        details = {"name": suggestion_set.name}
        campaign.events.create(user=user, action=Event.Action.RANKED, details=details)
        return Ranking.objects.create(job=job, suggestions=suggestion_set)


def set_to_order_by(ranking: Ranking) -> SuggestionSet:
    """The ranking's set. One that 0.1.0 queued names only a model, whose set is made here."""
    if ranking.suggestions:
        return ranking.suggestions
    model: TrainedModel | Path | None = Path(ranking.folder) if ranking.folder else ranking.model
    if not model:
        raise InputError(Problem(REMOVED))
    with places.locked(ranking.job.campaign_id) as campaign:
        ranking.suggestions = set_by_model(campaign, None, model)
        queue_job(ranking.suggestions, ranking.job)
        ranking.save()
    return ranking.suggestions


def finish_ordering(ranking: Ranking) -> None:
    """Rank each document by its unstarted questions' mean probability, and end the job.

    A document's questions share a rank, so that a worker still reads each text once. Ranks are
    negative, and so questions that are added later come last.
    """
    job = ranking.job
    answers = answers_of(set_to_order_by(ranking))
    rankable = answers.filter(question__started=False, probability__isnull=False)
    if not (ranked := rankable.count()):
        raise InputError(Problem(NO_PROBABILITIES))
    by_document = rankable.values_list("question__document_id").annotate(Avg("probability"))
    for batch in in_turns(by_document, size=200):
        with places.locked(job.campaign_id):
            lifecycle.confirm(job)
            for document_id, probability in batch:
                Question.objects.filter(document_id=document_id).update(rank=probability - 1)
    with places.locked(job.campaign_id):
        lifecycle.finish(job)
        Ranking.objects.filter(job=job).update(questions=ranked)
