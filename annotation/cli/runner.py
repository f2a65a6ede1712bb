"""`darega runner`: a job runner without the site."""

import warnings
from importlib import import_module
from typing import Annotated

import typer
from celery.exceptions import SecurityWarning

from annotation.models import Job
from nlp.training.extra import require_extra

app = typer.Typer(add_completion=False)


@app.command()
def runner(
    queue: Annotated[
        Job.Queue,
        typer.Option(case_sensitive=False, help="Training is for all that needs a trained model."),
    ] = Job.Queue.MAIN,
    jobs: Annotated[int, typer.Option(min=1, help="Jobs at a time, on the main queue.")] = 3,
) -> None:
    """Run imports, releases and other jobs, or else trainings and predictions, until stopped."""
    if queue == Job.Queue.TRAINING:
        require_extra()
        jobs = len(Job.TRAINING_KINDS)
    # Celery warns root of pickled messages, which we never accept.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    # Threads, because an import starts processes of its own, which a prefork child may not.
    options = f"--pool threads --concurrency {jobs} --queues {queue} --loglevel WARNING"
    alone = "--without-gossip --without-mingle --without-heartbeat"
    import_module("tasks.app").app.worker_main(f"--quiet worker {options} {alone}".split())
