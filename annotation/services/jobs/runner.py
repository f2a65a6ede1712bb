"""What each kind of job does, and the rounds of a job runner."""

import threading
import time
from collections.abc import Callable

from django.utils import timezone

from annotation.models import Job, VoteSet
from annotation.services import deletion, simulations
from annotation.services.jobs import lifecycle
from annotation.services.releases import completing, publishing
from annotation.services.texts import imports
from annotation.services.training import corpora, predictions, suggestion_job, training_job
from annotation.services.voting import places, screening
from nlp.problems import InputError, Problem

WORK: dict[str, Callable[[Job], None]] = {
    Job.Kind.IMPORT: imports.run_import,
    Job.Kind.RELEASE: publishing.write_release,
    Job.Kind.COMPLETE: completing.write_completion,
    Job.Kind.ASSESS: screening.run_assessment,
    Job.Kind.SIMULATE: simulations.run_simulation,
    Job.Kind.CORPUS: corpora.check_corpus,
    Job.Kind.TRAIN: training_job.run_training,
    Job.Kind.PREDICT: predictions.run_prediction,
    Job.Kind.SUGGEST: suggestion_job.run_suggesting,
    Job.Kind.SUGGEST_TRAINED: suggestion_job.run_suggesting,
    Job.Kind.RANK: suggestion_job.run_suggesting,  # only 0.1.0 queued these
}
_TURNS: dict[str, threading.Lock] = {kind: threading.Lock() for kind in Job.TRAINING_KINDS}


def run_job(job_id: int) -> None:
    lifecycle.perform(job_id, lambda job: WORK[job.kind](job))


def run_in_turn(job_id: int) -> None:
    """Run a waiting job; on the training queue, only if none of its kind is running here.

    A job whose turn has not come keeps no thread, so trainings never hold up a prediction.
    """
    waiting = Job.objects.filter(state=Job.State.WAITING).order_by("id")
    job = waiting.filter(id=job_id).first()
    if job and job.queue == Job.Queue.MAIN:
        run_job(job_id)
    elif job and _TURNS[job.kind].acquire(blocking=False):
        try:
            run_job(job_id)
        finally:
            _TURNS[job.kind].release()
        if following := waiting.filter(kind=job.kind, id__gt=job_id).first():
            lifecycle.wake(following.id, following.queue)


def see_through(job: Job) -> None:
    """Do the job here, or wait for whoever has it. For commands, which need no job runner."""
    while not job.finished:
        lifecycle.revive_abandoned()
        earlier = job.campaign.jobs.filter(kind=job.kind, state=Job.State.WAITING, id__lte=job.id)
        for job_id in earlier.order_by("id").values_list("id", flat=True):
            run_job(job_id)
        job.refresh_from_db()
        if not job.finished:
            time.sleep(0.2)
    if job.error:
        raise InputError(Problem(**job.error))


def patrol(runner_name: str, queue: Job.Queue = Job.Queue.MAIN) -> list[int]:
    """Show that a runner is alive, tidy up, and return the jobs that wait in its queue."""
    lifecycle.note_runner(runner_name, queue)
    lifecycle.revive_abandoned()
    if queue == Job.Queue.MAIN:
        _tidy()
    waiting = Job.objects.filter(state=Job.State.WAITING).order_by("id").only("kind")
    return [job.id for job in waiting if job.queue == queue]


def _tidy() -> None:
    # Starting a set does this too; here it only keeps a quiet campaign's figures current.
    overdue = VoteSet.objects.filter(expires__lte=timezone.now())
    for campaign_id in set(overdue.values_list("campaign_id", flat=True)):
        with places.locked(campaign_id) as campaign:
            places.end_overdue_leases(campaign)
    screening.queue_assessments()
    predictions.forget_old_predictions()
    deletion.purge_deleted(seconds=2)
