"""How a campaign's workers were instructed, screened and paid, for a release's data card."""

from typing import Any

from django.db.models import Count, Q
from django.db.models.functions import Coalesce

from annotation.models import Campaign, Vote, Worker


def study_facts(campaign: Campaign) -> dict[str, Any]:
    """The `study` of release.json."""
    consents = campaign.consents.annotate(workers=Count("acceptances")).order_by("version")
    return {
        "instructions": f"{campaign.notice}\n\n{campaign.guideline}",
        "consents": list(consents.values("version", "text", "workers")),
        "pay": _pay(campaign),
        "time": None,
        "screening": _screening(campaign),
        "model": None,
    }


def _pay(campaign: Campaign) -> dict[str, Any]:
    done = campaign.sets.filter(submitted__isnull=False, surplus=False)
    sets_at = dict(done.values_list("price").annotate(Count("id")).order_by("price"))
    return {
        "prices": list(sets_at),
        "sets": sum(sets_at.values()),
        "yen": sum(price * sets for price, sets in sets_at.items()),
        "time_limit": campaign.time_limit,
    }


def _screening(campaign: Campaign) -> dict[str, int]:
    def people(condition: Q) -> Count:
        return Count(Coalesce("person", "id"), filter=condition, distinct=True)

    workers = campaign.workers.aggregate(
        failed_practice=people(Q(practice_score__lt=campaign.pass_mark)),
        stopped=people(Q(state=Worker.State.STOPPED)),
        hurried=people(Q(state=Worker.State.HURRIED)),
        blocked=people(Q(state=Worker.State.BLOCKED)),
        joined=people(Q(person__isnull=False)),
    )
    votes = Vote.objects.filter(worker__campaign=campaign).exclude(standing=Vote.Standing.COUNTED)
    standing = dict(votes.values_list("standing").annotate(Count("id")))
    return workers | {
        "checks_answered": standing.get(Vote.Standing.CHECK, 0),
        "withdrawn_votes": standing.get(Vote.Standing.WITHDRAWN, 0),
        "spare_votes": standing.get(Vote.Standing.SPARE, 0),
    }
