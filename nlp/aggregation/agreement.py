"""How far workers agree with each other, and how sure a measured share is."""

import random
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

from nlp.aggregation.skills import Voted

SAMPLE_VOTES = 20_000

Answer = frozenset[tuple[str, int]]  # the ticked options, each by its kind and its rank in that


class Interval(NamedTuple):
    """A confidence interval of a share."""

    low: float
    high: float


class Share(NamedTuple):
    """So many hits in so many trials."""

    hits: int
    trials: int

    @property
    def value(self) -> float | None:
        return self.hits / self.trials if self.trials else None

    @property
    def interval(self) -> Interval:
        return proportion_interval(self.hits, self.trials)


def alpha(questions: Sequence[Voted]) -> float | None:
    """Krippendorff's alpha with the MASI distance between sets; None where it is undefined.

    An option is known across questions by its kind and its rank within that kind ("the second
    phrase"), so workers who pick a phrase blindly score about zero. Past `SAMPLE_VOTES`, it is
    measured on a seeded sample of whole questions.
    """
    comparable = [question for question in questions if len(question.ballots) > 1]
    random.Random(0).shuffle(comparable)
    everyone, observed = Counter[Answer](), 0.0
    for kinds, ballots in comparable:
        if everyone.total() >= SAMPLE_VOTES:
            break
        names = _names(kinds)
        answers = Counter(frozenset(names[tick] for tick in ticks) for _, ticks in ballots)
        observed += _disagreement(answers)
        everyone.update(answers)
    return 1 - observed / _disagreement(everyone) if len(everyone) > 1 else None


def proportion_interval(hits: int, total: int, confidence: float = 0.95) -> Interval:
    """Wilson's interval, which stays sensible for few trials and for shares near 0 or 1."""
    if not total:
        return Interval(0.0, 1.0)
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    centre = (hits + z * z / 2) / (total + z * z)
    reach = z * sqrt(hits * (total - hits) / total + z * z / 4) / (total + z * z)
    return Interval(centre - reach if hits else 0.0, centre + reach if hits < total else 1.0)


def _disagreement(answers: Counter[Answer]) -> float:
    """The sum, over the answers, of each one's mean distance from the others."""
    pairs = combinations(answers.items(), 2)
    return 2 * sum(m * n * _masi(a, b) for (a, m), (b, n) in pairs) / (answers.total() - 1)


def _masi(first: Answer, second: Answer) -> float:
    """Passonneau's distance between unequal sets. Overlap counts more if one holds the other."""
    monotonicity = 2 / 3 if first < second or second < first else 1 / 3
    return 1 - monotonicity * len(first & second) / len(first | second)


def _names(kinds: Sequence[str]) -> list[tuple[str, int]]:
    ranks: Counter[str] = Counter()
    names = []
    for kind in kinds:
        ranks[kind] += 1
        names.append((kind, ranks[kind]))
    return names
