"""Decide one question, weighing each vote by its worker's skill."""

from collections.abc import Sequence
from itertools import repeat
from math import exp, log
from operator import add, mul
from typing import NamedTuple

from nlp.aggregation.records import Ballot, Decision, Outcome
from nlp.aggregation.skills import NO_FIT, Skills

DEFAULT_LEVEL = 0.24  # with simulated workers, it accepts about what five votes of ten do


class Weighing(NamedTuple):
    """What a question's votes weigh, and which options they put first."""

    evidence: list[float]  # by option: the votes' log weight for it
    scores: list[float]  # the same, with the prior
    winners: list[int]  # more than one on a tie
    group: list[int]  # the winners and what most of their voters ticked with them, or nothing

    def decision(self, voters: float) -> Decision:
        """The group's options, each with a confidence that follows the average voter's evidence."""
        if not self.group:
            return Decision({})
        # One more voter abstains, so that five unanimous votes rank above two.
        average = [weight / (voters + 1) for weight in self.evidence]
        confidence = {o: 1 / (1 + exp(-lead(average, o, self.group))) for o in self.group}
        support = min([confidence[option] for option in self.winners])
        # The others stay below the winner, so that the strongest option is always the winner.
        others = {option: min(value, 0.999 * support) for option, value in confidence.items()}
        return Decision(others | dict.fromkeys(self.winners, support))


def decide(kinds: Sequence[str], ballots: Sequence[Ballot], skills: Skills = NO_FIT) -> Decision:
    """Decide a question. Strengths are confidences from 0 to 1, which only rank decisions.

    People err together, so three votes to none deserve more trust than six to three: confidence
    follows the average vote's evidence, not the sum. A tie between options that were not ticked
    together decides nothing.
    """
    return outcome_of(kinds, ballots, skills).decision


def outcome_of(kinds: Sequence[str], ballots: Sequence[Ballot], skills: Skills) -> Outcome:
    """What `decide` gives, with the winners."""
    weighing = weigh(kinds, ballots, skills)
    return Outcome(weighing.decision(len(ballots)), weighing.winners)


def weigh(
    kinds: Sequence[str], ballots: Sequence[Ballot], skills: Skills, suggested: int | None = None
) -> Weighing:
    """Add up the votes. A suggestion joins in only for an option that a person has ticked."""
    evidence = _evidence(kinds, ballots, skills)
    ticked = {tick for _, ticks in ballots for tick in ticks}
    if suggested is not None and suggested in ticked:
        evidence[suggested] += skills.suggestion_weight
    prior = skills.shared["prior"]
    scores = list(map(add, evidence, map(prior.get, kinds, repeat(0.0))))
    # Only a ticked option can win, however common another's kind is.
    best = max([scores[option] for option in ticked], default=0.0)
    winners = sorted([option for option in ticked if scores[option] > best - 1e-9])
    group = _group(winners, ballots)
    if len(group) == len(kinds):
        group = []  # ticking everything says nothing
    return Weighing(evidence, scores, winners, group)


def backers(option: int, ballots: Sequence[Ballot]) -> int:
    """How many people ticked the option."""
    return sum([option in ticks for _, ticks in ballots])


def lead(scores: Sequence[float], option: int, group: Sequence[int]) -> float:
    """Log odds of an option against all those outside its group."""
    others = [score for index, score in enumerate(scores) if index not in group]
    top = max(others)
    return scores[option] - top - log(sum([exp(score - top) for score in others]))


def vote_weight(accuracy: float, options: int) -> float:
    """Log odds that one tick adds, if the worker's misses fall evenly on the other options."""
    return log(accuracy / (1 - accuracy) * max(options - 1, 1))


def _evidence(kinds: Sequence[str], ballots: Sequence[Ballot], skills: Skills) -> list[float]:
    """Each option's log likelihood. A vote with several ticks counts as their average."""
    rivalry = vote_weight(0.5, len(kinds))
    newcomer = vote_weight(skills.shared["accuracy"], len(kinds))
    gains, workers = [0.0] * len(kinds), skills.workers
    misses, shares = [], []  # by tick of a known worker
    for worker, ticks in ballots:
        skill = workers.get(worker)
        for tick in ticks:
            kind, gain, share = kinds[tick], newcomer, 1 / len(ticks)
            if skill and (miss := skill["miss"].get(kind)):
                gain = skill["hit"][kind] + rivalry - miss[kind]
                misses.append(miss)
                shares.append(share)
            gains[tick] += gain if share == 1 else log(1 + (exp(gain) - 1) * share)
    by_kind = {
        kind: sum(map(mul, shares, map(dict.get, misses, repeat(kind), repeat(0.0))))
        for kind in set(kinds)
    }
    return list(map(add, gains, map(by_kind.__getitem__, kinds)))


def _group(winners: list[int], ballots: Sequence[Ballot]) -> list[int]:
    """The options that most of the winners' voters ticked together with all the winners."""
    if len(winners) == 1 and all(len(ticks) == 1 for _, ticks in ballots):
        return winners  # the usual case
    wanted = set(winners)
    backing = [ticks for _, ticks in ballots if not wanted.isdisjoint(ticks)]
    together = [tick for ticks in backing if wanted.issubset(ticks) for tick in ticks]
    return [option for option in set(together) if 2 * together.count(option) > len(backing)]
