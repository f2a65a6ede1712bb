"""Finished models side by side. Only those measured on the same data share a table."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from annotation.models import Corpus, Release, Task, TrainedModel
from nlp.document import CASES

SPLITS = ("test", "dev")
# The columns of the paper's Table 2: each case's 格解析 and 省略.
COLUMNS = tuple(f"{case}:{link}" for case in CASES for link in ("dep", "zero"))


class Cell(NamedTuple):
    score: float | None
    is_best: bool


class Table(NamedTuple):
    corpus: Corpus | None  # what it was measured on: a corpus, or a release's own labels
    release: Release | None
    rows: list[tuple[TrainedModel, list[Cell]]]


def tables_of(models: Iterable[TrainedModel], split: str) -> list[Table]:
    groups = defaultdict(list)
    for model in models:
        if any(score is not None for score in scores_of(model, split)):
            groups[_measured_on(model, split)].append(model)
    return [
        Table(corpus, release, _rows(group, split))
        for (corpus, release, _), group in groups.items()
    ]


def scores_of(model: TrainedModel, split: str) -> list[float | None]:
    """A role model's accuracy, or a resolver's F1 in each column that has any right answer."""
    scores = (model.scores or {}).get(split) or {}
    if model.task == Task.ROLES:
        return [scores.get("accuracy")]
    return [scores[name]["f1"] if scores.get(name, {}).get("gold") else None for name in COLUMNS]


def _measured_on(
    model: TrainedModel, split: str
) -> tuple[Corpus | None, Release | None, float | None]:
    if model.task == Task.ROLES:
        return getattr(model, split), None, None
    # Another threshold accepts other labels.
    return (model.expert, None, None) if model.expert else (None, model.release, model.threshold)


def _rows(models: list[TrainedModel], split: str) -> list[tuple[TrainedModel, list[Cell]]]:
    scores = [scores_of(model, split) for model in models]
    best = [max(score or 0 for score in column) for column in zip(*scores, strict=True)]
    return [
        (
            model,
            [Cell(s, len(models) > 1 and s == top > 0) for s, top in zip(own, best, strict=True)],
        )
        for model, own in zip(models, scores, strict=True)
    ]
