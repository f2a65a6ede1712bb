"""Learn workers' skill from their votes alone, by expectation-maximisation.

Question q has n options, of which one, z, is right. Worker w ticks option t; k(o) is option o's
kind. Two models of a worker are blended in log space:

    one accuracy    P(t | z) = a[w]                          if t = z
                               (1 − a[w]) / (n − 1)          otherwise
    by kind         P(t | z) = h[w, k(z)]                    if t = z
                               m[w, k(t), k(z)] · (1 − A) / (n − 1)   otherwise

A is the crowd's accuracy, and m says how much more often than a blind miss the worker's misses
land on that kind, which catches a lean toward one kind. The belief that z is right is

    b[z] ∝ prior[k(z)] · Π over q's ticks of  one accuracy^0.6 · by kind^0.4

The M step counts each worker's expected hits and misses under b. They give a, h and m, each
shrunk toward the crowd's while votes are few. The E step computes b from those. A vote with
several ticks gives each an equal share.
"""

from array import array
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nlp.aggregation.skills import ASSUMED_ACCURACY, NO_FIT, SharedSkill, Skills, Voted, WorkerSkill

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]

_ROUNDS = 3  # of the M step; more only entrench the crowd's shared mistakes
_BY_KIND = 0.4  # the second model's share of the blend
_PRIOR_WEIGHT = 0.7  # below one, since a lean also makes its kind look common
# How many votes each estimate's starting point is worth.
_CROWD_VOTES, _WORKER_VOTES, _KIND_VOTES, _PRIOR_VOTES = 20, 3, 12, 5
_WORKERS_AT_ONCE = 1000


class _Table(NamedTuple):
    """Options and ticks of all questions, end to end."""

    kinds: list[str]
    workers: list[Hashable]
    sizes: Indices  # by question
    question: Indices  # by option
    kind: Indices  # by option
    option: Indices  # by tick
    worker: Indices  # by tick
    share: Floats  # by tick: its share of its vote


class _Counts(NamedTuple):
    """The M step's result: expected ticks by worker, and the crowd's accuracy."""

    hits: Floats  # [worker, right kind]
    misses: Floats  # [worker, ticked kind, right kind]
    totals: Floats  # [worker, right kind]
    accuracy: float


def fit(questions: Iterable[Voted]) -> Skills:
    """Fit the crowd's skills. The questions are read once; time and memory are linear in votes."""
    shared, workers = fit_in_parts(questions)
    return Skills(shared, dict(workers))


def fit_in_parts(
    questions: Iterable[Voted],
) -> tuple[SharedSkill, Iterator[tuple[Hashable, WorkerSkill]]]:
    """Like `fit`, but a worker's skill is built when it is read: together they take most memory."""
    table = _tabulate(questions)
    if not table.workers:
        return NO_FIT.shared, iter(())
    model = _Model(table)
    belief = model.normalised(_sums(table.option, table.share, len(table.kind)))
    for _ in range(_ROUNDS - 1):
        belief = model.e_step(model.m_step(belief), belief)
    counts = model.m_step(belief)
    return model.shared_skill(counts, belief), model.worker_skills(counts)


def _tabulate(questions: Iterable[Voted]) -> _Table:
    kinds: dict[str, int] = {}
    workers: dict[Hashable, int] = {}
    sizes, kind, option, worker, ticks_in_vote = (array("q") for _ in range(5))
    for names, ballots in questions:
        first = len(kind)
        if len(names) < 2 or not any(ticks for _, ticks in ballots):
            continue
        sizes.append(len(names))
        kind.extend([kinds.setdefault(name, len(kinds)) for name in names])
        for voter, ticks in ballots:
            for tick in ticks:
                option.append(first + tick)
                worker.append(workers.setdefault(voter, len(workers)))
                ticks_in_vote.append(len(ticks))
    return _Table(
        kinds=list(map(str, kinds)),
        workers=list(workers),
        sizes=np.asarray(sizes),
        question=np.repeat(np.arange(len(sizes)), sizes),
        kind=np.asarray(kind),
        option=np.asarray(option),
        worker=np.asarray(worker),
        share=1 / np.asarray(ticks_in_vote),
    )


