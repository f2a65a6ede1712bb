"""Weigh the evidence that a worker does not read the questions.

Three things count against a worker: a failed check, going against a clear agreement of several
independent voters, and impossible speed. 著者, 読者 and 不特定 are one answer here, since honest
readers differ between them.

The evidence is a log likelihood ratio against an honest worker, for each of two suspicions: that
the ticks are random, and that they keep to one answer. Any other vote can only lower it, so giving
one answer often, or differing from one or two people, never raises it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from enum import StrEnum
from math import log
from statistics import fmean, median
from typing import NamedTuple

from nlp.questions.records import Kind

WINDOW = 100  # votes that are weighed together
STOPPING_EVIDENCE = log(10)
FEWEST_FAULTS = 2  # one slip stops nobody, however unlikely it looks

FEWEST_IN_AGREEMENT = 3  # voters in good standing, who are also over half of all the others
# No agreement is clear against an answer that so many of the others give too.
MINORITY_VOTERS, MINORITY_SHARE = 2, 0.3
# A stopped worker accuses nobody, but still casts doubt on an agreement. Otherwise the first few
# arrivals could stop, one by one, everyone who differs from them.
STOPPED_WEIGHT = 0.5

CHECK_TRIALS, CHECK_PASS_RATE = 5, 0.6  # a check is poor if, of so many voters, fewer passed

FEWEST_TIMED_QUESTIONS, LEAST_SECONDS = 5, 1.0  # in a set; for each of its questions

_OWN_MIND = 2.0  # how many other voters an honest worker's own reading outweighs
_CHECK_VOTERS = 10  # a check's answer counts as so many unanimous voters
_KEEPS_HABIT = 0.99  # the probability that a worker with a habit follows it

# An answer is a phrase's position among the options, or one of these.
_OUTSIDE, _NONE, _OTHER = -1, -2, -3
_FIXED_ANSWERS: dict[str, int] = {
    Kind.AUTHOR: _OUTSIDE,
    Kind.READER: _OUTSIDE,
    Kind.UNSPECIFIED: _OUTSIDE,
    Kind.NONE: _NONE,
    Kind.OTHER: _OTHER,
}
# How probable an honest worker's own reading is, by answer. The phrases share the rest.
_OWN_READING = {_OUTSIDE: 0.4, _NONE: 0.05, _OTHER: 0.05}


class Opinion(NamedTuple):
    """What one independent voter ticked."""

    ticks: Sequence[int]
    stopped: bool = False

    @property
    def weight(self) -> float:
        return STOPPED_WEIGHT if self.stopped else 1.0


class Seen(NamedTuple):
    """A worker's vote, beside what else is known about its question."""

    kinds: Sequence[str]  # of the options
    ticks: Sequence[int]
    others: Sequence[Opinion] = ()
    right: Sequence[int] = ()  # if the question is a check


class Timing(NamedTuple):
    """How long a worker took over a set."""

    questions: int
    seconds: float

    @property
    def is_hasty(self) -> bool:
        is_timed = self.questions >= FEWEST_TIMED_QUESTIONS
        return is_timed and self.seconds < LEAST_SECONDS * self.questions


class Verdict(StrEnum):
    NOT_READING = "not_reading"  # no more sets, and their votes are withdrawn
    TOO_FAST = "too_fast"  # no more sets


class Conduct(NamedTuple):
    """A summary of a worker's votes and sets."""

    checks: int = 0
    passed: int = 0
    compared: int = 0  # votes on questions where the others clearly agree
    agreed: int = 0  # of those, the ones that go with the others
    hasty_sets: int = 0
    seconds: float | None = None  # a question, in their median set
    evidence: float = 0.0  # from their answers alone

    @property
    def verdict(self) -> Verdict | None:
        """What follows from the conduct, if anything. Only answers can have votes withdrawn.

        Speed ends the offer of sets: after one hasty set if the answers look careless too, and
        after two unless they vouch for the worker.
        """
        faults = self.checks - self.passed + self.compared - self.agreed
        if self.evidence >= STOPPING_EVIDENCE and faults >= FEWEST_FAULTS:
            return Verdict.NOT_READING
        if self.hasty_sets and self.evidence > 0:
            return Verdict.TOO_FAST
        if self.hasty_sets > 1 and self.evidence > -STOPPING_EVIDENCE:
            return Verdict.TOO_FAST
        return None


class _Compared(NamedTuple):
    """A vote in terms of answers, with what an honest worker would be expected to give."""

    offered: Counter[int]  # the number of options behind each answer
    given: set[int]
    honest: dict[int, float]  # for each given answer, the probability that they give it
    expected: set[int]  # a check's answers, or those that others clearly agree on; else none
    is_answered: bool  # by anyone else
    is_check: bool

    @property
    def agrees(self) -> bool:
        """Whether it gives an expected answer, other than by ticking most of the list."""
        extra, unexpected = self.given - self.expected, len(self.offered) - len(self.expected)
        return not self.given.isdisjoint(self.expected) and 2 * len(extra) <= unexpected

    def evidence(self, likelihood_ratio: float) -> float:
        """Only a vote that goes against what is expected can count against its worker."""
        if self.expected and not self.agrees:
            return log(likelihood_ratio)
        return min(log(likelihood_ratio), 0.0)


