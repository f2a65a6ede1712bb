"""Asking first the questions that a resolver is least sure of. Its guesses are never stored."""

from collections import defaultdict
from pathlib import Path
from statistics import fmean

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotation.models import Campaign, Document, Event, Job, Question, Ranking, TrainedModel
from annotation.services.jobs import lifecycle
from annotation.services.training import model_cache
from annotation.services.training.trainings import as_refusal, refuse_without_extra
from annotation.services.voting import places
from nlp.problems import InputError, Problem, gettext_noop
from nlp.questions.records import Span
from nlp.resolver.cards import read_card
from nlp.resolver.records import Asked

REMOVED = gettext_noop("The model has been removed. Choose another.")
DOCUMENTS_AT_ONCE = 64  # a prediction waits for no more than these


def rank_questions(*, campaign: Campaign, user: User | None, model: TrainedModel | Path) -> Ranking:
    """`model` is one of the site's finished resolvers, or any resolver's folder."""
    refuse_without_extra()
    row, folder = (None, model.resolve()) if isinstance(model, Path) else (model, model.folder)
    with as_refusal():
        rankable = _rankable(campaign, folder)
    if not rankable.exists():
        raise ValidationError(
            _("Every question has been started, or is in a case that this model was not taught.")
        )
    with places.locked(campaign.id):
        details = {"model": row.id if row else folder.name}
        campaign.events.create(user=user, action=Event.Action.RANKED, details=details)
        job = lifecycle.queue(campaign=campaign, kind=Job.Kind.RANK)
        return Ranking.objects.create(job=job, model=row, folder="" if row else str(folder))


def run_ranking(job: Job) -> None:
    """A document's questions share a rank, so that a worker still reads each text once.

    Ranks are negative, and so questions that are added later come last.
    """
    ranking, ranked = job.ranking, 0
    if not (ranking.model or ranking.folder):
        raise InputError(Problem(REMOVED))
    folder = ranking.model.folder if ranking.model else Path(ranking.folder)
    rankable = _rankable(job.campaign, folder)
    document_ids = sorted(set(rankable.values_list("document_id", flat=True)))
    for first in range(0, len(document_ids), DOCUMENTS_AT_ONCE):
        job.progress = first / len(document_ids)
        batch = document_ids[first : first + DOCUMENTS_AT_ONCE]
        texts = dict(Document.objects.filter(id__in=batch).values_list("id", "text"))
        questions = list(rankable.filter(document_id__in=texts))
        asked = [
            Asked(texts[q.document_id], q.case, Span(q.start, q.end), q.options) for q in questions
        ]
        with model_cache.in_use:
            found = model_cache.resolver_in(folder).uncertainty(asked)
        doubts = defaultdict(list)
        for question, doubt in zip(questions, found, strict=True):
            doubts[question.document_id].append(doubt)
        with places.locked(job.campaign_id):
            lifecycle.confirm(job)
            for document_id, own in doubts.items():
                Question.objects.filter(document_id=document_id).update(rank=-fmean(own))
        ranked += len(questions)
    with places.locked(job.campaign_id):
        lifecycle.finish(job)
        Ranking.objects.filter(job=job).update(questions=ranked)


def _rankable(campaign: Campaign, folder: Path) -> QuerySet[Question]:
    return campaign.questions.filter(asked=True, started=False, case__in=read_card(folder).cases)
