import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlp.aggregation.screening import Opinion, Seen, Timing, Verdict, is_poor_check, summarise

KINDS = ["phrase"] * 6 + ["author", "reader", "unspecified", "none", "other"]
AUTHOR, READER, UNSPECIFIED = OUTSIDE = 6, 7, 8
HASTY, UNHURRIED = Timing(10, 2.0), Timing(10, 90.0)

TICKS = st.lists(st.integers(0, len(KINDS) - 1), min_size=1, max_size=3, unique=True)


def seen(tick, *others, stopped=(), right=()):
    opinions = [Opinion((t,)) for t in others] + [Opinion((t,), stopped=True) for t in stopped]
    return Seen(KINDS, (tick,), opinions, right)


def votes_beside(most_others):
    others = st.lists(st.builds(Opinion, TICKS, st.booleans()), max_size=most_others)
    return st.lists(st.builds(Seen, st.just(KINDS), TICKS, others, st.just(())), max_size=20)


@settings(max_examples=30)
@given(votes_beside(most_others=2))
def test_nothing_counts_against_a_worker_whom_only_two_people_contradict(votes):
    assert summarise(votes).evidence <= 0


@settings(max_examples=30)
@given(votes_beside(most_others=6), st.randoms(use_true_random=False))
def test_author_reader_and_unspecified_are_one_answer(votes, rng):
    def renamed(ticks):
        return [rng.choice(OUTSIDE) if tick in OUTSIDE else tick for tick in ticks]

    changed = [
        Seen(KINDS, renamed(v.ticks), [Opinion(renamed(o.ticks), o.stopped) for o in v.others])
        for v in votes
    ]
    assert summarise(changed).evidence == pytest.approx(summarise(votes).evidence)


@pytest.mark.parametrize("answer", [0, AUTHOR])
@pytest.mark.parametrize("others", [0, 1, 9])
def test_one_answer_throughout_is_no_evidence(answer, others):
    assert summarise([seen(answer, *[answer] * others)] * 100).evidence <= 0


@pytest.mark.parametrize("answer", [0, 5, AUTHOR, 9])
def test_one_answer_throughout_against_a_clear_agreement_is(answer):
    votes = [seen(answer, *[right] * 5) for right in (1, 2, READER, 3, AUTHOR)]
    assert summarise(votes).verdict == Verdict.NOT_READING


def test_a_minority_of_several_goes_against_no_clear_agreement():
    assert summarise([seen(AUTHOR, *[0] * 6, READER, AUTHOR, AUTHOR)] * 100).evidence <= 0
    assert summarise([seen(AUTHOR, *[0] * 7, READER, AUTHOR)] * 10).verdict


def test_one_slip_stops_nobody():
    votes = [seen(0, 0, 0, 0)] * 9 + [seen(0, right=(3,))]
    assert summarise(votes).verdict is None
    assert summarise([*votes, seen(0, right=(2,))]).verdict == Verdict.NOT_READING


def test_a_stopped_worker_accuses_nobody_but_can_clear_somebody():
    assert summarise([seen(0, 1, 1, 1)] * 10).verdict
    assert not summarise([seen(0, 1, 1, stopped=[1] * 5)] * 10).verdict
    assert not summarise([seen(0, 1, 1, 1, stopped=[0] * 5)] * 10).verdict


@pytest.mark.parametrize(
    "choose",
    [
        lambda rng: [rng.randrange(11)],
        lambda rng: [rng.randrange(6)],
        lambda rng: [rng.randrange(3)],
        lambda rng: [rng.choice(OUTSIDE)],
        lambda rng: [0, 1],
        lambda rng: range(6),
        lambda rng: range(11),
    ],
    ids=["any", "any phrase", "near the top", "outside", "first two", "all phrases", "everything"],
)
def test_ways_of_not_reading_are_found_in_three_sets(choose):
    rng = random.Random(0)
    answers = [rng.choice([*range(6), *OUTSIDE]) for _ in range(30)]
    votes = [Seen(KINDS, list(choose(rng)), [Opinion((right,))] * 6) for right in answers]
    assert summarise(votes).verdict == Verdict.NOT_READING


@pytest.mark.parametrize(
    ("votes", "sets", "verdict"),
    [
        ([seen(0)], [HASTY, UNHURRIED], None),
        ([seen(0)], [HASTY, HASTY], Verdict.TOO_FAST),
        ([seen(0)], [Timing(4, 0.1)] * 9, None),
        ([seen(0)], [Timing(5, 5.0)] * 9, None),
        ([seen(0, right=(1,))], [HASTY], Verdict.TOO_FAST),
        ([seen(tick, tick, tick, tick) for tick in range(6)], [HASTY] * 9, None),
    ],
)
def test_speed_ends_the_offer_and_never_withdraws_a_vote(votes, sets, verdict):
    assert summarise(votes, sets).verdict == verdict


def test_the_summary_counts_checks_clear_agreements_and_seconds():
    votes = [
        seen(1, 1, 1, 1),
        seen(READER, AUTHOR, AUTHOR, UNSPECIFIED),
        seen(1, 3, 3, 3, 1),
        seen(1, 2, 2, 2, 3, 3, 3),
        seen(5, right=(4, 5)),
        seen(1, right=(0,)),
    ]
    conduct = summarise(votes, [UNHURRIED])
    assert (conduct.passed, conduct.checks, conduct.agreed, conduct.compared) == (1, 2, 2, 3)
    assert (conduct.seconds, summarise([]).seconds, summarise([]).verdict) == (9, None, None)


def test_a_check_is_poor_once_enough_voters_have_failed_it():
    passing, failing = Opinion((0,)), Opinion((1,))
    assert not is_poor_check([0], [failing] * 4)
    assert not is_poor_check([0], [passing] * 3 + [failing] * 2)
    assert is_poor_check([0], [passing] * 2 + [failing] * 3)
