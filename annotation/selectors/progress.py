"""How far a campaign has come, and what it costs."""

from math import ceil
from typing import NamedTuple

from django.db.models import Count, F, Max, Q, Sum
from django.utils import timezone

from annotation.models import Campaign


class Progress(NamedTuple):
    documents: int
    questions: int
    complete: int
    votes: int
    votes_wanted: int
    workers: int
    sets_in_hand: int
    sets_done: int
    sets_needed: int
    spent: int
    still_to_spend: int


def progress_of(campaign: Campaign) -> Progress:
    questions = campaign.questions.filter(asked=True).aggregate(
        questions=Count("id"),
        complete=Count("id", filter=Q(counted__gte=F("quota"))),
        votes=Sum("counted", default=0),
        votes_wanted=Sum("quota", default=0),
        most_missing=Max(F("quota") - F("counted"), default=0),
    )
    sets = campaign.sets.aggregate(
        workers=Count("worker", distinct=True, filter=Q(submitted__isnull=False)),
        sets_in_hand=Count("id", filter=Q(expires__gt=timezone.now())),
        sets_done=Count("submitted"),
    )
    missing = questions["votes_wanted"] - questions["votes"]
    # A set gives a question one vote at most, so a small campaign needs short sets.
    sets_needed = max(ceil(missing / campaign.set_size), questions.pop("most_missing"))
    return Progress(
        documents=campaign.documents.filter(upload__ready=True, excluded=False).count(),
        sets_needed=sets_needed,
        spent=sets["sets_done"] * campaign.price_per_set,
        still_to_spend=sets_needed * campaign.price_per_set,
        **questions,
        **sets,
    )
