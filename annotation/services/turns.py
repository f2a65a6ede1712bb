"""Writing many rows without making a worker wait."""

import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from annotation.models.batches import BATCH, batches

Item = TypeVar("Item")

# A writer who waits for SQLite tries every 25 ms at first, and after a tenth of a second every 100.
PAUSE_SECONDS = 0.03
SLOW_SECONDS = 0.1
LONG_PAUSE_SECONDS = 0.11


def turns() -> Iterator[None]:
    """Turns without end, each for one transaction.

    It pauses between two: SQLite has no queue of writers, so those who wait need a gap.
    """
    while True:
        started = time.monotonic()
        yield
        took = time.monotonic() - started
        time.sleep(PAUSE_SECONDS if took < SLOW_SECONDS else LONG_PAUSE_SECONDS)


def in_turns(items: Iterable[Item], size: int = BATCH) -> Iterator[list[Item]]:
    """The items in batches, each to be written in a turn of its own."""
    for batch, _turn in zip(batches(items, size), turns(), strict=False):
        yield batch
