from collections import defaultdict
from statistics import fmean

import pytest

from nlp.aggregation.screening import Conduct, Seen, Verdict, summarise
from nlp.aggregation.simulation import Habit


def tally(option, voters=6, size=11):
    return [voters * (index == option) for index in range(size)]


@pytest.fixture(scope="module")
def seen(simulate):
    votes = defaultdict(list)
    for kinds, ballots in simulate(questions=1500, workers=500, spammers=0.3)[0]:
        for worker, ticks in ballots:
            others = [t for ballot in ballots if ballot.worker != worker for t in ballot.ticks]
            votes[worker].append(Seen(ticks, [others.count(t) for t in range(len(kinds))]))
    return votes


@pytest.mark.parametrize(
    ("habit", "least", "most"),
    [(Habit.HONEST, 0, 0.02), (Habit.RANDOM, 0.7, 1), (Habit.SAME_OPTION, 0.7, 1)],
)
def test_share_stopped_within_two_sets(seen, habit, least, most):
    stopped = fmean(
        any(summarise(votes[:count]).verdict for count in (10, 20))
        for worker, votes in seen.items()
        if worker.habit == habit
    )
    assert least <= stopped <= most


def test_no_votes_give_no_shares_and_no_verdict():
    conduct = summarise([])
    assert (conduct.agreement_share, conduct.same_option_share, conduct.verdict) == (None,) * 3


def test_the_summary_counts_checks_agreement_and_the_favourite():
    conduct = summarise(
        [
            Seen((1,), tally(1)),
            Seen((1, 2), tally(2)),
            Seen((1,), tally(3)),
            Seen((4,), tally(0, voters=0)),
            Seen((5,), tally(0), right=(5, 6)),
            Seen((1,), tally(1), right=(0,)),
        ]
    )
    assert conduct[:6] == Conduct(votes=6, checks=2, passed=1, compared=3, agreed=2, same=4)[:6]


@pytest.mark.parametrize("pick", [lambda size: 0, lambda size: size - 5])
def test_one_set_of_the_first_or_of_a_fixed_option_is_enough(pick):
    votes = [Seen((pick(size),), tally(1, size=size)) for size in range(8, 18)]
    assert summarise(votes).verdict == Verdict.SAME_OPTION


@pytest.mark.parametrize(("voters", "votes"), [(6, 30), (0, 20)])
def test_one_answer_throughout_is_fine_unless_others_differ(voters, votes):
    assert summarise([Seen((6,), tally(6, voters))] * votes).verdict is None


def test_failed_checks_alone_can_stop_a_worker():
    votes = [Seen((tick,), tally(0, voters=0), right=(0,)) for tick in range(1, 6)]
    assert summarise(votes[:2]).verdict is None
    assert summarise(votes).verdict == Verdict.RANDOM


def test_ticking_everything_is_stopped():
    assert summarise([Seen(tuple(range(11)), tally(n)) for n in range(10)]).verdict
