"""The life of a job: queued, claimed, kept alive, finished."""

import logging
import threading
from collections.abc import Callable
from functools import partial
from typing import Any

from django.db import (
    DatabaseError,
    IntegrityError,
    InterfaceError,
    OperationalError,
    connection,
    transaction,
)
from django.db.models import F, QuerySet
from django.utils import timezone

from annotation.config import broker
from annotation.models import Campaign, Job, Runner
from annotation.models.jobs import SILENCE
from nlp.problems import InputError, Problem, gettext_noop

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
REPORT_SECONDS = 1
CRASHED = Problem(
    gettext_noop(
        "The job was interrupted again and again. Check the server's memory, then try again."
    )
)
FAILED = gettext_noop("The job failed (%(reason)s). The server's log has the details.")


class TakenOverError(Exception):
    """The job was cancelled, or thought dead and started again, so this attempt must stop."""


class CrashedError(Exception):
    """A process of the job's died without a word, so another attempt may succeed."""


def queue(*, campaign: Campaign, kind: Job.Kind) -> Job:
    """Create a job, and wake a job runner for it once the transaction has committed."""
    job = campaign.jobs.create(kind=kind)
    transaction.on_commit(partial(wake, job.id, job.queue), robust=True)
    return job


def wake(job_id: int, queue: Job.Queue) -> None:
    try:
        broker.app.send_task(broker.RUN_JOB, [job_id], queue=queue.value)
    except Exception as error:  # whatever ails the broker, the row is safe and will be found
        logger.warning("Could not wake a job runner: %s", error)


def perform(job_id: int, work: Callable[[Job], None]) -> None:
    """Claim the job and do its work, which reports in `job.progress` and ends with `finish`.

    Does nothing if the job is taken, is finished, or has to wait for another of its kind.
    """
    job = _claim(job_id)
    if job is None:
        return
    stop = threading.Event()
    reporter = threading.Thread(target=_report, args=(job, stop), daemon=True)
    reporter.start()
    try:
        work(job)
    except TakenOverError:
        logger.warning("Job %s was cancelled or taken over", job.id)
    except CrashedError:
        _try_again(_attempt(job))
    except InputError as error:
        _fail(_attempt(job), error.problem)
    except Exception as error:
        logger.exception("Job %s failed", job.id)
        if isinstance(error, InterfaceError | OperationalError):
            # The database was restarted, or busy. If it is still away, the job is revived later.
            connection.close()
            _attempt(job).filter(attempt__lt=MAX_ATTEMPTS).update(state=Job.State.WAITING)
        _fail(_attempt(job), Problem(FAILED, {"reason": f"{type(error).__name__}: {error}"}))
    except KeyboardInterrupt:
        _attempt(job).update(state=Job.State.WAITING)
        raise
    finally:
        stop.set()
        reporter.join()


def confirm(job: Job, **changes: Any) -> None:
    """Raise TakenOverError unless this attempt still owns the job, and save the changes.

    Call it inside each of a job's transactions, so that an abandoned attempt cannot write.
    """
    if not _attempt(job).update(heartbeat=timezone.now(), **changes):
        raise TakenOverError


def finish(job: Job) -> None:
    confirm(job, state=Job.State.DONE, progress=1)


def cancel(job: Job) -> None:
    """Mark an unfinished job as cancelled. A running one stops at its next `confirm`."""
    unfinished = Job.objects.filter(state__in=Job.UNFINISHED)
    unfinished.filter(id=job.id).update(state=Job.State.CANCELLED)


def revive_abandoned() -> None:
    """Queue again the jobs whose runners have fallen silent, or fail them after the last try."""
    abandoned = Job.objects.filter(state=Job.State.RUNNING, heartbeat__lt=timezone.now() - SILENCE)
    if abandoned.exists():
        _try_again(abandoned)


def note_runner(name: str, queue: Job.Queue) -> None:
    """Record that a job runner is alive."""
    alive = {"queue": queue, "heartbeat": timezone.now()}
    Runner.objects.update_or_create(name=f"{queue}@{name}", defaults=alive)


def _claim(job_id: int) -> Job | None:
    try:
        with transaction.atomic():
            claimed = Job.objects.filter(id=job_id, state=Job.State.WAITING).update(
                state=Job.State.RUNNING,
                attempt=F("attempt") + 1,
                progress=0,
                heartbeat=timezone.now(),
            )
            return Job.objects.get(id=job_id) if claimed else None
    except IntegrityError:
        return None


def _attempt(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(id=job.id, attempt=job.attempt, state=Job.State.RUNNING)


def _try_again(interrupted: QuerySet[Job]) -> None:
    _fail(interrupted.filter(attempt__gte=MAX_ATTEMPTS), CRASHED)
    interrupted.update(state=Job.State.WAITING)


def _fail(failed: QuerySet[Job], problem: Problem) -> None:
    failed.update(state=Job.State.FAILED, error=problem.to_record())


def _report(job: Job, stop: threading.Event) -> None:
    while not stop.wait(REPORT_SECONDS):
        try:
            _attempt(job).update(heartbeat=timezone.now(), progress=job.progress)
        except DatabaseError:
            connection.close()
    connection.close()
