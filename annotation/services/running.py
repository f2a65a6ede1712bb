"""What each kind of job does, and the rounds of a job runner."""

import time
from collections.abc import Callable

from django.utils import timezone

from annotation.models import Job, VoteSet
from annotation.services import assessing, importing, jobs, places, releasing, simulating
from nlp.problems import InputError, Problem

WORK: dict[str, Callable[[Job], None]] = {
    Job.Kind.IMPORT: importing.run_import,
    Job.Kind.RELEASE: releasing.write_release,
    Job.Kind.ASSESS: assessing.run_assessment,
    Job.Kind.SIMULATE: simulating.run_simulation,
}


def run_job(job_id: int) -> None:
    jobs.perform(job_id, lambda job: WORK[job.kind](job))


def see_through(job: Job) -> None:
    """Do the job here, or wait for whoever has it. For commands, which need no job runner."""
    while not job.finished:
        jobs.revive_abandoned()
        earlier = job.campaign.jobs.filter(kind=job.kind, state=Job.State.WAITING, id__lte=job.id)
        for job_id in earlier.order_by("id").values_list("id", flat=True):
            run_job(job_id)
        job.refresh_from_db()
        if not job.finished:
            time.sleep(0.2)
    if job.error:
        raise InputError(Problem(**job.error))


def patrol(runner_name: str) -> list[int]:
    """Show that a runner is alive, tidy up, and return the jobs that wait."""
    jobs.note_runner(runner_name)
    jobs.revive_abandoned()
    # Starting a set does this too; here it only keeps a quiet campaign's figures current.
    overdue = VoteSet.objects.filter(expires__lte=timezone.now())
    for campaign_id in set(overdue.values_list("campaign_id", flat=True)):
        with places.locked(campaign_id) as campaign:
            places.end_overdue_leases(campaign)
    assessing.queue_assessments()
    waiting = Job.objects.filter(state=Job.State.WAITING).order_by("id")
    return list(waiting.values_list("id", flat=True))
