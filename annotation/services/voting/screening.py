"""Judging checks and workers, and refitting skill, as votes come in."""

import json
import time
from collections.abc import Collection

from django.db.models import Exists, Max, OuterRef, Q, QuerySet, Sum

from annotation.models import Campaign, Job, Question, Vote, Worker, sql, statements
from annotation.selectors.workers import recent_conduct, skills_of, voted
from annotation.services.jobs import lifecycle
from annotation.services.voting import places
from annotation.services.voting.workers import set_worker_state
from nlp.aggregation.stopping import refit_due

# A check is retired when so many workers in good standing have met it, and too few passed.
CHECK_TRIALS, CHECK_PASS_RATE = 5, 0.6
LATEST_TRIALS = 200
PAUSE_SECONDS = 0.03  # between two batches: SQLite has no queue, so waiting voters need a gap


def queue_assessments() -> None:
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
    """Screening costs as much as the votes since last time; refits grow rarer as they grow."""
    with places.locked(campaign_id) as campaign:
        campaign.unassessed = False
        campaign.save(update_fields=["unassessed"])
        newest = Vote.objects.aggregate(id=Max("id", default=0))["id"]
    while campaign.settled_to is not None:
        time.sleep(PAUSE_SECONDS)
        with places.locked(campaign_id) as campaign:
            places.settle_onward(campaign)
    if campaign.quality_control:
        new = Vote.objects.filter(id__gt=campaign.assessed_vote, id__lte=newest)
        # As a join, SQLite would begin with all of the campaign's sets.
        own = Exists(campaign.sets.filter(id=OuterRef("vote_set_id")))
        _screen_after(campaign_id, new.filter(own))
    Campaign.objects.filter(id=campaign_id).update(assessed_vote=newest)
    if campaign.rule != Campaign.Rule.THRESHOLD and _needs_refit(campaign):
        _refit(campaign)


def screen(campaign: Campaign, worker_ids: Collection[int]) -> list[Worker]:
    """Stop and return those who are clearly not reading. Call it under the campaign's lock."""
    suspects = [pk for pk, conduct, _ in recent_conduct(worker_ids) if conduct.verdict]
    stopped = list(Worker.objects.filter(id__in=suspects, state=Worker.State.ACTIVE))
    for worker in stopped:
        set_worker_state(campaign, worker, Worker.State.STOPPED)
    return stopped


def _screen_after(campaign_id: int, new: QuerySet[Vote]) -> None:
    _retire_failed_checks(new.filter(standing=Vote.Standing.CHECK))
    # A new vote is also evidence about the others who answered its question.
    compared = new.exclude(standing=Vote.Standing.CHECK).values("question_id")
    affected = Vote.objects.filter(question__in=compared, worker__state=Worker.State.ACTIVE)
    for ids in places.batches(sorted(set(affected.values_list("worker_id", flat=True)))):
        suspects = [pk for pk, conduct, _ in recent_conduct(ids) if conduct.verdict]
        if suspects:
            with places.locked(campaign_id) as campaign:
                screen(campaign, suspects)


def _retire_failed_checks(new_checks: QuerySet[Vote]) -> None:
    met = Question.objects.filter(id__in=new_checks.values("question_id"), check_retired=False)
    trials = Vote.objects.filter(standing=Vote.Standing.CHECK).exclude(
        worker__state__in=Worker.BARRED
    )
    failed = []
    for pk, right in met.filter(check_answer__isnull=False).values_list("id", "check_answer"):
        latest = trials.filter(question=pk).order_by("-worker_id")[:LATEST_TRIALS]
        passed = [
            not set(t).isdisjoint(right or ()) for t in latest.values_list("ticks", flat=True)
        ]
        if len(passed) >= CHECK_TRIALS and sum(passed) < CHECK_PASS_RATE * len(passed):
            failed.append(pk)
    Question.objects.filter(id__in=failed).update(check_retired=True)


def _needs_refit(campaign: Campaign) -> bool:
    votes = campaign.questions.aggregate(votes=Sum("counted", default=0))["votes"]
    skills = skills_of(campaign, [])
    if campaign.state == Campaign.State.CLOSED:
        return bool(votes != skills.shared["votes"])
    return refit_due(votes, skills)


def _refit(campaign: Campaign) -> None:
    from nlp.aggregation.fitting import fit  # web processes need no NumPy

    questions = campaign.questions.filter(started=True)
    skills = fit(voted(questions))
    for ids in places.batches(campaign.workers.values_list("id", flat=True)):
        fitted = [
            (json.dumps(skills.workers[pk]) if pk in skills.workers else None, pk) for pk in ids
        ]
        with places.locked(campaign.id):
            sql.run_each(statements.SAVE_SKILL, fitted)
    Campaign.objects.filter(id=campaign.id).update(skill=skills.shared)
    for ids in places.batches(questions.values_list("id", flat=True)):
        with places.locked(campaign.id) as current:
            places.settle(current, ids)
        if len(ids) == places.BATCH:
            time.sleep(PAUSE_SECONDS)
