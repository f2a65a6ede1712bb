"""The geometry of the chart of labels by threshold, which a template draws as SVG."""

from typing import NamedTuple

from annotation.selectors.decisions import Bar

WIDTH, HEIGHT, TOP = 640, 190, 22


class Column(NamedTuple):
    bar: Bar
    chosen: bool
    x: int
    middle: int
    width: int
    y: int
    height: int


def columns(bars: list[Bar], chosen_level: float) -> list[Column]:
    step = WIDTH / len(bars)
    width = min(round(step * 0.72), 90)
    tallest = max(bar.labels for bar in bars) or 1
    drawn = []
    for position, bar in enumerate(bars):
        middle = round((position + 0.5) * step)
        height = round((HEIGHT - TOP) * bar.labels / tallest)
        chosen = bar.level == chosen_level
        drawn.append(
            Column(bar, chosen, middle - width // 2, middle, width, HEIGHT - height, height)
        )
    return drawn
