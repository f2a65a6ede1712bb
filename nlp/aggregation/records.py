"""What every way of deciding a question takes and gives."""

from collections.abc import Hashable
from typing import NamedTuple


class Ballot(NamedTuple):
    """One person's vote on a question."""

    worker: Hashable
    ticks: tuple[int, ...]  # option indices


class Decision(NamedTuple):
    """For each option that could be accepted, the highest level at which it is.

    The level is a number of votes under the threshold rule, and a confidence otherwise. One
    decision therefore serves every level, and changing the level recomputes nothing.
    """

    strengths: dict[int, float]

    @property
    def support(self) -> float:
        return max(self.strengths.values(), default=0)

    def accepted(self, level: float) -> list[int]:
        """The options that reach the level, strongest first."""
        ranked = sorted(self.strengths, key=lambda option: (-self.strengths[option], option))
        return [option for option in ranked if self.strengths[option] >= level]


class Outcome(NamedTuple):
    """A decision, with how it came about."""

    decision: Decision
    winners: list[int]  # the options that weigh most, even where they tie and decide nothing
    helped: bool = False  # a suggestion backs it, or people alone had not settled it
