"""The geometry of a training's curves, which a template draws as SVG."""

from typing import Any, NamedTuple

from nlp.training.progress import Point

LEFT, RIGHT, TOP, BOTTOM = 40, 305, 22, 160
MOST_LABELS = 5


class Dot(NamedTuple):
    """One point of a curve, in the drawing's units."""

    x: int
    y: int
    label: str


class Curve(NamedTuple):
    """One curve, with the ends of its axes."""

    dots: list[Dot]
    highest: str  # at the top of the axis
    steps: int


def curves(progress: dict[str, Any] | None) -> dict[str, Curve]:
    """The loss and the dev score, each if it has a point yet, over all of the steps to come."""
    points = [Point(*point) for point in (progress or {}).get("curve", ())]
    if not progress or not points:
        return {}
    steps = max(progress.get("steps", 0), points[-1].step)
    losses = {point.step: point.loss for point in points}
    scores = {point.step: point.dev_score for point in points if point.dev_score is not None}
    drawn = {"loss": _curve(losses, max(losses.values()) or 1, steps)}
    return drawn | ({"dev": _curve(scores, 1, steps)} if scores else {})


def _curve(values: dict[int, float], highest: float, steps: int) -> Curve:
    dots = [
        Dot(
            x=round(LEFT + (RIGHT - LEFT) * step / steps),
            y=round(BOTTOM - (BOTTOM - TOP) * value / highest),
            label=f"{value:.3f}" if len(values) <= MOST_LABELS or step == max(values) else "",
        )
        for step, value in values.items()
    ]
    return Curve(dots, f"{highest:.3g}", steps)
