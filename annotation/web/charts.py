"""The geometry of the chart of labels by threshold, which a template draws as SVG."""

from collections.abc import Sequence
from typing import NamedTuple

from annotation.selectors.decisions import Bar
from annotation.selectors.quality import Agreement

WIDTH, HEIGHT, TOP = 640, 190, 22


class Column(NamedTuple):
    bar: Bar
    chosen: bool
    x: int
    middle: int
    width: int
    y: int
    height: int


class Point(NamedTuple):
    agreement: Agreement
    x: int
    y: int
    low: int
    high: int


def points(agreements: Sequence[Agreement], over: list[Column]) -> list[Point]:
    """Agreement as a line over the bars, on a scale from 0 to 100%."""

    def height(share: float) -> int:
        return round(HEIGHT - (HEIGHT - TOP) * share)

    return [
        Point(agreement, column.middle, height(agreement.share), *map(height, agreement.interval))
        for agreement, column in zip(agreements, over, strict=True)
        if agreement.share is not None
    ]


def columns(bars: list[Bar], chosen_level: float, share: float = 1) -> list[Column]:
    """Lay the bars out side by side. The tallest takes `share` of the height."""
    step = WIDTH / len(bars)
    width = min(round(step * 0.72), 90)
    tallest = max(bar.labels for bar in bars) or 1
    drawn = []
    for position, bar in enumerate(bars):
        middle = round((position + 0.5) * step)
        height = round(share * (HEIGHT - TOP) * bar.labels / tallest)
        chosen = bar.level == chosen_level
        drawn.append(
            Column(bar, chosen, middle - width // 2, middle, width, HEIGHT - height, height)
        )
    return drawn
