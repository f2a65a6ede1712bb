"""`darega runner`"""

import warnings
from importlib import import_module
from typing import Annotated

import typer
from celery.exceptions import SecurityWarning

app = typer.Typer(add_completion=False)


@app.command()
def runner(jobs: Annotated[int, typer.Option(min=1, help="Jobs at a time.")] = 3) -> None:
    """Run imports, releases and other jobs until stopped."""
    # Celery warns root of pickled messages, which we never accept.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    # Threads, because an import starts processes of its own, which a prefork child may not.
    options = f"--pool threads --concurrency {jobs} --loglevel WARNING"
    alone = "--without-gossip --without-mingle --without-heartbeat"
    import_module("tasks.app").app.worker_main(f"--quiet worker {options} {alone}".split())
