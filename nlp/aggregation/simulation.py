"""Simulated workers, for trying a campaign before paying for one.

As with real people, their errors go together: each question has a difficulty and a lure, which
every worker meets alike. The constants are set so that five votes of ten agree with KWDLC's
experts about as often as the paper's crowd did.
"""

import random
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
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
_TIRELESS = 1_000_000  # sets

UNUSUAL_SHARE = 0.05  # of the questions in a `Text`
OFTEN_WRONG = 1 / 3  # of a spammer's answers; one who misses fewer does as well as the honest

_MINORITY_READERS = 0.3  # of the honest workers
_COOKIE_CLEARINGS = 0.3  # of all arrivals
_FAST_CLICKERS = 0.05  # of all arrivals
_CLICK_SECONDS = 0.2
_CARELESS_SECONDS = 2.5
_OUTSIDE = (Kind.AUTHOR, Kind.READER, Kind.UNSPECIFIED)


class Habit(StrEnum):
    HONEST = "honest"
    RANDOM = "random"
    SAME_OPTION = "same_option"


class Person(StrEnum):
    """People whom a crowd may hold besides its usual workers and spammers."""

    # Honest, but each has one name for everyone outside the text: to them, the cook is 読者.
    MINORITY_READERS = "minority-readers"
    # Comes back from one address as ever new workers, and always answers 著者.
    COOKIE_CLEARER = "cookie-clearer"
    # Answers at random, five questions a second, for as long as there are sets.
    FAST_CLICKER = "fast-clicker"
    # Answers every set at random before anybody else has come.
    BAD_FIRST_ARRIVAL = "bad-first-arrival"


class Text(StrEnum):
    """Texts in which nearly every question has one answer, so that honest work looks idle."""

    AUTHOR = "author"  # as in reviews and diaries
    FIRST_OPTION = "first-option"  # as in articles about one thing

    def is_usual(self, kinds: Sequence[str], right: Sequence[int]) -> bool:
        """Whether a question with these right options has this text's usual answer."""
        if self == Text.AUTHOR:
            return any(kinds[option] == Kind.AUTHOR for option in right)
        return 0 in right and kinds[0] == Kind.PHRASE


class Reply(NamedTuple):
    ticks: tuple[int, ...]
    milliseconds: int


class _Traits(NamedTuple):
    difficulty: float
    answer: int
    lure: int


@dataclass(frozen=True, eq=False)
class SimulatedWorker:
    """One browser's worth of behaviour. A seed fixes all that they do."""

    seed: int
    number: int
    habit: Habit
    sets: int  # how many they take, if allowed
    walks_away: bool  # from the last of them, without submitting it
    ability: float
    pace: float  # seconds a question
    favourite: Kind  # for a same-option worker; a phrase means the first option
    address: int  # the same for workers on one network
    reading: Kind | None = None  # a minority reader's name for everyone outside the text
    comes_alone: bool = False  # nobody else arrives until they have left

    def answer(self, key: str, kinds: Sequence[str], right: Sequence[int]) -> Reply:
        """Answer a question, alike for one `key`. `right` is empty if its answer is not offered."""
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
            if self.reading:
                own = kinds.index(self.reading)
                ticks = tuple(sorted({own if kinds[tick] in _OUTSIDE else tick for tick in ticks}))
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


def crowd(
    seed: int, spammers: float = 0.0, people: Collection[str] = ()
) -> Iterator[SimulatedWorker]:
    """Workers without end, of whom the share `spammers` do not read the questions.

    Whoever is honest at a higher share is the same worker at a lower one.
    """
    for number in count():
        rng = random.Random(f"{seed}/worker/{number}")
        spam = rng.choice([Habit.RANDOM, Habit.SAME_OPTION])
        habit = spam if rng.random() < spammers else Habit.HONEST
        worker = SimulatedWorker(
            seed,
            number,
            habit,
            sets=min(int(1.3 * rng.paretovariate(1.2)), _MOST_SETS),  # three in four stay for 1-3
            walks_away=rng.random() < _WALKS_AWAY,
            ability=rng.gauss(_ABILITY, _ABILITY_SPREAD),
            pace=(12 if habit == Habit.HONEST else _CARELESS_SECONDS) * rng.lognormvariate(0, 0.35),
            favourite=rng.choice([Kind.PHRASE, Kind.AUTHOR, Kind.READER, Kind.UNSPECIFIED]),
            address=number + 1,
        )
        yield _in_role(worker, people, rng)


def _in_role(
    worker: SimulatedWorker, people: Collection[str], rng: random.Random
) -> SimulatedWorker:
    """The worker as they are, or one of the `people` who arrives in their place."""
    clears, clicks, differs = rng.random(), rng.random(), rng.random()
    careless = replace(worker, habit=Habit.RANDOM, pace=_CARELESS_SECONDS, walks_away=False)
    if Person.BAD_FIRST_ARRIVAL in people and worker.number == 0:
        return replace(careless, sets=_TIRELESS, comes_alone=True)
    if Person.COOKIE_CLEARER in people and clears < _COOKIE_CLEARINGS:
        return replace(careless, habit=Habit.SAME_OPTION, favourite=Kind.AUTHOR, sets=1, address=0)
    if Person.FAST_CLICKER in people and clicks < _FAST_CLICKERS:
        return replace(careless, sets=_TIRELESS, pace=_CLICK_SECONDS)
    if Person.MINORITY_READERS in people and differs < _MINORITY_READERS:
        return replace(worker, reading=rng.choice(_OUTSIDE))
    return worker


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
