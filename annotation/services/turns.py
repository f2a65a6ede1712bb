"""Writing many rows without making a worker wait."""

import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

BATCH = 500
PAUSE_SECONDS = 0.03


def in_turns(items: Iterable[Item], size: int = BATCH) -> Iterator[list[Item]]:
    """The items in batches, each to be written in a transaction of its own.

    It pauses between two: SQLite has no queue of writers, so those who wait need a gap.
    """
    listed = list(items)
    for first in range(0, len(listed), size):
        if first:
            time.sleep(PAUSE_SECONDS)
        yield listed[first : first + size]
