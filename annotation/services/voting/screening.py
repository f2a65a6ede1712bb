"""Assessments: the job that judges a campaign's checks and workers as votes come in."""

from collections.abc import Collection

from django.db.models import Exists, Max, OuterRef, Q, QuerySet

from annotation.models import Campaign, Job, Vote, Worker
from annotation.models.batches import batches
from annotation.selectors.conduct import conduct_of, due_states, is_doubtful_newcomer
from annotation.selectors.workers import skills_of
from annotation.services.jobs import lifecycle
from annotation.services.turns import in_turns, turns
from annotation.services.voting import checks, places
from annotation.services.voting.refitting import refit_if_due
from annotation.services.voting.workers import update_states
from nlp.aggregation.screening import Conduct
from nlp.aggregation.stopping import turned_away

CHANGES_AT_ONCE = 20  # of state, under one hold of the lock
MOST_ROUNDS = 5  # of verdicts in one assessment; the next one goes on from there


def queue_assessments() -> None:
    """Give each campaign that needs an assessment a job for it, unless it has one."""
    due = Campaign.objects.filter(Q(unassessed=True) | Q(settled_to__isnull=False))
    for campaign_id in due.values_list("id", flat=True):
        with places.locked(campaign_id) as campaign:
            assessments = campaign.jobs.filter(kind=Job.Kind.ASSESS)
            assessments.filter(state=Job.State.DONE).delete()
            if not assessments.exclude(state=Job.State.FAILED).exists():
                campaign.jobs.create(kind=Job.Kind.ASSESS)


def run_assessment(job: Job) -> None:
    assess(job.campaign_id)
    lifecycle.finish(job)


def assess(campaign_id: int) -> None:
    """Catch up with what has happened in a campaign: settle, screen and refit.

    Screening costs as much as the votes since last time, and refits grow rarer as they grow.
    """
    for _turn in turns():
        with places.locked(campaign_id) as campaign:
            places.settle_onward(campaign)
            if campaign.settled_to is None:
                campaign.unassessed = False
                campaign.save(update_fields=["unassessed"])
                newest = Vote.objects.aggregate(id=Max("id", default=0))["id"]
                break
    new = Vote.objects.filter(id__gt=campaign.assessed_vote, id__lte=newest)
    # As a join, SQLite would begin with all of the campaign's sets.
    new = new.filter(Exists(campaign.sets.filter(id=OuterRef("vote_set_id"))))
    if campaign.quality_control:
        trials = new.filter(standing=Vote.Standing.CHECK)
        checks.judge_checks(campaign, set(trials.values_list("question_id", flat=True)))
        checks.stock_checks(campaign_id)
        _judge(campaign, _concerned_by(new))
    _judge_again(campaign)
    Campaign.objects.filter(id=campaign_id).update(assessed_vote=newest)
    refit_if_due(campaign_id, has_new_votes=new.exists())


def judge_waiting() -> None:
    """Judge now, in every campaign, the workers whom an upgrade has left to be judged again."""
    waiting = Worker.objects.filter(unjudged=True).values("campaign_id")
    for campaign in Campaign.objects.filter(id__in=waiting):
        _judge_again(campaign)


def may_continue(campaign: Campaign, worker: Worker) -> bool:
    """Whether a known worker may have another set. It needs the campaign's lock.

    A newcomer who gives cause is judged now, which saves paying for another of their sets. All
    others are left to the assessments, so that starting a set costs no more as their votes grow.
    """
    is_screened = campaign.quality_control and worker.state == Worker.State.ACTIVE
    if is_screened and is_doubtful_newcomer(worker):
        update_states(campaign, [worker.id])
        worker.refresh_from_db()
    if worker.state not in (Worker.State.ACTIVE, Worker.State.TRUSTED):
        return False
    return not (is_screened and campaign.stops_early and _tells_too_little(campaign, worker))


def _tells_too_little(campaign: Campaign, worker: Worker) -> bool:
    """Whether the worker's votes are not worth buying.

    A low skill is not enough, since a minority reading of 著者, 読者 or 不特定 lowers it too.
    """
    if not turned_away(worker.id, skills_of(campaign, [worker.id])):
        return False
    conduct = conduct_of(campaign, [worker.id]).get(worker.id, Conduct())
    return conduct.agreed < conduct.compared / 2


def _concerned_by(new: QuerySet[Vote]) -> set[int]:
    """The workers who cast the new votes, and the others who answered the same questions."""
    compared = new.exclude(standing=Vote.Standing.CHECK).values("question_id")
    voters = Vote.objects.filter(question__in=compared).values_list("worker_id", flat=True)
    return set(voters.distinct())


def _judge(campaign: Campaign, worker_ids: Collection[int]) -> None:
    """Look for changes of state without the lock, and take it only to make them."""
    for ids in batches(sorted(worker_ids)):
        conduct: dict[int, Conduct] = {}
        due = [worker.id for worker in due_states(campaign, ids, conduct)]
        for changing in in_turns(due, CHANGES_AT_ONCE):
            with places.locked(campaign.id) as current:
                update_states(current, changing, conduct)


def _judge_again(campaign: Campaign) -> None:
    """Judge those whose evidence has changed, which a verdict on others can do in its turn."""
    for _ in range(MOST_ROUNDS):
        unjudged = Worker.objects.filter(unjudged=True, campaign=campaign)
        waiting = list(unjudged.values_list("id", flat=True))
        if not waiting:
            return
        for ids in batches(waiting):
            with places.locked(campaign.id):
                Worker.objects.filter(id__in=ids).update(unjudged=False)
            _judge(campaign, ids)
