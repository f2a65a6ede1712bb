"""How long a campaign's workers take, and what that makes their hourly wage."""

from statistics import mean, median
from typing import NamedTuple

from django.db.models import QuerySet

from annotation.models import Campaign, VoteSet, Worker

LATEST = 1000  # sets or workers, whose times stand for all


class WorkingTime(NamedTuple):
    sets: int  # whose times were taken
    set_seconds: float  # their median
    practice_seconds: float | None  # the median for instructions and practice, if measured
    hourly_wage: int  # in yen, with the unpaid practice shared out over the sets


def working_time(campaign: Campaign) -> WorkingTime | None:
    """The times of workers in good standing by the server's clock, or None before any set is done.

    Those who were stopped are left out, since clicking at random is quick. A simulation has none.
    """
    if campaign.simulation:
        return None
    good = (Worker.State.ACTIVE, Worker.State.TRUSTED)
    done = campaign.sets.filter(submitted__isnull=False, worker__state__in=good)
    timed = [(seconds, price) for seconds, price in _times(done) if seconds > 0]
    if not timed:
        return None
    set_seconds = median(seconds for seconds, _ in timed)
    practised = campaign.workers.filter(state__in=good, practice_score__isnull=False)
    measured = practised.exclude(practice_seconds=None).order_by("-id")[:LATEST]
    practice_times = [worker.practice_seconds or 0 for worker in measured]
    practice_seconds = median(practice_times) if practice_times else None
    seconds_a_set = set_seconds + (practice_seconds or 0) * practised.count() / done.count()
    wage = mean(price for _, price in timed) * 3600 / seconds_a_set
    return WorkingTime(len(timed), set_seconds, practice_seconds, round(wage))


def _times(sets: QuerySet[VoteSet]) -> list[tuple[float, int]]:
    """The seconds and price of the latest sets. Release 0.1.0 also gave out empty ones."""
    latest = sets.exclude(question_ids=[]).order_by("-id")[:LATEST]
    rows = latest.only("campaign", "started", "shown", "submitted", "price")
    return [(vote_set.seconds or 0, vote_set.price) for vote_set in rows]
