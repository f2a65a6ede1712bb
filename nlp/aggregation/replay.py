"""Buy recorded votes as an adaptive or assisted campaign would have."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from nlp.aggregation.assisted import decide_assisted, is_held_out, with_suggester
from nlp.aggregation.fitting import fit
from nlp.aggregation.records import Ballot, Outcome
from nlp.aggregation.skills import NO_FIT, Skills, Voted
from nlp.aggregation.stopping import POLICY, Policy, refit_due, turned_away, votes_wanted
from nlp.aggregation.weighted import outcome_of


class Replay(NamedTuple):
    """What a campaign would have ended with."""

    questions: list[Voted]  # with only the ballots that were bought
    skills: Skills
    outcomes: list[Outcome]


def replay(
    questions: Sequence[Voted],
    most: int = 10,
    suggestions: Sequence[int | None] | None = None,
    policy: Policy = POLICY,
) -> Replay:
    """Run a campaign on recorded votes: an assisted one, if there is an option for each question.

    A question's ballots stand for the workers who turn up for it, in order. Questions are
    finished one after another, and those that a refit unsettles are offered again.
    """
    started: list[_Offer] = []
    held_out: list[tuple[Voted, int]] = []

    def refit() -> Skills:
        skills = fit(offer.voted for offer in started)
        return skills if suggestions is None else with_suggester(skills, held_out)

    skills, votes = NO_FIT, 0
    for position, question in enumerate(questions):
        offer = _Offer(question, most, policy)
        started.append(offer)
        if suggestions and (suggested := suggestions[position]) is not None:
            if is_held_out(position):
                held_out.append((offer.voted, suggested))
            else:
                offer.suggested = suggested
        votes += offer.buy(skills)
        if refit_due(votes, skills) or len(started) == len(questions):
            skills = refit()
            votes += sum(offer.buy(skills) for offer in started)
    skills = refit()
    outcomes = [
        outcome_of(*offer.voted, skills)
        if suggestions is None
        else decide_assisted(*offer.voted, skills, most, offer.suggested)
        for offer in started
    ]
    return Replay([offer.voted for offer in started], skills, outcomes)


class _Offer:
    """A question on offer: the ballots bought so far, and the workers who are still to come."""

    def __init__(self, question: Voted, most: int, policy: Policy) -> None:
        self.arrivals: Iterator[Ballot] = iter(question.ballots)
        self.bought: list[Ballot] = []
        self.voted = Voted(question.kinds, self.bought)
        self.most, self.policy = most, policy
        self.suggested: int | None = None

    def buy(self, skills: Skills) -> int:
        """Fill the places on offer until none is, or nobody else comes; return how many."""
        before = len(self.bought)
        welcome = (ballot for ballot in self.arrivals if not turned_away(ballot.worker, skills))
        while wanted := votes_wanted(*self.voted, skills, self.most, self.suggested, self.policy):
            taken = list(islice(welcome, wanted))
            self.bought += taken
            if len(taken) < wanted:
                break
        return len(self.bought) - before
