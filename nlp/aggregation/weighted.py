"""Decide one question, weighing each vote by its worker's skill."""

from collections.abc import Sequence
from math import exp, log
from typing import NamedTuple

from nlp.aggregation.records import Ballot, Decision
from nlp.aggregation.skills import NO_FIT, Skills

DEFAULT_LEVEL = 0.25

_DOUBT = 1.0


class Weighing(NamedTuple):
    evidence: list[float]  # by option: the votes' log weight for it
    scores: list[float]  # the same, with the prior
    winners: list[int]  # more than one on a tie
    companions: list[int]  # the winners, and what most of their voters ticked with them


def vote_weight(accuracy: float, options: int) -> float:
    return log(accuracy / (1 - accuracy) * max(options - 1, 1))


def weigh(kinds: Sequence[str], ballots: Sequence[Ballot], skills: Skills) -> Weighing:
    rivalry = vote_weight(0.5, len(kinds))
    newcomer = vote_weight(skills.shared["accuracy"], len(kinds))
    gains: dict[int, float] = {}
    by_kind = dict.fromkeys(kinds, 0.0)
    for worker, ticks in ballots:
        skill = skills.workers.get(worker)
        for tick in ticks:
            kind, share, gain = kinds[tick], 1 / len(ticks), newcomer
            if skill and (miss := skill["miss"].get(kind)):
                gain = skill["hit"][kind] + rivalry - miss[kind]
                for other in by_kind:
                    by_kind[other] += share * miss.get(other, 0.0)
            gains[tick] = gains.get(tick, 0.0) + share * gain
    evidence = [by_kind[kind] + gains.get(option, 0.0) for option, kind in enumerate(kinds)]
    prior = skills.shared["prior"]
    scores = [weight + prior.get(kind, 0.0) for weight, kind in zip(evidence, kinds, strict=True)]
    # Only a ticked option can win, however common another's kind is.
    best = max([scores[option] for option in gains], default=0.0)
    winners = sorted(option for option in gains if scores[option] > best - 1e-9)
    return Weighing(evidence, scores, winners, _companions(winners, ballots))


def lead(scores: Sequence[float], option: int, allies: Sequence[int]) -> float:
    """Log odds of an option against all the options that are not its allies."""
    others = [score for index, score in enumerate(scores) if index not in allies]
    if not others:
        return 0.0  # ticking everything says nothing
    top = max(others)
    return scores[option] - top - log(sum([exp(score - top) for score in others]))


def decide(kinds: Sequence[str], ballots: Sequence[Ballot], skills: Skills = NO_FIT) -> Decision:
    """Strengths are confidences between 0 and 1. They rank decisions and are not probabilities.

    People err together, so three votes to none deserve more trust than six to three: confidence
    follows the average vote's evidence, not the sum. A tie between options that were not ticked
    together decides nothing.
    """
    evidence, _, winners, companions = weigh(kinds, ballots, skills)
    if not companions:
        return Decision({})
    average = [weight / (len(ballots) + _DOUBT) for weight in evidence]
    confidence = {o: 1 / (1 + exp(-lead(average, o, companions))) for o in companions}
    support = min(confidence[option] for option in winners)
    # A companion stays below the winner, so that the strongest option is always the winner.
    ceiling = {option: support if option in winners else 0.999 * support for option in companions}
    return Decision({o: min(confidence[o], ceiling[o]) for o in companions})


def _companions(winners: list[int], ballots: Sequence[Ballot]) -> list[int]:
    if not winners:
        return []
    together: dict[int, int] = {}
    backers = 0
    for _, ticks in ballots:
        if winners[0] in ticks and all(winner in ticks for winner in winners[1:]):
            backers += 1
            for tick in ticks:
                together[tick] = together.get(tick, 0) + 1
    return [option for option, count in together.items() if 2 * count > backers]
