"""How far a campaign has come, and what it costs."""

from math import ceil
from typing import NamedTuple

from django.db.models import Count, F, Max, Q, Sum
from django.utils import timezone

from annotation.models import Campaign
from annotation.selectors.questions import documents_of, questions_of

ENOUGH_TO_EXTRAPOLATE = 100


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
    votes_saved: int  # on finished questions, against the campaign's maximum
    yen_saved: int


def progress_of(campaign: Campaign) -> Progress:
    finished = Q(counted__gte=F("quota"))
    questions = questions_of(campaign).aggregate(
        questions=Count("id"),
        complete=Count("id", filter=finished),
        votes=Sum("counted", default=0),
        bought=Sum("counted", filter=finished, default=0),
        on_offer=Sum(F("quota") - F("counted"), default=0),
        most_missing=Max(F("quota") - F("counted"), default=0),
    )
    sets = campaign.sets.aggregate(
        workers=Count(
            "worker", distinct=True, filter=Q(submitted__isnull=False) & ~Q(question_ids=[])
        ),
        sets_in_hand=Count("id", filter=Q(expires__gt=timezone.now())),
        sets_done=Count("submitted"),
        spent=Sum("price", filter=Q(submitted__isnull=False), default=0),
    )
    missing, bought = questions.pop("on_offer"), questions.pop("bought")
    saved = 0
    if campaign.stops_early:
        complete = questions["complete"]
        saved = complete * campaign.quota - bought
        # Places are offered a few at a time, so go by the questions finished so far.
        usual = bought / complete if complete >= ENOUGH_TO_EXTRAPOLATE else campaign.quota / 2
        begun = questions["votes"] - bought
        missing = max(missing, round(usual * (questions["questions"] - complete)) - begun)
    votes_per_set = campaign.set_size - campaign.checks_per_set
    # A set gives a question one vote at most, so a small campaign needs short sets.
    sets_needed = max(ceil(missing / votes_per_set), questions.pop("most_missing"))
    return Progress(
        documents=documents_of(campaign).count(),
        sets_needed=sets_needed,
        still_to_spend=sets_needed * campaign.price_per_set,
        votes_wanted=questions["votes"] + missing,
        votes_saved=saved,
        yen_saved=saved * campaign.price_per_set // votes_per_set,
        **questions,
        **sets,
    )
