"""What the campaign commands share: finding the campaign, waiting for a job, and printing."""

import sys
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer
from django.db import connection

from annotation.models import Campaign, Job
from nlp.formats.tables.csv_export import BOM

Name = Annotated[str, typer.Argument(help="The campaign's name.")]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", help="Write here. A .csv gets Excel's BOM.")
]


def campaign_named(name: str) -> Campaign:
    """The campaign, or else the command ends with a message."""
    campaign = Campaign.objects.filter(name=name.strip()).first()
    if campaign is None:
        sys.exit(f"Error: there is no campaign named {name!r}. `darega campaign list` shows all.")
    return campaign


def say(message: object) -> None:
    """Print to standard error, since standard output is for results."""
    print(message, file=sys.stderr)


def write(chunks: Iterable[str], output: Path | None) -> None:
    """Write the text to the file, or to standard output, as UTF-8."""
    if output is None:
        sys.stdout.buffer.writelines(map(str.encode, chunks))
        sys.stdout.flush()
        return
    with output.open("w", encoding="utf-8", newline="") as file:
        if output.suffix.lower() == ".csv":
            file.write(BOM)
        file.writelines(chunks)


def wait_for(job: Job, description: str) -> None:
    """Do the job or wait for it, with a progress bar if there is a terminal."""
    # Loaded here, since most commands wait for nothing and should start at once.
    from rich.console import Console
    from rich.progress import Progress

    from annotation.services.jobs.runner import see_through

    done = threading.Event()

    def show_progress() -> None:
        with Progress(console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task(description, total=1)
            while not done.wait(0.5):
                bar.update(task, completed=Job.objects.get(id=job.id).progress)
        connection.close()

    if sys.stderr.isatty():
        watcher = threading.Thread(target=show_progress)
        watcher.start()
    try:
        see_through(job)
    finally:
        done.set()
        if sys.stderr.isatty():
            watcher.join()