def summarise(votes: Iterable[Seen], sets: Sequence[Timing] = ()) -> Conduct:
    """Summarise up to `WINDOW` of a worker's votes, in any order, and the sets that held them."""
    compared = [_compare(vote) for vote in votes if vote.ticks]
    checks = [vote.agrees for vote in compared if vote.is_check]
    agreements = [vote.agrees for vote in compared if vote.expected and not vote.is_check]
    paces = [timing.seconds / timing.questions for timing in sets if timing.questions]
    return Conduct(
        checks=len(checks),
        passed=sum(checks),
        compared=len(agreements),
        agreed=sum(agreements),
        hasty_sets=sum(timing.is_hasty for timing in sets),
        seconds=median(paces) if paces else None,
        evidence=max(_random_evidence(compared), _habit_evidence(compared)),
    )


def is_poor_check(right: Sequence[int], trials: Sequence[Opinion]) -> bool:
    """Whether so many independent voters have failed a check that the fault may be its own."""
    met = sum(trial.weight for trial in trials)
    passed = sum(trial.weight for trial in trials if not set(right).isdisjoint(trial.ticks))
    return met >= CHECK_TRIALS and passed < CHECK_PASS_RATE * met


def is_confirmed_check(right: Sequence[int], trials: Sequence[Opinion]) -> bool:
    """Whether independent voters clearly agree with a check's answer."""
    passes = [trial for trial in trials if not set(right).isdisjoint(trial.ticks)]
    in_good_standing = sum(not trial.stopped for trial in passes)
    return in_good_standing >= FEWEST_IN_AGREEMENT and len(passes) >= CHECK_PASS_RATE * len(trials)


def gives_answer(kinds: Sequence[str], ticks: Sequence[int], right: Sequence[int]) -> bool:
    """Whether a right option is ticked, with 著者, 読者 and 不特定 taken as one."""
    answers = _answers(kinds)
    return not {answers[tick] for tick in ticks}.isdisjoint(answers[option] for option in right)


def _answers(kinds: Sequence[str]) -> list[int]:
    """The answer that each option stands for."""
    return [_FIXED_ANSWERS.get(kind, option) for option, kind in enumerate(kinds)]


def _compare(vote: Seen) -> _Compared:
    answers = _answers(vote.kinds)
    offered = Counter(answers)
    others = [Opinion(vote.right)] * _CHECK_VOTERS if vote.right else vote.others
    backing: dict[int, float] = defaultdict(float)
    in_good_standing: dict[int, int] = defaultdict(int)
    voters = 0.0
    for opinion in others:
        voters += opinion.weight
        for answer in {answers[tick] for tick in opinion.ticks}:
            backing[answer] += opinion.weight
            in_good_standing[answer] += not opinion.stopped
    expected = {
        answer
        for answer, count in in_good_standing.items()
        if count >= FEWEST_IN_AGREEMENT and backing[answer] > voters / 2
    }
    given = {answers[tick] for tick in vote.ticks}
    company = min(backing[answer] for answer in given)
    if given.isdisjoint(expected) and company >= max(MINORITY_VOTERS, MINORITY_SHARE * voters):
        expected = set()
    phrases = len(offered.keys() - _OWN_READING.keys())
    own_phrase = (1 - sum(_OWN_READING.values())) / max(phrases, 1)
    honest = {
        answer: (backing[answer] + _OWN_MIND * _OWN_READING.get(answer, own_phrase))
        / (voters + _OWN_MIND)
        for answer in given
    }
    return _Compared(
        offered, given, honest, expected, is_answered=bool(others), is_check=bool(vote.right)
    )


def _random_evidence(votes: Sequence[_Compared]) -> float:
    """Against an honest worker, for one who ticks any option with the same probability."""
    total = unclear = 0.0
    for vote in votes:
        options = vote.offered.total()
        ratios = [vote.offered[answer] / options / vote.honest[answer] for answer in vote.given]
        if vote.expected:
            total += vote.evidence(min(ratios) if vote.agrees else fmean(ratios))
        elif vote.is_answered:
            unclear += log(fmean(ratios))
    return total + min(unclear, 0.0)


def _habit_evidence(votes: Sequence[_Compared]) -> float:
    """Against an honest worker, for one who keeps to the answer that this one gave most often."""
    frequencies = Counter(answer for vote in votes for answer in vote.given)
    habit = max(sorted(frequencies), key=frequencies.__getitem__, default=_OUTSIDE)
    total = 0.0
    for vote in votes:
        if vote.given == {habit}:
            total += vote.evidence(_KEEPS_HABIT / vote.honest[habit])
        elif habit in vote.offered:
            total += log(1 - _KEEPS_HABIT)
    return total
