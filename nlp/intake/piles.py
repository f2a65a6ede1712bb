"""Work laid out in a shared folder, where other machines may help with it.

The owner works from the front and those who help from the back. The owner never waits: it does
any task whose result is not there, so help that dies or comes twice changes nothing.
"""

import pickle
import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

from nlp.intake.cores import Result, Task, map_in_order


def map_with_help(
    work: Callable[[Task], Result],
    tasks: Iterator[Task],
    stays_here: Callable[[Task], bool],
    pile: Path,
) -> Iterator[Result]:
    """Like `map_in_order`. The folder `pile` exists from the first task that is worth sharing."""
    for task in tasks:
        if stays_here(task):
            yield work(task)
            continue
        pile.mkdir(parents=True)
        try:
            for number, rest in enumerate(chain([task], tasks)):
                (pile / f"{number:09}.task").write_bytes(pickle.dumps((work, rest)))
            (pile / "ready").touch()
            yield from map_in_order(_result, iter(sorted(pile.glob("*.task"))), _is_done)
        finally:
            shutil.rmtree(pile, ignore_errors=True)


def help_with(pile: Path) -> int:
    """Do the tasks that nobody has begun, and return how many."""
    done = 0
    with suppress(FileNotFoundError):  # the owner has finished
        if (pile / "ready").exists():
            unbegun = filter(_begin, sorted(pile.glob("*.task"), reverse=True))
            for _ in map_in_order(_leave_result, unbegun, _is_done):
                done += 1
    return done


def _begin(task: Path) -> bool:
    with suppress(FileExistsError):
        task.with_suffix(".begun").touch(exist_ok=False)
        return True
    return False


def _is_done(task: Path) -> bool:
    return task.with_suffix(".result").exists()


def _result(task: Path) -> Any:
    if _is_done(task):
        return pickle.loads(task.with_suffix(".result").read_bytes())
    _begin(task)
    work, argument = pickle.loads(task.read_bytes())
    return work(argument)


def _leave_result(task: Path) -> None:
    draft = task.with_suffix(".part")
    draft.write_bytes(pickle.dumps(_result(task)))
    draft.rename(task.with_suffix(".result"))
