"""Learn workers' skill from their votes alone, by expectation-maximisation.

Two models of a worker are blended in log space. In one, they are right with a single accuracy.
In the other, their hits and misses depend on the kinds of the right and the ticked option, which
catches a lean toward one kind. Both shrink toward the crowd's accuracy while votes are few.
"""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nlp.aggregation.skills import ASSUMED_ACCURACY, NO_FIT, SharedSkill, Skills, Voted, WorkerSkill

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

_ROUNDS = 3  # more only entrench the crowd's shared mistakes
_BY_KIND = 0.4  # the second model's share of the blend
_PRIOR_WEIGHT = 0.7  # below one, since a lean also makes its kind look common
# How many votes each estimate's starting point is worth.
_CROWD_VOTES, _WORKER_VOTES, _KIND_VOTES, _PRIOR_VOTES = 20, 3, 12, 5


class _Table(NamedTuple):
    """Options and ticks of all questions, end to end."""

    kinds: list[str]
    workers: list[Hashable]
    sizes: Indices  # by question
    question: Indices  # by option
    kind: Indices
    option: Indices  # by tick
    worker: Indices
    weight: Floats


class _Counts(NamedTuple):
    """Expected ticks, by worker."""

    hits: Floats  # [worker, right kind]
    misses: Floats  # [worker, ticked kind, right kind]
    totals: Floats  # [worker, right kind]
    accuracy: float


def fit(questions: Iterable[Voted]) -> Skills:
    """Time and memory are linear in the votes. The questions are read once."""
    table = _tabulate(questions)
    if not table.workers:
        return NO_FIT
    model = _Model(table)
    belief = model.normalised(_sums(table.option, table.weight, len(table.kind)))
    for _ in range(_ROUNDS - 1):
        belief = model.improved(belief)
    return model.skills(belief)


def _tabulate(questions: Iterable[Voted]) -> _Table:
    kinds: dict[str, int] = {}
    workers: dict[Hashable, int] = {}
    sizes, kind, option, worker, spread = [], list[int](), [], [], []
    for names, ballots in questions:
        first = len(kind)
        if len(names) < 2 or not any(ticks for _, ticks in ballots):
            continue
        sizes.append(len(names))
        kind += [kinds.setdefault(name, len(kinds)) for name in names]
        for voter, ticks in ballots:
            for tick in ticks:
                option.append(first + tick)
                worker.append(workers.setdefault(voter, len(workers)))
                spread.append(len(ticks))
    return _Table(
        kinds=list(map(str, kinds)),
        workers=list(workers),
        sizes=np.array(sizes),
        question=np.repeat(np.arange(len(sizes)), sizes),
        kind=np.array(kind),
        option=np.array(option),
        worker=np.array(worker),
        weight=1 / np.array(spread),
    )


