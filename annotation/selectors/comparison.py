"""Finished models side by side. Only those measured on the same data share a table."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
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
    """The models that were measured on one corpus, or on one release's labels at one level."""

    corpus: Corpus | None
    release: Release | None
    level: float | None
    has_namesake: bool  # another table's corpus has the same name, and other contents
    rows: list[tuple[TrainedModel, list[Cell]]]


def tables_of(models: Iterable[TrainedModel], split: str) -> list[Table]:
    groups = defaultdict(list)
    for model in models:
        if any(score is not None for score in scores_of(model, split)):
            groups[_measured_on(model, split)].append(model)
    corpora = [_corpus_of(group[0], split) for group in groups.values()]
    names = Counter(corpus.name for corpus in corpora if corpus)
    return [
        Table(
            corpus=corpus,
            release=group[0].release,
            level=group[0].level,
            has_namesake=bool(corpus and names[corpus.name] > 1),
            rows=_rows(group, split),
        )
        for corpus, group in zip(corpora, groups.values(), strict=True)
    ]


def scores_of(model: TrainedModel, split: str) -> list[float | None]:
    """A role model's accuracy, or a resolver's F1 in each column that has any right answer."""
    scores = (model.scores or {}).get(split) or {}
    if model.task == Task.ROLES:
        return [scores.get("accuracy")]
    return [scores[name]["f1"] if scores.get(name, {}).get("gold") else None for name in COLUMNS]


def _measured_on(model: TrainedModel, split: str) -> Hashable:
    """What is equal for models whose scores compare. A file that was uploaded twice is one."""
    if corpus := _corpus_of(model, split):
        return corpus.digest or corpus.id
    return model.release_id, model.level


def _corpus_of(model: TrainedModel, split: str) -> Corpus | None:
    corpus: Corpus | None = getattr(model, split) if model.task == Task.ROLES else model.expert
    return corpus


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
