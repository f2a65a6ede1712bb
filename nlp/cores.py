"""Spread work over the processor's cores, once there proves to be enough of it."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import TypeVar

from nlp.problems import InputError, Problem, gettext_noop
from nlp.processes import collect_garbage_seldom, use_one_blas_thread

PROCESS_DIED = gettext_noop(
    "A process that was analysing the documents was stopped, perhaps for lack of memory. "
    "Try again, with DAREGA_PROCESSES set to a smaller number."
)

Task = TypeVar("Task")
Result = TypeVar("Result")

# Each new process takes a good part of a second to load the analyser.
SECONDS_ALONE = 5.0


def map_in_order(
    work: Callable[[Task], Result],
    tasks: Iterator[Task],
    stays_here: Callable[[Task], bool] = lambda _task: False,
    seconds_alone: float | None = None,
) -> Iterator[Result]:
    """Like `map`, with only a few tasks in hand at a time.

    The work moves to a pool of processes once it has taken `seconds_alone` and much of it is left.
    A task that `stays_here` is never sent there.
    """
    count, spent, timed = _processes(), 0.0, 0
    for task in tasks:
        started = time.monotonic()
        result = work(task)
        if not stays_here(task):
            spent, timed = spent + time.monotonic() - started, timed + 1
        yield result
        if count > 1 and spent >= (seconds_alone or SECONDS_ALONE):
            # A pool pays for its start only if half as much work again is left.
            ahead = list(islice(tasks, timed // 2 + 1))
            if len(ahead) > timed // 2:
                yield from _map_in_pool(work, chain(ahead, tasks), stays_here, count)
            else:
                yield from map(work, ahead)


def _map_in_pool(
    work: Callable[[Task], Result],
    tasks: Iterator[Task],
    stays_here: Callable[[Task], bool],
    count: int,
) -> Iterator[Result]:
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
    from multiprocessing import get_context

    # The job runner has threads, which a forked process would inherit in mid-step.
    pool = ProcessPoolExecutor(count, get_context("spawn"), _start_process)
    pending: deque[Future[Result]] = deque()
    try:
        for task in tasks:
            if stays_here(task):
                pending.append(Future())
                pending[-1].set_result(work(task))
            else:
                pending.append(pool.submit(work, task))
            if len(pending) > 2 * count:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenExecutor as error:
        raise InputError(Problem(PROCESS_DIED)) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _processes() -> int:
    """How many to use: DAREGA_PROCESSES, or one for each core."""
    chosen = os.environ.get("DAREGA_PROCESSES", "")
    if chosen.isdecimal():
        return int(chosen)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start_process() -> None:
    use_one_blas_thread()
    collect_garbage_seldom()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C and shuts the pool
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)
