from collections import Counter
from itertools import islice
from statistics import fmean

import pytest

from nlp.aggregation.simulation import Habit, Person, crowd
from nlp.aggregation.threshold import decide_by_votes

KINDS = ["phrase"] * 6 + ["author", "reader", "unspecified", "none", "other"]


def replies(seed, right, key=None):
    workers = islice(crowd(seed), 1000)
    return [worker.answer(key or str(worker.number), KINDS, right) for worker in workers]


def most_ticked(answers):
    return [tick for tick, _ in Counter(t for a in answers for t in a.ticks).most_common()]


def test_a_seed_fixes_every_reply():
    assert replies(1, [2]) == replies(1, [2]) != replies(2, [2])


def test_the_crowd_has_its_spammers_and_short_stays():
    workers = list(islice(crowd(0, spammers=0.3), 2000))
    assert fmean(worker.habit != Habit.HONEST for worker in workers) == pytest.approx(0.3, abs=0.03)
    assert 0.6 < fmean(1 <= worker.sets <= 3 for worker in workers) < 0.9
    assert 0 < fmean(worker.walks_away for worker in workers) < 0.2


def test_a_minority_reader_has_one_name_for_everyone_outside_the_text():
    workers = islice(crowd(0, people=[Person.MINORITY_READERS]), 50)
    reader = next(worker for worker in workers if worker.reading == "reader")
    ticks = {tick for key in range(50) for tick in reader.answer(str(key), KINDS, [8]).ticks}
    assert ticks & {6, 7, 8} == {7}


def test_mistakes_lean_toward_author_and_reader():
    assert set(most_ticked(replies(0, [8]))[:3]) == {6, 7, 8}


def test_mistakes_on_one_question_go_together():
    wrong = Counter(reply.ticks for reply in replies(0, [2], key="q") if reply.ticks != (2,))
    assert max(wrong.values()) > wrong.total() / 2


def test_an_answer_that_is_not_offered_draws_other():
    assert KINDS.index("other") == most_ticked(replies(0, []))[0]


def test_five_of_ten_agree_about_as_the_papers_crowd_did(simulate):
    questions, answers = simulate(questions=1500, workers=500)
    labels = [decide_by_votes(question.ballots).accepted(5) for question in questions]
    agreement = fmean(label[0] == a for label, a in zip(labels, answers, strict=True) if label)
    assert agreement == pytest.approx(0.72, abs=0.05)
