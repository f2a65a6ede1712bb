import json
from statistics import correlation, fmean

from nlp.aggregation.fitting import fit
from nlp.aggregation.records import Ballot
from nlp.aggregation.skills import NO_FIT, Skills, Voted
from nlp.aggregation.threshold import decide_by_votes
from nlp.aggregation.weighted import decide

KINDS = ["phrase", "phrase", "author", "reader"]


def with_a_leaning_worker():
    """Three are always right; the fourth says author whenever the answer is the reader."""
    questions = []
    for right in [0, 1, 2, 3] * 30:
        ballots = [Ballot(name, (right,)) for name in "abc"]
        questions.append(Voted(KINDS, [*ballots, Ballot("leaning", (min(right, 2),))]))
    return fit(questions)


def test_nothing_to_learn_from_gives_no_fit():
    assert fit([Voted(KINDS, []), Voted(["none"], [Ballot("a", (0,))])]) == NO_FIT


def test_accuracy_follows_ability(simulate):
    workers = fit(simulate(workers=50)[0]).workers
    abilities = [worker.ability for worker in workers]
    assert correlation(abilities, [skill["accuracy"] for skill in workers.values()]) > 0.8


def test_skill_beats_counting_among_spammers(simulate):
    questions, answers = simulate(spammers=0.5)
    skills = fit(questions)
    pairs = list(zip(questions, answers, strict=True))
    weighed = fmean(decide(*q, skills).accepted(0)[:1] == [right] for q, right in pairs)
    counted = fmean(decide_by_votes(q.ballots).accepted(0)[:1] == [right] for q, right in pairs)
    assert weighed > counted + 0.05


def test_a_lean_discounts_only_its_own_kind():
    skills = with_a_leaning_worker()
    for_phrase, for_author = (decide(KINDS, [Ballot("leaning", (t,))], skills) for t in (0, 2))
    assert for_author.support < for_phrase.support - 0.02


def test_stored_parts_decide_as_the_fit_does():
    skills = with_a_leaning_worker()
    shared, part = json.loads(json.dumps([skills.shared, skills.workers["a"]], allow_nan=False))
    ballots = [Ballot("a", (3,)), Ballot("newcomer", (2,))]
    decision = decide(KINDS, ballots, Skills(shared, {"a": part}))
    assert decision == decide(KINDS, ballots, skills)
    assert decision.accepted(0) == [3]


def test_kinds_that_the_fit_never_saw_can_win():
    ballots = [Ballot("a", (4,)), Ballot("b", (4,)), Ballot("c", (0,))]
    assert decide([*KINDS, "none"], ballots, with_a_leaning_worker()).accepted(0) == [4]
