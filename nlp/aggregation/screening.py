"""Whether a worker is clearly answering at random, or always picking the same option.

Each suspicion is a sequential likelihood-ratio test against an honest worker, who tends to tick
what the question's other voters ticked. Disagreeing where the others disagree too costs little,
and a vote that nobody else has answered yet says nothing about randomness.
"""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from math import log
from statistics import fmean
from typing import NamedTuple

RECENT = 100  # a worker's latest votes are enough, and good work long ago excuses nothing
CLEARLY = log(100)  # odds against an honest worker at which one is stopped

_OWN_MIND = 2.5  # how many other voters an honest worker's own reading outweighs
_CHECK_VOTERS = 10  # a check's answer counts as so many unanimous voters
_HONEST_LEAN = 0.7  # an honest worker may give one answer this often: whole sites say 著者
_HABIT = 0.95  # how often a same-option worker keeps to it


class Seen(NamedTuple):
    """A worker's vote, beside what else is known about its question."""

    ticks: tuple[int, ...]
    others: Sequence[int]  # for each option, its ticks in other workers' counted votes
    right: tuple[int, ...] = ()  # if the question is a check


class Verdict(StrEnum):
    RANDOM = "random"
    SAME_OPTION = "same_option"


class Conduct(NamedTuple):
    """A worker's summary: plain numbers, to store on their row."""

    votes: int = 0
    checks: int = 0
    passed: int = 0
    compared: int = 0  # votes, checks aside, on questions that others have answered
    agreed: int = 0  # of those, the ones that hold an option which most others ticked
    same: int = 0  # votes for the worker's most frequent fixed option or position
    random_evidence: float = 0.0  # log odds against an honest worker
    same_evidence: float = 0.0

    @property
    def agreement_share(self) -> float | None:
        return self.agreed / self.compared if self.compared else None

    @property
    def same_option_share(self) -> float | None:
        return self.same / self.votes if self.votes else None

    @property
    def verdict(self) -> Verdict | None:
        if self.same_evidence >= CLEARLY:
            return Verdict.SAME_OPTION
        return Verdict.RANDOM if self.random_evidence >= CLEARLY else None


def summarise(votes: Sequence[Seen]) -> Conduct:
    """Summarise a worker's votes, in any order; the latest `RECENT` will do."""
    votes = [vote for vote in votes if vote.ticks]
    if not votes:
        return Conduct()
    checks = [vote for vote in votes if vote.right]
    compared = [vote for vote in votes if not vote.right and any(vote.others)]
    places = Counter(
        place for vote in votes for tick in vote.ticks for place in _places(vote, tick)
    )
    favourite, same = places.most_common(1)[0]
    return Conduct(
        votes=len(votes),
        checks=len(checks),
        passed=sum(not set(vote.ticks).isdisjoint(vote.right) for vote in checks),
        compared=len(compared),
        agreed=sum(max(v.others) in (v.others[tick] for tick in v.ticks) for v in compared),
        same=same,
        random_evidence=sum(map(_random_evidence, votes)),
        # The favourite was picked after the fact, from about as many places as there are options.
        same_evidence=sum(_same_evidence(vote, favourite) for vote in votes)
        - log(len(votes[0].others)),
    )


def _places(vote: Seen, tick: int) -> tuple[int, ...]:
    """Where an option stands, from the top and from the bottom, where the fixed options are."""
    return tick, tick - len(vote.others)


def _honest_chance(vote: Seen, tick: int, unaided: float) -> float:
    """That an honest worker ticks this option, given its chance when nothing else is known."""
    if vote.right:
        backing, voters = (tick in vote.right) * _CHECK_VOTERS / len(vote.right), _CHECK_VOTERS
    else:
        backing, voters = vote.others[tick], sum(vote.others)
    return (backing + _OWN_MIND * unaided) / (voters + _OWN_MIND)


def _random_evidence(vote: Seen) -> float:
    chance = 1 / len(vote.others)
    return fmean([log(chance / _honest_chance(vote, tick, chance)) for tick in vote.ticks])


def _same_evidence(vote: Seen, favourite: int) -> float:
    def chance(tick: int, lean: float) -> float:
        return lean * (favourite in _places(vote, tick)) + (1 - lean) / len(vote.others)

    return fmean(
        [
            log(chance(tick, _HABIT) / _honest_chance(vote, tick, chance(tick, _HONEST_LEAN)))
            for tick in vote.ticks
        ]
    )
