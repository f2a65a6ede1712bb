from hypothesis import given
from hypothesis import strategies as st

from nlp.aggregation.records import Ballot
from nlp.aggregation.threshold import decide_by_votes


@given(st.lists(st.sets(st.integers(0, 3), min_size=1), max_size=10), st.integers(1, 10))
def test_whatever_is_accepted_was_ticked_with_every_leader_by_enough_workers(votes, threshold):
    decision = decide_by_votes([Ballot(n, tuple(ticks)) for n, ticks in enumerate(votes)])
    counts = [sum(option in ticks for ticks in votes) for option in range(4)]
    leaders = {option for option in range(4) if counts[option] == max(counts)}
    assert set(decision.accepted(threshold)) == {
        option
        for option in range(4)
        if sum(ticks >= leaders | {option} for ticks in votes) >= threshold
    }
