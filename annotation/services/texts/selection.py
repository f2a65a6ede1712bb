"""Which of a campaign's questions are asked."""

import heapq

from django.db.models import Q, QuerySet

from annotation.models import Campaign, Document, Question
from annotation.models.tokens import digest
from annotation.selectors.questions import BELONGS, EXCLUDED, built_questions, questions_of
from annotation.services.voting import places


def set_excluded(*, target: Question | Document, excluded: bool) -> None:
    """Leave a question or a whole document out of sets and releases. Its votes are kept."""
    with places.locked(target.campaign_id) as campaign:
        target.excluded = excluded
        target.save(update_fields=["excluded"])
        refresh_asked(campaign, target if isinstance(target, Document) else target.document)


def refresh_asked(campaign: Campaign, only: Document | None = None) -> None:
    """Bring `Question.asked` up to date. Needs the campaign's lock.

    `only` is the one document that has changed. A sample is always drawn afresh.
    """
    wanted = built_questions(campaign).exclude(EXCLUDED)
    asked = questions_of(campaign)
    if campaign.sample_size is None:
        if only:
            wanted, asked = wanted.filter(document=only), asked.filter(document=only)
        asked.exclude(id__in=wanted).update(asked=False)
        wanted.filter(asked=False).update(asked=True)
        return
    sample = _sample(campaign, wanted, campaign.sample_size)
    before = set(asked.values_list("id", flat=True))
    for changed, value in ((before - sample, False), (sample - before, True)):
        for ids in places.batches(changed):
            Question.objects.filter(id__in=ids).update(asked=value)


def _sample(campaign: Campaign, questions: QuerySet[Question], size: int) -> set[int]:
    """The ids of the questions that were worked on, filled up to `size` with the lowest draws.

    A draw depends only on the seed and the question's text, so a larger sample holds the smaller.
    """
    # One that was in a set stays even without a vote, since a late answer may yet bring one.
    worked_on = Q(counted__gt=0) | Q(review__isnull=False) | Q(BELONGS, started=True)
    kept = set(questions.filter(worked_on).values_list("id", flat=True))
    others = questions.exclude(worked_on).values_list(
        "id", "document__text_digest", "start", "case"
    )
    draws = [(digest(f"{campaign.seed} {identity}"), pk) for pk, *identity in others]
    return kept | {pk for _, pk in heapq.nsmallest(size - len(kept), draws)}
