"""How far a campaign has come, and what it costs."""

from collections.abc import Sequence
from math import ceil
from typing import Any, NamedTuple

from django.db.models import Count, F, Max, Q, Sum
from django.utils import timezone

from annotation.models import Campaign, Question, Vote
from annotation.selectors.questions import BELONGS, documents_of, questions_of
from annotation.selectors.times import working_time

ENOUGH_TO_EXTRAPOLATE = 100  # finished questions


class Progress(NamedTuple):
    """Sums are in yen. Only `cost_to_finish` includes the marketplace's fee."""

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
    cost_to_finish: int
    votes_saved: int  # on finished questions, against the campaign's maximum
    yen_saved: int


def progress_of(campaign: Campaign) -> Progress:
    finished = Q(counted__gte=F("quota"))
    questions = questions_of(campaign).aggregate(
        questions=Count("id"),
        complete=Count("id", filter=finished),
        votes=Sum("counted", default=0),
        on_finished=Sum("counted", filter=finished, default=0),
        on_offer=Sum(F("quota") - F("counted"), default=0),
        most_missing=Max(F("quota") - F("counted"), default=0),
    )
    sets = campaign.sets.aggregate(
        workers=Count(
            "worker", distinct=True, filter=Q(submitted__isnull=False) & ~Q(question_ids=[])
        ),
        sets_in_hand=Count("id", filter=Q(expires__gt=timezone.now())),
        sets_done=Count("submitted"),
        spent=Sum("price", filter=Q(submitted__isnull=False, surplus=False), default=0),
    )
    missing, on_finished = questions.pop("on_offer"), questions.pop("on_finished")
    votes_saved = yen_saved = 0
    if campaign.stops_early:
        complete, on_unfinished = questions["complete"], questions["votes"] - on_finished
        votes_saved, yen_saved = _savings(campaign, complete, on_unfinished, sets["spent"])
        # Places are offered a few at a time, so go by the questions finished so far.
        usual = on_finished / complete if complete >= ENOUGH_TO_EXTRAPOLATE else campaign.quota / 2
        missing = max(missing, round(usual * (questions["questions"] - complete)) - on_unfinished)
    sets_needed = _sets_for(campaign, missing, questions.pop("most_missing"))
    still_to_spend = sets_needed * campaign.price_per_set
    return Progress(
        documents=documents_of(campaign).count(),
        sets_needed=sets_needed,
        still_to_spend=still_to_spend,
        cost_to_finish=round(still_to_spend * (1 + campaign.fee / 100)),
        votes_wanted=questions["votes"] + missing,
        votes_saved=votes_saved,
        yen_saved=yen_saved,
        **questions,
        **sets,
    )


def hourly_wage(campaign: Campaign) -> int | None:
    """What a worker earns in an hour, practice included, once real workers' times are known."""
    times = working_time(campaign)
    return times.hourly_wage if times else None


def totals_by_campaign(campaigns: Sequence[Campaign]) -> dict[int, Any]:
    """The `questions`, `places` and `filled` places of each campaign with a question, by its id."""
    questions = Question.objects.filter(BELONGS, campaign__in=campaigns).values("campaign")
    totals = questions.annotate(questions=Count("id"), filled=Sum("counted"), places=Sum("quota"))
    return {row["campaign"]: row for row in totals}


def _sets_for(campaign: Campaign, votes: int, most_on_one_question: int) -> int:
    """The sets that bring these votes. A set gives each question one at most."""
    return max(ceil(votes / (campaign.set_size - campaign.checks_per_set)), most_on_one_question)


def _savings(campaign: Campaign, complete: int, on_unfinished: int, spent: int) -> tuple[int, int]:
    """The votes and yen that the finished questions would take at the maximum, less those paid.

    Spare and withdrawn votes were paid for too. Only what counts on an unfinished question is
    left out, so at the end this is the estimate for the maximum less all that was spent.
    """
    if not complete:
        return 0, 0
    paid = Vote.objects.filter(vote_set__campaign=campaign, vote_set__surplus=False)
    paid_votes = paid.exclude(standing=Vote.Standing.CHECK).count()
    for_finished = paid_votes - on_unfinished
    most_votes = complete * campaign.quota
    estimate = _sets_for(campaign, most_votes, campaign.quota) * campaign.price_per_set
    spent_on_finished = spent * for_finished // max(paid_votes, 1)
    return max(most_votes - for_finished, 0), max(estimate - spent_on_finished, 0)
