"""The job runner: a Celery worker, which `darega runner` starts."""

import logging
import multiprocessing
import os
import socket
import threading
import time
from typing import Any

from celery import signals
from django.db import close_old_connections

from annotation.config import broker
from annotation.models import Job
from annotation.models.jobs import HEARTBEAT
from annotation.services.jobs import lifecycle, runner

logger = logging.getLogger(__name__)
app = broker.app


@app.task(name=broker.RUN_JOB)  # type: ignore[untyped-decorator]
def run_job(job_id: int) -> None:
    close_old_connections()
    runner.run_in_turn(job_id)


def _patrol_forever(queue: Job.Queue) -> None:
    """At every heartbeat, show that this runner is alive and wake the jobs that wait for it."""
    while True:
        try:
            close_old_connections()
            for job_id in runner.patrol(socket.gethostname(), queue):
                lifecycle.wake(job_id, queue)
        except Exception:  # the database may be back at the next round
            logger.exception("A round of the job runner failed")
        time.sleep(HEARTBEAT.total_seconds())


def _start_patrol(**_: Any) -> None:
    (queue,) = app.amqp.queues.consume_from
    threading.Thread(target=_patrol_forever, args=[Job.Queue(queue)], daemon=True).start()


def _leave_at_once(**_: Any) -> None:
    """Exit without waiting for running jobs as Celery would; ours are safe to start again."""
    for child in multiprocessing.active_children():
        child.kill()
    os._exit(0)


signals.worker_ready.connect(_start_patrol)
signals.worker_shutting_down.connect(_leave_at_once)
