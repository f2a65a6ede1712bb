"""Simulated workers, for trying a campaign before paying for one.

As with real people, their errors go together: each question has a difficulty and a lure, which
every worker meets alike. The constants are set so that five votes of ten agree with KWDLC's
experts about as often as the paper's crowd did.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from itertools import count
from math import exp
from typing import NamedTuple

from nlp.questions.records import Kind

_ABILITY, _ABILITY_SPREAD = 1.1, 0.8  # log odds of a right answer
_DIFFICULTY_SPREAD = 2.3
# The paper's crowd most often missed 不特定, and chose 著者 or 読者 in its place.
_DIFFICULTY = {Kind.UNSPECIFIED: 1.2, Kind.NONE: 1.0, Kind.OTHER: 1.5}
_APPEAL = {
    Kind.PHRASE: 3.0,  # shared among the phrases
    Kind.AUTHOR: 3.5,
    Kind.READER: 2.0,
    Kind.UNSPECIFIED: 1.2,
    Kind.NONE: 0.2,
    Kind.OTHER: 0.1,
}
_LURED = 0.6  # of wrong answers
_USUAL_NAME = 0.7  # of right answers, where the text has several names for the thing
_EVERY_NAME = 0.25
_WALKS_AWAY = 0.08
_MOST_SETS = 30


class Habit(StrEnum):
    HONEST = "honest"
    RANDOM = "random"
    SAME_OPTION = "same_option"


class Reply(NamedTuple):
    ticks: tuple[int, ...]
    milliseconds: int


class _Traits(NamedTuple):
    difficulty: float
    answer: int
    lure: int


@dataclass(frozen=True, eq=False)
class SimulatedWorker:
    seed: int
    number: int
    habit: Habit
    sets: int  # how many they take, if allowed
    walks_away: bool  # from the last of them, without submitting it
    ability: float
    pace: float
    favourite: Kind  # for a same-option worker; a phrase means the first option

    def answer(self, key: str, kinds: Sequence[str], right: Sequence[int]) -> Reply:
        """The same reply for the same `key`. `right` is empty if the answer is not offered."""
        rng = random.Random(f"{self.seed}/{self.number}/{key}")
        seconds = self.pace * rng.lognormvariate(0, 0.4)
        if self.habit == Habit.RANDOM:
            ticks: tuple[int, ...] = (rng.randrange(len(kinds)),)
        elif self.habit == Habit.SAME_OPTION:
            ticks = (kinds.index(self.favourite) if self.favourite in kinds else 0,)
        else:
            right = right or [kinds.index(Kind.OTHER)]
            traits = _traits(self.seed, key, tuple(kinds), tuple(right))
            ticks = self._consider(rng, traits, kinds, right)
            seconds *= exp(0.1 * traits.difficulty)
        return Reply(ticks, round(1000 * seconds))

    def _consider(
        self, rng: random.Random, traits: _Traits, kinds: Sequence[str], right: Sequence[int]
    ) -> tuple[int, ...]:
        if rng.random() > 1 / (1 + exp(traits.difficulty - self.ability)):
            return (traits.lure if rng.random() < _LURED else _wrong(rng, kinds, right),)
        if rng.random() < _EVERY_NAME:
            return tuple(sorted(right))
        return (traits.answer if rng.random() < _USUAL_NAME else rng.choice(right),)


def crowd(seed: int, spammers: float = 0.0) -> Iterator[SimulatedWorker]:
    """Workers without end, of whom the share `spammers` do not read the questions.

    Whoever is honest at a higher share is the same worker at a lower one.
    """
    for number in count():
        rng = random.Random(f"{seed}/worker/{number}")
        spam = rng.choice([Habit.RANDOM, Habit.SAME_OPTION])
        habit = spam if rng.random() < spammers else Habit.HONEST
        yield SimulatedWorker(
            seed,
            number,
            habit,
            sets=min(int(1.3 * rng.paretovariate(1.2)), _MOST_SETS),  # three in four stay for 1-3
            walks_away=rng.random() < _WALKS_AWAY,
            ability=rng.gauss(_ABILITY, _ABILITY_SPREAD),
            pace=(12 if habit == Habit.HONEST else 2.5) * rng.lognormvariate(0, 0.35),
            favourite=rng.choice([Kind.PHRASE, Kind.AUTHOR, Kind.READER, Kind.UNSPECIFIED]),
        )


@lru_cache(maxsize=4096)
def _traits(seed: int, key: str, kinds: tuple[str, ...], right: tuple[int, ...]) -> _Traits:
    rng = random.Random(f"{seed}/question/{key}")
    answer = rng.choice(right)
    difficulty = rng.gauss(_DIFFICULTY.get(Kind(kinds[answer]), 0.0), _DIFFICULTY_SPREAD)
    return _Traits(difficulty, answer, lure=_wrong(rng, kinds, right))


def _wrong(rng: random.Random, kinds: Sequence[str], right: Sequence[int]) -> int:
    options = [option for option in range(len(kinds)) if option not in right] or list(right)
    appeal = [_APPEAL[Kind(kinds[option])] / kinds.count(kinds[option]) for option in options]
    return rng.choices(options, appeal)[0]
