import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlp.aggregation.fitting import fit
from nlp.aggregation.records import Ballot
from nlp.aggregation.skills import Voted
from nlp.aggregation.weighted import DEFAULT_LEVEL, decide

KINDS = ["phrase"] * 6 + ["author", "reader", "unspecified", "none", "other"]
TICKS = st.sets(st.integers(0, len(KINDS) - 1), min_size=1).map(lambda t: tuple(sorted(t)))


def cast(*ticks):
    return [Ballot(worker, t if isinstance(t, tuple) else (t,)) for worker, t in enumerate(ticks)]


def test_without_a_fit_the_plurality_wins():
    assert decide(KINDS, cast(2, 6, 2, 2)).accepted(DEFAULT_LEVEL) == [2]


@pytest.mark.parametrize("ballots", [[], cast(1, 2), cast(1, 2, (1, 2), 2, 1, 6)])
def test_no_votes_or_a_tie_decide_nothing(ballots):
    assert decide(KINDS, ballots).strengths == {}


@pytest.mark.parametrize(
    "ballots", [cast(1, 1, 1, 2, 2, 6, 6, 7, 8, 0), cast(*[tuple(range(11))] * 5)]
)
def test_thin_evidence_is_below_the_default_level(ballots):
    assert decide(KINDS, ballots).support < DEFAULT_LEVEL


def test_dissent_lowers_confidence_at_the_same_lead():
    clear, contested = cast(1, 1, 1), cast(*[1] * 6, 2, 2, 2)
    assert decide(KINDS, clear).support > decide(KINDS, contested).support


def test_two_names_for_one_thing_are_both_accepted():
    decision = decide(KINDS, cast((1, 3), (1, 3), (1, 3), (1, 3), 3))
    assert decision.accepted(DEFAULT_LEVEL) == [3, 1]


def test_options_always_ticked_together_share_the_win():
    strengths = decide(KINDS, cast(*[(1, 3)] * 4)).strengths
    assert strengths[1] == strengths[3] >= DEFAULT_LEVEL


def test_one_workers_extra_tick_is_not_accepted():
    assert decide(KINDS, cast(1, 1, 1, (1, 3))).accepted(0) == [1]


@given(st.lists(st.lists(TICKS, max_size=6), min_size=1, max_size=6))
def test_decisions_are_bounded_ticked_and_blind_to_order(votes):
    questions = [Voted(KINDS, cast(*ticks)) for ticks in votes]
    skills = fit(questions)
    for kinds, ballots in questions:
        strengths = decide(kinds, ballots, skills).strengths
        assert set(strengths) <= {tick for ballot in ballots for tick in ballot.ticks}
        assert all(0 <= strength <= 1 for strength in strengths.values())
        assert decide(kinds, ballots[::-1], skills).strengths == pytest.approx(strengths)