class _Model:
    """The two steps over one table. A belief is each option's probability of being right."""

    def __init__(self, table: _Table) -> None:
        self.table, self.kind_count = table, len(table.kinds)
        self.starts = np.cumsum(table.sizes) - table.sizes
        # By tick: its question, and the kind of its option.
        self.asked, self.ticked = table.question[table.option], table.kind[table.option]
        offered = self._by_kind(np.ones(len(table.kind)))
        blind = offered / table.sizes[:, None]
        self.blind_wins = blind.sum(0)
        # Where a blind miss lands: [ticked kind, right kind].
        pairs = blind / (table.sizes[:, None] - 1)
        landings = offered.T @ pairs - np.diag(pairs.sum(0))
        self.landing = np.maximum(landings / self.blind_wins, 1e-9)

    def m_step(self, belief: Floats) -> _Counts:
        """Count each worker's expected hits and misses, by kind."""
        shape = len(self.table.workers), self.kind_count
        cells = self.table.worker * self.kind_count + self.ticked

        def by_worker(values: Floats) -> Floats:
            return _sums(cells, values, shape[0] * shape[1]).reshape(shape)

        hit = belief[self.table.option] * self.table.share
        hits = by_worker(hit)
        misses = np.empty((*shape, self.kind_count))
        for right, (_, miss) in enumerate(self._misses(belief, hit)):
            misses[:, :, right] = by_worker(miss)
        totals = hits + misses.sum(1)
        accuracy = (hits.sum() + _CROWD_VOTES * ASSUMED_ACCURACY) / (totals.sum() + _CROWD_VOTES)
        return _Counts(hits, misses, totals, float(accuracy))

    def e_step(self, counts: _Counts, belief: Floats) -> Floats:
        """The next belief, from the counts that the present one gave.

        Each tick is taken out of its worker's counts before it is weighed, so that it cannot
        vouch for itself.
        """
        table, worker, ticked = self.table, self.table.worker, self.ticked
        hit = belief[table.option] * table.share
        accuracy = _accuracy(
            counts.hits.sum(1)[worker] - hit, counts.totals.sum(1)[worker] - table.share, counts
        )
        gain = np.log(table.sizes - 1)[self.asked]  # by tick: its log odds for its own option
        by_kind = np.tile(self._prior(belief), (len(table.sizes), 1))
        for right, (share, miss) in enumerate(self._misses(belief, hit)):
            totals, own = counts.totals[worker, right] - share, ticked == right
            misses = counts.misses[worker, ticked, right] - miss
            for_miss = _miss_weight(misses, totals, self.landing[ticked, right], counts)
            by_kind[:, right] += _sums(self.asked, for_miss * table.share, len(table.sizes))
            hits = counts.hits[worker[own], right] - hit[own]
            gain[own] += _hit_weight(hits, totals[own], accuracy[own], counts) - for_miss[own]
        score = by_kind[table.question, table.kind]
        score += _sums(table.option, gain * table.share, len(score))
        score -= np.maximum.reduceat(score, self.starts)[table.question]
        return self.normalised(np.exp(score))

    def normalised(self, mass: Floats) -> Floats:
        return mass / np.add.reduceat(mass, self.starts)[self.table.question]

    def shared_skill(self, counts: _Counts, belief: Floats) -> SharedSkill:
        return SharedSkill(
            votes=round(self.table.share.sum()),
            accuracy=counts.accuracy,
            chance=float(np.mean(1 / self.table.sizes)),
            prior=self._named(self._prior(belief).tolist()),
        )

    def worker_skills(self, counts: _Counts) -> Iterator[tuple[Hashable, WorkerSkill]]:
        """Each worker, with the log weights that their counts give."""
        for first in range(0, len(self.table.workers), _WORKERS_AT_ONCE):
            some = slice(first, first + _WORKERS_AT_ONCE)
            hits, misses, totals = counts.hits[some], counts.misses[some], counts.totals[some]
            accuracy = _accuracy(hits.sum(1), totals.sum(1), counts)
            hit = _hit_weight(hits, totals, accuracy[:, None], counts)
            miss = _miss_weight(misses, totals[:, None], self.landing, counts)
            columns = (np.round(c, 3).tolist() for c in (totals.sum(1), accuracy, hit, miss))
            for worker, *row in zip(self.table.workers[some], *columns, strict=True):
                yield worker, self._worker_skill(*row)

    def _worker_skill(
        self, votes: float, accuracy: float, hit: list[float], miss: list[list[float]]
    ) -> WorkerSkill:
        by_kinds = dict(zip(self.table.kinds, map(self._named, miss), strict=True))
        return WorkerSkill(votes=votes, accuracy=accuracy, hit=self._named(hit), miss=by_kinds)

    def _named(self, by_kind: list[float]) -> dict[str, float]:
        return dict(zip(self.table.kinds, by_kind, strict=True))

    def _by_kind(self, values: Floats) -> Floats:
        """Sum the options' values: [question, kind]."""
        cells = self.table.question * self.kind_count + self.table.kind
        return _sums(cells, values, len(self.starts) * self.kind_count).reshape(-1, self.kind_count)

    def _prior(self, belief: Floats) -> Floats:
        """By kind: the log of how much more often its options win than blind guesses would."""
        wins = _sums(self.table.kind, belief, self.kind_count)
        lift: Floats = (wins + _PRIOR_VOTES) / (self.blind_wins + _PRIOR_VOTES)
        return _PRIOR_WEIGHT * np.log(lift)

    def _misses(self, belief: Floats, hit: Floats) -> Iterator[tuple[Floats, Floats]]:
        """For each right kind, by tick: how far the answer is of it, and how far the tick missed.

        One kind at a time, since a table of all ticks by all kinds would be most of the memory.
        """
        for right, of_kind in enumerate(self._by_kind(belief).T):
            share = of_kind[self.asked] * self.table.share
            yield share, share - hit * (self.ticked == right)


def _sums(groups: Indices, values: Floats, count: int) -> Floats:
    return np.asarray(np.bincount(groups, values, count), np.float64)


def _accuracy(hits: Floats, totals: Floats, crowd: _Counts) -> Floats:
    """a, shrunk toward the crowd's."""
    return (hits + _WORKER_VOTES * crowd.accuracy) / (totals + _WORKER_VOTES)


def _hit_weight(hits: Floats, totals: Floats, accuracy: Floats, crowd: _Counts) -> Floats:
    """The blend of log(a / (1 − a)) and log(h / (1 − A))."""
    of_kind = (hits + _KIND_VOTES * crowd.accuracy) / (totals + _KIND_VOTES)
    odds, odds_of_kind = accuracy / (1 - accuracy), of_kind / (1 - crowd.accuracy)
    return (1 - _BY_KIND) * np.log(odds) + _BY_KIND * np.log(odds_of_kind)


def _miss_weight(misses: Floats, totals: Floats, landing: Floats, crowd: _Counts) -> Floats:
    """The second model's share of log m."""
    expected = (1 - crowd.accuracy) * landing
    return _BY_KIND * np.log((misses / expected + _KIND_VOTES) / (totals + _KIND_VOTES))
