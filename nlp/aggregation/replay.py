"""Buy recorded votes as an adaptive campaign would have."""

from collections.abc import Iterator, Sequence
from itertools import islice

from nlp.aggregation.fitting import fit
from nlp.aggregation.records import Ballot
from nlp.aggregation.skills import NO_FIT, Skills, Voted
from nlp.aggregation.stopping import refit_due, turned_away, votes_wanted


def replay(questions: Sequence[Voted], most: int = 10) -> tuple[list[Voted], Skills]:
    """The questions with the ballots that were bought, and the fit on those.

    A question's ballots stand for the workers who turn up for it, in order. Questions are
    finished one after another, and those that a refit unsettles are offered again.
    """
    started: list[_Offer] = []
    skills, votes = NO_FIT, 0
    for number, question in enumerate(questions, 1):
        started.append(_Offer(question, most))
        votes += started[-1].buy(skills)
        if refit_due(votes, skills) or number == len(questions):
            skills = fit(offer.voted for offer in started)
            votes += sum(offer.buy(skills) for offer in started)
    bought = [offer.voted for offer in started]
    return bought, fit(bought)


class _Offer:
    def __init__(self, question: Voted, most: int) -> None:
        self.arrivals: Iterator[Ballot] = iter(question.ballots)
        self.bought: list[Ballot] = []
        self.voted, self.most = Voted(question.kinds, self.bought), most

    def buy(self, skills: Skills) -> int:
        """Fill the places on offer until none is, or nobody else comes; return how many."""
        before = len(self.bought)
        welcome = (ballot for ballot in self.arrivals if not turned_away(ballot.worker, skills))
        while wanted := votes_wanted(*self.voted, skills, self.most):
            taken = list(islice(welcome, wanted))
            self.bought += taken
            if len(taken) < wanted:
                break
        return len(self.bought) - before
