import random

import pytest

from annotation.models import Vote, VoteSet, Worker
from annotation.services.campaigns import change_settings
from annotation.services.jobs import runner
from annotation.services.voting.answers import Answer, submit_set
from annotation.services.voting.practice import record_practice
from annotation.services.voting.screening import assess
from annotation.services.voting.sets import NoSet
from annotation.services.voting.workers import block_worker, restore_worker
from nlp.aggregation.screening import CHECK_TRIALS
from tests.site.builders import AUTHOR, BROTHER, SISTER, counted, start, submit, vote
from tests.site.services.voting.crowds import standings


def start_practised(campaign, worker, score=4):
    record_practice(campaign=campaign, worker_key=worker, score=score)
    return start(campaign, worker)


def test_practice_comes_first_and_only_the_first_try_counts(make_campaign):
    campaign = make_campaign(quality_control=True, pass_mark=3)
    assert start(campaign, "one") == NoSet.NEEDS_PRACTICE
    assert start_practised(campaign, "one", score=2) == NoSet.TURNED_AWAY
    assert start_practised(campaign, "one", score=4) == NoSet.TURNED_AWAY
    assert isinstance(start_practised(campaign, "two", score=3), VoteSet)


def test_nobody_practises_for_a_campaign_with_nothing_left(make_campaign):
    campaign = make_campaign(quality_control=True, quota=1)
    start_practised(campaign, "one")
    assert start(campaign, "two") == NoSet.NOTHING_LEFT


@pytest.mark.parametrize(("unanimous", "checks"), [(SISTER, 1), (AUTHOR, 0)])
def test_a_unanimous_phrase_becomes_a_check_with_no_preparation(make_campaign, unanimous, checks):
    campaign = make_campaign(20, quality_control=True, quota=3)
    for worker in "abc":
        submit(start_practised(campaign, worker), unanimous)
    later = start_practised(campaign, "d")
    submit(later)
    assert len(later.question_ids) == 10
    assert later.votes.filter(standing="check").count() == checks
    assert counted(campaign)[:10] == [3] * 10


def test_a_question_that_wants_votes_is_never_spent_as_a_check(make_campaign):
    campaign = make_campaign(12, expert=True, quality_control=True, quota=2)
    for worker in "abab":
        submit(start_practised(campaign, worker))
    assert counted(campaign) == [2] * 12


def test_a_check_that_good_workers_fail_is_retired(make_campaign):
    campaign = make_campaign(2, expert=True, quality_control=True, sample_size=1)
    for worker in range(CHECK_TRIALS):
        submit(start_practised(campaign, str(worker)), SISTER)
    assess(campaign.id)
    assert campaign.questions.get(asked=False).check_retired
    assert start_practised(campaign, "next").check_id is None


@pytest.mark.parametrize("quality_control", [True, False])
def test_a_job_stops_a_random_worker_who_keeps_their_code(make_campaign, quality_control):
    campaign = make_campaign(20, set_size=20, quality_control=quality_control)
    careless, chance = start_practised(campaign, "careless"), random.Random(0)
    code = submit_set(
        vote_set=careless, answers=[Answer((chance.randrange(8),)) for _ in range(20)]
    )
    for worker in "abcde":
        submit(start_practised(campaign, worker))
    for _ in range(2):  # a verdict calls for one more look at the others
        for job_id in runner.patrol("runner"):
            runner.run_job(job_id)

    stopped = list(Worker.objects.filter(state="stopped"))
    assert stopped == [careless.worker] * quality_control
    assert counted(campaign) == [6 - quality_control] * 20
    assert submit(careless) == code
    assert runner.patrol("runner") == []


def test_blocking_in_the_middle_of_a_set_frees_the_places_at_once(make_campaign):
    campaign = make_campaign(quota=1)
    in_hand = start(campaign, "one")
    block_worker(worker=in_hand.worker, user=None)
    assert isinstance(start(campaign), VoteSet)
    assert submit(in_hand)
    assert start(campaign, "one") == NoSet.TURNED_AWAY
    assert standings(in_hand.worker) == {"withdrawn"}


@pytest.mark.parametrize(("refilled", "standing"), [(0, "counted"), (1, "spare")])
def test_undo_restores_votes_where_their_place_is_still_free(make_campaign, refilled, standing):
    campaign = make_campaign(2, quota=1)
    vote(campaign, BROTHER)
    worker = Worker.objects.get()
    block_worker(worker=worker, user=None)
    assert counted(campaign) == [0, 0]
    vote(campaign, SISTER, times=refilled)
    restore_worker(worker=worker, user=None)
    assert standings(worker) == {standing}
    assert counted(campaign) == [1, 1]
    assert Vote.objects.count() == 2 + 2 * refilled


def test_undo_takes_back_a_place_that_is_only_leased(make_campaign):
    campaign = make_campaign(2, quota=2)
    vote(campaign, BROTHER)
    worker, earlier = Worker.objects.get(), start(campaign)
    block_worker(worker=worker, user=None)
    later = start(campaign)
    restore_worker(worker=worker, user=None)
    assert standings(worker) == {"counted"}
    assert submit(later) != submit(earlier)
    assert (standings(earlier.worker), standings(later.worker)) == ({"counted"}, {"spare"})


def test_a_sample_is_seeded_and_a_larger_one_keeps_the_pilot(make_campaign):
    def asked(campaign):
        return set(campaign.questions.filter(asked=True).values_list("document__name", flat=True))

    pilot, same, other = (make_campaign(30, sample_size=5, seed=seed) for seed in (1, 1, 2))
    assert asked(pilot) == asked(same) != asked(other)
    vote(pilot)
    change_settings(campaign=pilot, user=None, sample_size=8, seed=2)
    assert len(asked(pilot)) == 8
    assert asked(same) < asked(pilot)


def test_a_check_from_outside_the_sample_can_be_judged(make_campaign):
    campaign = make_campaign(30, expert=True, sample_size=20, quality_control=True)
    first = start_practised(campaign, "ann")
    assert not campaign.questions.get(id=first.check_id).asked
    submit(first)
    assess(campaign.id)
    assert start(campaign, "ann").question_ids
