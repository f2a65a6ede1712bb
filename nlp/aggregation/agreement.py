"""How far workers agree with each other, and how sure a measured share is."""

import random
from collections import Counter
from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

from nlp.aggregation.skills import Voted

SAMPLE_VOTES = 20_000


class Interval(NamedTuple):
    low: float
    high: float


def alpha(questions: Sequence[Voted]) -> float | None:
    """Krippendorff's alpha with the MASI distance between sets; None where it is undefined.

    An option is known across questions by its kind and its rank within that kind ("the second
    phrase"), so workers who pick a phrase blindly score about zero. Past `SAMPLE_VOTES`, it is
    measured on a seeded sample of whole questions.
    """
    # Slow to import, and only a few pages need it.
    from nltk.metrics import AnnotationTask, masi_distance

    comparable = [question for question in questions if len(question.ballots) > 1]
    random.Random(0).shuffle(comparable)
    rows: list[tuple[int, int, frozenset[tuple[str, int]]]] = []
    for item, (kinds, ballots) in enumerate(comparable):
        if len(rows) >= SAMPLE_VOTES:
            break
        names = _names(kinds)
        for voter, ballot in enumerate(ballots):
            rows.append((voter, item, frozenset(names[tick] for tick in ballot.ticks)))
    if len({ticks for _, _, ticks in rows}) < 2:
        return None
    return float(AnnotationTask(rows, distance=masi_distance).alpha())


def proportion_interval(hits: int, total: int, confidence: float = 0.95) -> Interval:
    """Wilson's interval, which stays sensible for few trials and for shares near 0 or 1."""
    if not total:
        return Interval(0.0, 1.0)
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    centre = (hits + z * z / 2) / (total + z * z)
    reach = z * sqrt(hits * (total - hits) / total + z * z / 4) / (total + z * z)
    return Interval(centre - reach if hits else 0.0, centre + reach if hits < total else 1.0)


def _names(kinds: Sequence[str]) -> list[tuple[str, int]]:
    ranks: Counter[str] = Counter()
    names = []
    for kind in kinds:
        ranks[kind] += 1
        names.append((kind, ranks[kind]))
    return names
