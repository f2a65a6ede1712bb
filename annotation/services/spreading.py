"""Job runners on other hosts, or in other containers, help to analyse a large import."""

import shutil
import socket
from pathlib import Path

from django.conf import settings

from annotation.models import Job
from annotation.selectors.jobs import live_runners
from nlp.intake.piles import help_with


def pile_for(job: Job) -> Path | None:
    """None if nobody could help: an import uses all the cores of its own host anyway."""
    host = socket.gethostname()
    if live_runners(Job.Queue.MAIN).exclude(name__endswith=f"@{host}").exists():
        return Path(settings.HOME, "piles", f"{job.id}@{job.attempt}@{host}")
    return None


def help_others(host: str) -> int:
    """Help with other hosts' piles, clear away abandoned ones, and return the batches done."""
    done = 0
    for pile in Path(settings.HOME).glob("piles/*@*@*"):
        job_id, attempt, owner = pile.name.split("@", 2)
        if not Job.objects.filter(id=job_id, attempt=attempt, state=Job.State.RUNNING).exists():
            shutil.rmtree(pile, ignore_errors=True)
        elif owner != host:
            done += help_with(pile)
    return done
