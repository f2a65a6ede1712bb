"""A training's progress in the terminal."""

import signal
import sys

import typer
from rich.console import Console
from rich.progress import Progress as Bar

from nlp.training.progress import Cancelled, Progress


class Watcher:
    """Shows the progress. Ctrl-C ends the command, once a step has ended and can be saved."""

    def __init__(self, score_name: str = "dev F1") -> None:
        self._score_name = score_name
        console = Console(stderr=True, highlight=False)
        self._bar = Bar(console=console, transient=True, disable=not console.is_terminal)
        self._task = self._bar.add_task("Training", total=None)
        self._is_interrupted = False

    def __enter__(self) -> "Watcher":
        self._handler = signal.getsignal(signal.SIGINT)
        self._bar.start()
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self._bar.stop()
        signal.signal(signal.SIGINT, self._handler)
        if kind is Cancelled:
            print("Stopped. Run the same command with --resume to go on.", file=sys.stderr)
            raise typer.Exit(128 + signal.SIGINT) from None

    def __call__(self, progress: Progress) -> None:
        is_last = progress.step == progress.steps
        signal.signal(signal.SIGINT, self._handler if is_last else self._interrupt)
        self._bar.update(self._task, completed=progress.step, total=progress.steps)
        for step, loss, dev_score in progress.curve[-1:]:
            is_new = step == progress.step
            if is_new and (dev_score is not None or len(progress.curve) % 10 == 0):
                score = "" if dev_score is None else f", {self._score_name} {dev_score:.3f}"
                self._bar.console.print(
                    f"Epoch {progress.epoch} of {progress.epochs}: loss {loss:.3f}{score}, "
                    f"{progress.seconds_left / 60:.0f} min left."
                )
        if self._is_interrupted:
            raise Cancelled

    def _interrupt(self, *_: object) -> None:
        self._is_interrupted = True
