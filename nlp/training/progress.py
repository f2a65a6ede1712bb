"""How a training tells its caller where it stands, and how the caller stops it."""

from collections.abc import Callable
from typing import NamedTuple


class Point(NamedTuple):
    """A point of the learning curves."""

    step: int
    loss: float  # the mean since the point before
    dev_score: float | None  # at the end of an epoch, if there is dev data


class Progress(NamedTuple):
    """Where a training stands after a step."""

    step: int
    steps: int
    epoch: int  # from 1
    epochs: int
    seconds_left: float
    curve: tuple[Point, ...]  # from the first step, also after a resume


class Cancelled(Exception):
    """Stops a training, when its progress callback raises it. A checkpoint is saved first."""


Report = Callable[[Progress], None]
