"""Train in a process of its own, which loads no Django.

Its memory and random state are its own, it gives way to the site for the processor, and the job
runner outlives it if the system kills it.
"""

import os
import signal
from collections.abc import Generator
from contextlib import suppress
from importlib import import_module
from multiprocessing import get_context
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from annotation.config import home
from nlp.problems import InputError, Problem
from nlp.training.progress import Cancelled, Progress

CHECKPOINT_PATIENCE = 120  # seconds for a stopped training to end its step and save
_NICENESS = 10


def follow(package: str, out: Path, **arguments: Any) -> Generator[Progress | None, None, None]:
    """Run the package's `train`, from its checkpoint if it has one, until the process ends.

    Yields each step's progress, or None after a silent second. Closing it stops the training.
    """
    context = get_context("spawn")  # a fork would inherit the job runner's threads in mid-step
    listener, speaker = context.Pipe(duplex=False)
    process = context.Process(target=_train, args=(speaker, package, out, arguments))
    process.start()
    speaker.close()
    has_begun = False
    try:
        with listener, suppress(EOFError):
            while True:
                news = listener.recv() if listener.poll(1) else None
                if isinstance(news, Problem):
                    raise InputError(news)
                if isinstance(news, str):
                    raise RuntimeError(news)
                has_begun |= news is not None
                yield news
    finally:
        process.join(CHECKPOINT_PATIENCE if has_begun else 1)
        process.kill()
        process.join()


def _train(speaker: Connection, package: str, out: Path, arguments: dict[str, Any]) -> None:
    def report(progress: Progress) -> None:
        try:
            speaker.send(progress)
        except BrokenPipeError:  # it was cancelled, or the job runner is gone
            raise Cancelled from None

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the job runner hears Ctrl-C
    os.nice(_NICENESS)
    _free_the_threads()
    out.parent.mkdir(parents=True, exist_ok=True)
    try:
        with home.locked(out.parent), suppress(Cancelled):  # an earlier attempt may be saving
            train = import_module(f"{package}.training").train
            train(out=out, resume=True, progress=report, **arguments)
    except InputError as error:
        speaker.send(error.problem)
    except Exception as error:
        speaker.send(f"{type(error).__name__}: {error}")
        raise


def _free_the_threads() -> None:
    """Lift the job runner's limit of one thread, so that torch takes one a core, or as set."""
    chosen = os.environ.get("DAREGA_TRAINING_THREADS")
    for name in ("OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.pop(name, None)
        if chosen:
            os.environ[name] = chosen
