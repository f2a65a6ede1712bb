from statistics import fmean

from nlp.aggregation.records import Ballot
from nlp.aggregation.replay import replay
from nlp.aggregation.skills import Voted
from nlp.aggregation.threshold import decide_by_votes


def test_half_the_votes_give_about_the_accuracy_of_ten(simulate):
    questions, answers = simulate()
    bought, _, outcomes = replay(questions)

    def accuracy(decisions):
        return fmean(d.accepted(0)[:1] == [a] for d, a in zip(decisions, answers, strict=True))

    assert fmean(len(question.ballots) for question in bought) <= 5
    of_ten = accuracy(decide_by_votes(question.ballots) for question in questions)
    assert accuracy(outcome.decision for outcome in outcomes) > of_ten - 0.02


def test_votes_that_were_not_bought_change_nothing(simulate):
    questions, _ = simulate(questions=200, workers=30, spammers=0.3)
    bought, skills, outcomes = replay(questions)
    altered = [
        Voted(kinds, [b if b in paid.ballots else Ballot(b.worker, (0,)) for b in ballots])
        for (kinds, ballots), paid in zip(questions, bought, strict=True)
    ]
    assert altered != questions
    assert replay(altered) == (bought, skills, outcomes)
