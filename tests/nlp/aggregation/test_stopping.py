from hypothesis import given
from hypothesis import strategies as st

from nlp.aggregation.fitting import fit
from nlp.aggregation.records import Ballot
from nlp.aggregation.simulation import Habit
from nlp.aggregation.skills import NO_FIT
from nlp.aggregation.stopping import refit_due, turned_away, votes_wanted

KINDS = ["phrase"] * 6 + ["author", "reader", "unspecified", "none", "other"]


def wanted(ticks, most=10, kinds=KINDS):
    ballots = [Ballot(n, t if isinstance(t, tuple) else (t,)) for n, t in enumerate(ticks)]
    return votes_wanted(kinds, ballots, NO_FIT, most)


def test_agreement_settles_and_dissent_does_not():
    assert [wanted([]), wanted([1]), wanted([1, 1, 1])] == [2, 1, 0]
    assert wanted([1, 2, 1, 2]) > 0


def test_two_who_agree_on_an_easy_task_need_a_third():
    assert [wanted([1] * votes, kinds=KINDS[-4:]) for votes in (2, 3)] == [1, 0]


def test_two_names_for_one_thing_settle():
    assert wanted([(1, 3)] * 5) == 0


def test_ticking_everything_settles_nothing():
    assert wanted([tuple(range(len(KINDS)))] * 9) == 1


@given(st.integers(2, 11), st.lists(st.integers(0, 10), max_size=12), st.integers(1, 20))
def test_no_place_is_offered_past_the_maximum_or_in_vain(size, ticks, most):
    kinds, ticks = KINDS[:size], [tick % size for tick in ticks]
    places = wanted(ticks, most, kinds)
    assert 0 <= places <= max(most - len(ticks), 0)
    if places > 1:
        assert all(wanted(ticks + [t] * (places - 1), most, kinds) for t in range(size))


def test_weak_workers_are_turned_away_only_after_a_trial(simulate):
    questions, _ = simulate(workers=40, spammers=0.2)
    skills, early = fit(questions), fit(questions[:20])
    for worker in skills.workers:
        assert not turned_away(worker, early)
        if worker.habit == Habit.RANDOM:
            assert turned_away(worker, skills)
        elif worker.habit == Habit.HONEST and worker.ability > 0.5:
            assert not turned_away(worker, skills)


def test_a_refit_is_due_when_votes_have_come_or_gone(simulate):
    skills = fit(simulate(questions=100)[0])
    assert [refit_due(votes, skills) for votes in (500, 1000, 1050, 1500)] == [1, 0, 0, 1]
