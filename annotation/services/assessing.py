"""Judging checks and workers, and refitting skill, as votes come in."""

from collections import Counter
from collections.abc import Collection

from django.db.models import Max, QuerySet, Sum

from annotation.models import Campaign, Job, Question, Vote, Worker
from annotation.selectors.workers import recent_conduct, skills_of, voted
from annotation.services import jobs, places
from annotation.services.blocking import set_worker_state
from nlp.aggregation.stopping import refit_due

# A check is retired when so many workers in good standing have met it, and too few passed.
CHECK_TRIALS, CHECK_PASS_RATE = 5, 0.6


def queue_assessments() -> None:
    for campaign_id in Campaign.objects.filter(unassessed=True).values_list("id", flat=True):
        with places.locked(campaign_id) as campaign:
            assessments = campaign.jobs.filter(kind=Job.Kind.ASSESS)
            assessments.filter(state=Job.State.DONE).delete()
            if not assessments.exclude(state=Job.State.FAILED).exists():
                campaign.jobs.create(kind=Job.Kind.ASSESS)


def run_assessment(job: Job) -> None:
    assess(job.campaign_id)
    jobs.finish(job)


def assess(campaign_id: int) -> None:
    """Screening costs as much as the votes since last time; refits grow rarer as they grow."""
    with places.locked(campaign_id) as campaign:
        campaign.unassessed = False
        campaign.save(update_fields=["unassessed"])
        newest = Vote.objects.aggregate(id=Max("id", default=0))["id"]
    if campaign.quality_control:
        new = Vote.objects.filter(id__gt=campaign.assessed_vote, id__lte=newest)
        _screen_after(campaign_id, new.filter(vote_set__campaign=campaign))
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
    trials = Vote.objects.filter(
        question__in=new_checks.values("question_id"),
        question__check_retired=False,
        question__check_answer__isnull=False,
        standing=Vote.Standing.CHECK,
    ).exclude(worker__state__in=Worker.BARRED)
    met, passed = Counter[int](), Counter[int]()
    for pk, right, ticks in trials.values_list("question_id", "question__check_answer", "ticks"):
        met[pk] += 1
        passed[pk] += not set(ticks).isdisjoint(right or ())
    failed = [pk for pk, n in met.items() if n >= CHECK_TRIALS and passed[pk] < CHECK_PASS_RATE * n]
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
        workers = [Worker(id=pk, skill=skills.workers.get(pk)) for pk in ids]
        Worker.objects.bulk_update(workers, ["skill"])
    Campaign.objects.filter(id=campaign.id).update(skill=skills.shared)
    for ids in places.batches(questions.values_list("id", flat=True)):
        with places.locked(campaign.id) as current:
            places.settle(current, ids)
