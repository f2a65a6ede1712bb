"""Which of a campaign's questions are asked."""

import heapq

from django.db.models import Q, QuerySet

from annotation.models import Campaign, Document, Question
from annotation.models.tokens import digest
from annotation.services.voting import places


def set_excluded(*, target: Question | Document, excluded: bool) -> None:
    """Leave a question or a whole document out of sets and releases. Its votes are kept."""
    with places.locked(target.campaign_id) as campaign:
        target.excluded = excluded
        target.save(update_fields=["excluded"])
        refresh_asked(campaign, target if isinstance(target, Document) else target.document)


def refresh_asked(campaign: Campaign, only: Document | None = None) -> None:
    """`only` is the one document that has changed. A sample is always drawn afresh."""
    wanted = Q(excluded=False, document__excluded=False, document__upload__ready=True)
    if campaign.sample_size is None:
        questions = (only or campaign).questions
        questions.filter(~wanted, asked=True).update(asked=False)
        questions.filter(wanted, asked=False).update(asked=True)
        return
    sample = _sample(campaign, campaign.questions.filter(wanted), campaign.sample_size)
    asked = set(campaign.questions.filter(asked=True).values_list("id", flat=True))
    for changed, value in ((asked - sample, False), (sample - asked, True)):
        for ids in places.batches(changed):
            Question.objects.filter(id__in=ids).update(asked=value)


def _sample(campaign: Campaign, questions: QuerySet[Question], size: int) -> set[int]:
    """Those that have been paid for, and then the lowest draws.

    A draw depends only on the seed and the question's text, so a larger sample holds the smaller.
    """
    paid_for, draws = set(), []
    for pk, counted, held, *identity in questions.values_list(
        "id", "counted", "held", "document__text_digest", "start", "case"
    ):
        if counted or held:
            paid_for.add(pk)
        else:
            draws.append((digest(f"{campaign.seed} {identity}"), pk))
    return paid_for | {pk for _, pk in heapq.nsmallest(size - len(paid_for), draws)}
