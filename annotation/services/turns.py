"""Writing many rows without making a worker wait."""

import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

BATCH = 500
# A writer who waits for SQLite tries every 25 ms at first, and after a tenth of a second every 100.
PAUSE_SECONDS = 0.03
SLOW_SECONDS = 0.1
LONG_PAUSE_SECONDS = 0.11


def in_turns(items: Iterable[Item], size: int = BATCH) -> Iterator[list[Item]]:
    """The items in batches, each to be written in a transaction of its own.

    It pauses between two: SQLite has no queue of writers, so those who wait need a gap.
    """
    listed, took = list(items), 0.0
    for first in range(0, len(listed), size):
        if first:
            time.sleep(PAUSE_SECONDS if took < SLOW_SECONDS else LONG_PAUSE_SECONDS)
        started = time.monotonic()
        yield listed[first : first + size]
        took = time.monotonic() - started