class _Model:
    """A belief is each option's chance of being its question's answer."""

    def __init__(self, table: _Table) -> None:
        self.table, self.width = table, len(table.kinds)
        self.starts = np.cumsum(table.sizes) - table.sizes
        self.asked, self.ticked = table.question[table.option], table.kind[table.option]
        self.rivalry = np.log(table.sizes - 1)[self.asked]
        offered = self._by_kind(np.ones(len(table.kind)))
        blind = offered / table.sizes[:, None]
        self.blind_wins = blind.sum(0)
        # Where a blind miss lands: [ticked kind, right kind].
        pairs = blind / (table.sizes[:, None] - 1)
        landings = offered.T @ pairs - np.diag(pairs.sum(0))
        self.landing = np.maximum(landings / self.blind_wins, 1e-9)

    def normalised(self, mass: Floats) -> Floats:
        return mass / np.add.reduceat(mass, self.starts)[self.table.question]

    def improved(self, belief: Floats) -> Floats:
        """Each tick is weighed by the worker's other ticks, lest it vouch for itself."""
        table, worker, ticked = self.table, self.table.worker, self.ticked
        hit, miss, right = self._shares(belief)
        counts = self._count(hit, miss)
        accuracy = _accuracy(
            counts.hits.sum(1)[worker] - hit, counts.totals.sum(1)[worker] - table.weight, counts
        )
        totals = counts.totals[worker] - right
        own = np.arange(len(ticked)), ticked
        for_hit = _hit_weight(counts.hits[worker, ticked] - hit, totals[own], accuracy, counts)
        for_miss = _miss_weight(
            counts.misses[worker, ticked] - miss, totals, self.landing[ticked], counts
        )
        by_kind = _sum_rows(self.asked, for_miss * table.weight[:, None], len(table.sizes))
        score = (by_kind + self._prior(belief))[table.question, table.kind]
        gain = (for_hit + self.rivalry - for_miss[own]) * table.weight
        score += _sums(table.option, gain, len(score))
        score -= np.maximum.reduceat(score, self.starts)[table.question]
        return self.normalised(np.exp(score))

    def skills(self, belief: Floats) -> Skills:
        table, kinds = self.table, self.table.kinds
        counts = self._count(*self._shares(belief)[:2])
        votes = counts.totals.sum(1)
        accuracy = _accuracy(counts.hits.sum(1), votes, counts)
        hit = _hit_weight(counts.hits, counts.totals, accuracy[:, None], counts)
        miss = _miss_weight(counts.misses, counts.totals[:, None], self.landing, counts)

        def named(weights: list[float]) -> dict[str, float]:
            return dict(zip(kinds, weights, strict=True))

        columns = (np.round(column, 3).tolist() for column in (votes, accuracy, hit, miss))
        workers = {
            worker: WorkerSkill(
                votes=count,
                accuracy=share,
                hit=named(hits),
                miss=dict(zip(kinds, map(named, misses), strict=True)),
            )
            for worker, count, share, hits, misses in zip(table.workers, *columns, strict=True)
        }
        shared = SharedSkill(
            votes=round(table.weight.sum()),
            accuracy=counts.accuracy,
            chance=float(np.mean(1 / table.sizes)),
            prior=named(self._prior(belief).tolist()),
        )
        return Skills(shared, workers)

    def _by_kind(self, values: Floats) -> Floats:
        cells = self.table.question * self.width + self.table.kind
        return _sums(cells, values, len(self.starts) * self.width).reshape(-1, self.width)

    def _prior(self, belief: Floats) -> Floats:
        wins = _sums(self.table.kind, belief, self.width)
        lift: Floats = (wins + _PRIOR_VOTES) / (self.blind_wins + _PRIOR_VOTES)
        return _PRIOR_WEIGHT * np.log(lift)

    def _shares(self, belief: Floats) -> tuple[Floats, Floats, Floats]:
        """By tick: how far it is a hit, a miss of each right kind, and either."""
        right = self._by_kind(belief)[self.asked] * self.table.weight[:, None]
        hit = belief[self.table.option] * self.table.weight
        miss = right.copy()
        miss[np.arange(len(hit)), self.ticked] -= hit
        return hit, miss, right

    def _count(self, hit: Floats, miss: Floats) -> _Counts:
        shape = len(self.table.workers), self.width
        cells, size = self.table.worker * self.width + self.ticked, shape[0] * shape[1]
        hits = _sums(cells, hit, size).reshape(shape)
        misses = _sum_rows(cells, miss, size).reshape(*shape, self.width)
        totals = hits + misses.sum(1)
        accuracy = (hits.sum() + _CROWD_VOTES * ASSUMED_ACCURACY) / (totals.sum() + _CROWD_VOTES)
        return _Counts(hits, misses, totals, float(accuracy))


def _sums(groups: Indices, values: Floats, count: int) -> Floats:
    return np.asarray(np.bincount(groups, values, count), np.float64)


def _sum_rows(groups: Indices, rows: Floats, count: int) -> Floats:
    return np.stack([_sums(groups, column, count) for column in rows.T], axis=1)


def _accuracy(hits: Floats, totals: Floats, crowd: _Counts) -> Floats:
    return (hits + _WORKER_VOTES * crowd.accuracy) / (totals + _WORKER_VOTES)


def _hit_weight(hits: Floats, totals: Floats, accuracy: Floats, crowd: _Counts) -> Floats:
    of_kind = (hits + _KIND_VOTES * crowd.accuracy) / (totals + _KIND_VOTES)
    odds, odds_of_kind = accuracy / (1 - accuracy), of_kind / (1 - crowd.accuracy)
    return (1 - _BY_KIND) * np.log(odds) + _BY_KIND * np.log(odds_of_kind)


def _miss_weight(misses: Floats, totals: Floats, landing: Floats, crowd: _Counts) -> Floats:
    """How much more often than a blind miss the worker's misses land there."""
    expected = (1 - crowd.accuracy) * landing
    return _BY_KIND * np.log((misses / expected + _KIND_VOTES) / (totals + _KIND_VOTES))
