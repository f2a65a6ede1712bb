import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlp.aggregation import agreement
from nlp.aggregation.agreement import alpha, proportion_interval
from nlp.aggregation.records import Ballot
from nlp.aggregation.skills import Voted


def voted(*ticks, phrases=3):
    return Voted(["phrase"] * phrases + ["author"], [Ballot(*pair) for pair in enumerate(ticks)])


def test_alpha_of_a_case_worked_by_hand():
    # Observed disagreement 2/6; expected 2·3·3/(6·5).
    questions = [voted((0,), (0,)), voted((1,), (1,)), voted((0,), (1,))]
    assert alpha(questions) == pytest.approx(1 - (2 / 6) / (18 / 30))


def test_overlapping_ticks_agree_in_part():
    rest = [voted((0,), (0,)), voted((1,), (1,))]
    # {0} is 2/3 from {0, 1}, as {1} is. Observed 2·(2/3)/6; expected 2·(3·2 + 5·(2/3))/(6·5).
    assert alpha([*rest, voted((0,), (0, 1))]) == pytest.approx(1 - (4 / 18) / (56 / 90))


def test_a_fixed_option_is_the_same_wherever_it_stands():
    moved = [voted((0,), (3,)), voted((5,), (5,), phrases=5)]
    assert alpha(moved) == alpha([voted((0,), (3,)), voted((3,), (3,))])


def test_blind_votes_score_about_zero():
    rng = random.Random(0)
    questions = [
        voted(*[(rng.randrange(phrases + 1),) for _ in range(10)], phrases=phrases)
        for phrases in rng.choices(range(4, 15), k=500)
    ]
    assert abs(alpha(questions)) < 0.04


@pytest.mark.parametrize("questions", [[], [voted((0,)), voted((1,))], [voted((0,), (0,))]])
def test_alpha_is_undefined_without_pairs_or_variety(questions):
    assert alpha(questions) is None


def test_a_sample_is_seeded_and_close(simulate, monkeypatch):
    questions, _ = simulate()
    whole = alpha(questions)
    monkeypatch.setattr(agreement, "SAMPLE_VOTES", 3000)
    assert whole != alpha(questions) == alpha(questions) == pytest.approx(whole, abs=0.03)


def test_wilsons_interval():
    assert proportion_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert proportion_interval(0, 0) == (0, 1)


@given(st.integers(0, 10_000), st.integers(0, 10_000))
def test_the_interval_holds_the_share(hits, misses):
    low, high = proportion_interval(hits, hits + misses)
    assert 0 <= low <= hits / max(hits + misses, 1) <= high <= 1
