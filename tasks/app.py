"""The job runner: a Celery worker, which `darega runner` starts."""

import logging
import multiprocessing
import os
import socket
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from celery import signals
from django.db import close_old_connections

from annotation.config import broker
from annotation.models import Job
from annotation.models.jobs import HEARTBEAT
from annotation.services import jobs, running, spreading

logger = logging.getLogger(__name__)
app = broker.app


@app.task(name=broker.RUN_JOB)  # type: ignore[untyped-decorator]
def run_job(job_id: int) -> None:
    close_old_connections()
    running.run_in_turn(job_id)


def _patrol(queue: Job.Queue) -> None:
    for job_id in running.patrol(socket.gethostname(), queue):
        jobs.wake(job_id, queue)


def _repeat(duty: Callable[[], object]) -> None:
    while True:
        try:
            close_old_connections()
            duty()
        except Exception:  # the database may be back at the next round
            logger.exception("A round of the job runner failed")
        time.sleep(HEARTBEAT.total_seconds())


def _start_rounds(**_: Any) -> None:
    (queue,) = app.amqp.queues.consume_from
    duties: list[Callable[[], object]] = [partial(_patrol, Job.Queue(queue))]
    if queue == Job.Queue.MAIN:
        duties.append(partial(spreading.help_others, socket.gethostname()))
    for duty in duties:
        threading.Thread(target=_repeat, args=[duty], daemon=True).start()


def _leave_at_once(**_: Any) -> None:
    """Celery would wait for the running jobs, but ours are safe to start again."""
    for child in multiprocessing.active_children():
        child.kill()
    os._exit(0)


signals.worker_ready.connect(_start_rounds)
signals.worker_shutting_down.connect(_leave_at_once)
