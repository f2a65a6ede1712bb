"""Decide one question, weighing each vote by its worker's skill."""

from collections.abc import Sequence
from math import exp, log
from operator import add
from typing import NamedTuple

from nlp.aggregation.records import Ballot, Decision
from nlp.aggregation.skills import NO_FIT, Skills

DEFAULT_LEVEL = 0.24  # with simulated workers, it accepts about what five votes of ten do


class Weighing(NamedTuple):
    evidence: list[float]  # by option: the votes' log weight for it
    scores: list[float]  # the same, with the prior
    winners: list[int]  # more than one on a tie
    group: list[int]  # the winners and what most of their voters ticked with them, or nothing


def decide(kinds: Sequence[str], ballots: Sequence[Ballot], skills: Skills = NO_FIT) -> Decision:
    """Strengths are confidences between 0 and 1. They rank decisions and are not probabilities.

    People err together, so three votes to none deserve more trust than six to three: confidence
    follows the average vote's evidence, not the sum. A tie between options that were not ticked
    together decides nothing.
    """
    evidence, _, winners, group = weigh(kinds, ballots, skills)
    if not group:
        return Decision({})
    voters = len(ballots) + 1  # one abstains, so that five unanimous votes rank above two
    average = [weight / voters for weight in evidence]
    confidence = {option: 1 / (1 + exp(-lead(average, option, group))) for option in group}
    support = min([confidence[option] for option in winners])
    # The others stay below the winner, so that the strongest option is always the winner.
    return Decision(
        {o: support if o in winners else min(confidence[o], 0.999 * support) for o in group}
    )


def weigh(kinds: Sequence[str], ballots: Sequence[Ballot], skills: Skills) -> Weighing:
    evidence = _evidence(kinds, ballots, skills)
    priors = [skills.shared["prior"].get(kind, 0.0) for kind in kinds]
    # Only a ticked option can win, however common another's kind is.
    ticked = {tick: evidence[tick] + priors[tick] for _, ticks in ballots for tick in ticks}
    best = max(ticked.values(), default=0.0)
    winners = sorted([option for option, score in ticked.items() if score > best - 1e-9])
    group = _group(winners, ballots)
    if len(group) == len(kinds):
        group = []  # ticking everything says nothing
    return Weighing(evidence, list(map(add, evidence, priors)), winners, group)


def lead(scores: Sequence[float], option: int, group: Sequence[int]) -> float:
    """Log odds of an option against all those outside its group."""
    others = [score for index, score in enumerate(scores) if index not in group]
    top = max(others)
    return scores[option] - top - log(sum([exp(score - top) for score in others]))


def vote_weight(accuracy: float, options: int) -> float:
    """Log odds that one tick adds, if the worker's misses fall evenly on the other options."""
    return log(accuracy / (1 - accuracy) * max(options - 1, 1))


def _evidence(kinds: Sequence[str], ballots: Sequence[Ballot], skills: Skills) -> list[float]:
    """A vote with several ticks is as likely as the average of its ticks."""
    rivalry = vote_weight(0.5, len(kinds))
    newcomer = vote_weight(skills.shared["accuracy"], len(kinds))
    gains, by_kind = [0.0] * len(kinds), dict.fromkeys(kinds, 0.0)
    for worker, ticks in ballots:
        skill = skills.workers.get(worker)
        for tick in ticks:
            kind, gain = kinds[tick], newcomer
            if skill and (miss := skill["miss"].get(kind)):
                gain = skill["hit"][kind] + rivalry - miss[kind]
                for other in by_kind:
                    by_kind[other] += miss.get(other, 0.0) / len(ticks)
            gains[tick] += log(1 + (exp(gain) - 1) / len(ticks))
    return list(map(add, gains, map(by_kind.__getitem__, kinds)))


def _group(winners: list[int], ballots: Sequence[Ballot]) -> list[int]:
    wanted = set(winners)
    backing = [ticks for _, ticks in ballots if not wanted.isdisjoint(ticks)]
    together = [tick for ticks in backing if wanted.issubset(ticks) for tick in ticks]
    return [option for option in set(together) if 2 * together.count(option) > len(backing)]
