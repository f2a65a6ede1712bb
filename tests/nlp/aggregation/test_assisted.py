import random
from statistics import fmean

import pytest

from nlp.aggregation.assisted import decide_assisted, is_held_out, with_suggester
from nlp.aggregation.fitting import fit
from nlp.aggregation.records import Ballot
from nlp.aggregation.replay import replay
from nlp.aggregation.skills import NO_FIT, Voted
from nlp.aggregation.stopping import votes_wanted
from nlp.aggregation.weighted import backers

KINDS = ["phrase"] * 6 + ["author", "reader", "unspecified", "none", "other"]
TRUSTED = NO_FIT._replace(
    shared=NO_FIT.shared | {"suggester": {"questions": 50, "agreed": 45, "weight": 6.0}}
)


def ballots(*ticks):
    return [Ballot(worker, (tick,)) for worker, tick in enumerate(ticks)]


def votes_of(run):
    return fmean(len(question.ballots) for question in run.questions)


@pytest.fixture(scope="module")
def campaign(simulate):
    """Questions, their answers, and suggestions that are right four times in five."""
    questions, answers = simulate(questions=500)
    rng = random.Random(0)
    suggestions = [answer if rng.random() < 0.8 else rng.randrange(4) for answer in answers]
    return questions, answers, suggestions


def test_good_suggestions_save_votes_and_lose_no_accuracy(campaign):
    questions, answers, suggestions = campaign
    alone, assisted = replay(questions), replay(questions, suggestions=suggestions)

    def accuracy(run):
        return fmean(o.winners == [a] for o, a in zip(run.outcomes, answers, strict=True))

    assert votes_of(assisted) < 0.85 * votes_of(alone)
    assert accuracy(assisted) >= accuracy(alone)
    for position, (question, outcome) in enumerate(zip(*assisted[::2], strict=True)):
        assert all(backers(o, question.ballots) >= 2 for o in outcome.decision.accepted(0))
        assert not (outcome.helped and is_held_out(position))
    assert assisted.skills.workers == fit(assisted.questions).workers


def test_always_naming_the_commonest_answer_changes_nothing(campaign):
    questions, _, _ = campaign
    run = replay(questions, suggestions=[q.kinds.index("author") for q in questions])
    assert run.questions == replay(questions).questions
    assert not any(outcome.helped for outcome in run.outcomes)


def test_skill_comes_from_the_held_out_questions_alone(campaign):
    questions, answers, _ = campaign
    wrong_where_measured = [0 if is_held_out(n) else answer for n, answer in enumerate(answers)]
    assert replay(questions, suggestions=wrong_where_measured).skills.suggestion_weight == 0


def test_a_few_lucky_suggestions_earn_no_weight():
    held_out = [(Voted(KINDS[-2:], ballots(n % 2, n % 2, n % 2)), n % 2) for n in range(40)]
    skills = fit(question for question, _ in held_out)
    assert with_suggester(skills, held_out[:2]).suggestion_weight == 0
    assert with_suggester(skills, held_out).suggestion_weight > 0


def test_a_suggestion_stands_in_for_the_third_person_and_never_the_second():
    wanted = [
        votes_wanted(KINDS, ballots(*ticks), TRUSTED, 10, 1) for ticks in ([1], [1, 2], [1, 1])
    ]
    assert wanted == [1, 1, 0]
    assert decide_assisted(KINDS, ballots(1, 2), TRUSTED, 2, 1).decision.accepted(0) == []
    assert decide_assisted(KINDS, ballots(1, 2, 2), TRUSTED, 3, 1).decision.accepted(0) == [2]
    assert decide_assisted(KINDS, ballots(1, 2, 2, 1), TRUSTED, 4, 1).decision.accepted(0) == [1]


def test_a_label_against_the_suggestion_is_less_sure():
    backed, alone, opposed = (
        decide_assisted(KINDS, ballots(1, 1, 1), TRUSTED, 10, option) for option in (1, None, 2)
    )
    assert backed.decision.support > alone.decision.support > opposed.decision.support
    assert [outcome.helped for outcome in (backed, alone, opposed)] == [True, False, False]
