from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import IntegrityError, connection
from django.utils import timezone

from annotation.models import Campaign, Vote, VoteSet
from annotation.services.campaigns import change_settings, set_state
from annotation.services.texts.selection import set_excluded
from annotation.services.voting.sets import NoSet
from tests.site.builders import SISTER, counted, start, submit, vote


@pytest.fixture
def let_leases_end(time_machine):
    return lambda: time_machine.move_to(timezone.now() + timedelta(minutes=31))


def standings():
    return list(Vote.objects.order_by("id").values_list("standing", flat=True))


def at_once(action, times):
    barrier = Barrier(times)

    def act(_):
        barrier.wait()
        try:
            return action()
        finally:
            connection.close()

    with ThreadPoolExecutor(times) as pool:
        return list(pool.map(act, range(times)))


def test_the_questions_of_workers_who_walk_away_still_reach_their_quota(
    make_campaign, let_leases_end
):
    campaign = make_campaign(10)
    for vote_set in [start(campaign) for _ in range(10)][:6]:
        submit(vote_set)
    assert start(campaign) == NoSet.NOTHING_LEFT
    let_leases_end()
    vote(campaign, times=4)
    assert counted(campaign) == [10] * 10
    assert start(campaign) == NoSet.NOTHING_LEFT


def test_of_thirty_who_come_at_once_for_the_last_question_ten_get_it(make_campaign):
    campaign = make_campaign(1)
    outcomes = at_once(lambda: start(campaign), 30)
    assert outcomes.count(NoSet.NOTHING_LEFT) == 20
    sets = [outcome for outcome in outcomes if isinstance(outcome, VoteSet)]
    at_once(lambda: submit(sets.pop()), 10)
    assert standings() == ["counted"] * 10


def test_the_last_questions_make_a_short_set_with_a_code(make_campaign):
    campaign = make_campaign(13, quota=1)
    vote(campaign)
    short = start(campaign)
    assert len(short.question_ids) == 3
    assert submit(short).startswith("DG")


def test_started_questions_are_finished_before_new_ones_begin(make_campaign):
    campaign = make_campaign(6, quota=3, set_size=2)
    first = campaign.questions.earliest("id")
    set_excluded(target=first, excluded=True)
    vote(campaign)
    set_excluded(target=first, excluded=False)
    vote(campaign, times=2)
    assert counted(campaign) == [0, 3, 3, 0, 0, 0]


def test_a_worker_never_gets_a_question_twice(make_campaign):
    campaign = make_campaign(3, set_size=2)
    submit(start(campaign, "one"))
    submit(start(campaign, "one"))
    assert start(campaign, "one") == NoSet.NOTHING_LEFT
    assert counted(campaign) == [1, 1, 1]


def test_starting_twice_at_once_is_one_set(make_campaign):
    campaign = make_campaign(20)
    assert len(set(at_once(lambda: start(campaign, "one").id, 4))) == 1


def test_submitting_twice_is_submitting_once(make_campaign):
    vote_set = start(make_campaign(1))
    codes = at_once(lambda: submit(vote_set), 4)
    assert set(codes) == {submit(vote_set, SISTER)}
    assert Vote.objects.get().ticks == [0]


def test_a_late_answer_counts_while_there_is_room(make_campaign, let_leases_end):
    campaign = make_campaign(1, quota=2)
    late = start(campaign)
    let_leases_end()
    vote(campaign)
    assert submit(late)
    assert standings() == ["counted", "counted"]


def test_a_late_answer_is_a_spare_until_its_place_is_free_again(make_campaign, let_leases_end):
    campaign = make_campaign(1, quota=1)
    late = start(campaign)
    let_leases_end()
    start(campaign)
    assert submit(late)
    assert standings() == ["spare"]
    let_leases_end()
    assert start(campaign) == NoSet.NOTHING_LEFT
    assert standings() == ["counted"]


def test_a_worker_who_comes_back_late_takes_up_their_own_set(make_campaign, let_leases_end):
    campaign = make_campaign(2, quota=1)
    first = start(campaign, "one")
    let_leases_end()
    assert start(campaign, "one").token == first.token
    assert start(campaign) == NoSet.NOTHING_LEFT


@pytest.mark.parametrize("state", [Campaign.State.PAUSED, Campaign.State.CLOSED])
def test_work_in_hand_is_kept_and_paid_when_the_campaign_stops(make_campaign, state):
    campaign = make_campaign(1)
    in_hand = start(campaign)
    set_state(campaign=campaign, user=None, state=state)
    assert start(campaign) == NoSet.NOT_OPEN
    assert submit(in_hand)
    assert counted(campaign) == [1]


def test_an_excluded_document_is_not_asked_about(make_campaign):
    campaign = make_campaign(2)
    first, second = campaign.questions.order_by("id")
    set_excluded(target=first.document, excluded=True)
    assert start(campaign).question_ids == [second.id]


def test_a_raised_quota_brings_finished_questions_back(make_campaign):
    campaign = make_campaign(1, quota=2, threshold=1)
    vote(campaign, times=2)
    change_settings(campaign=campaign, user=None, quota=3)
    vote(campaign)
    assert counted(campaign) == [3]


def test_the_database_itself_refuses_a_vote_too_many(make_campaign):
    campaign = make_campaign(1, quota=1)
    vote(campaign)
    with pytest.raises(IntegrityError):
        campaign.questions.update(counted=2)
    again = Vote.objects.get()
    again.id = None
    with pytest.raises(IntegrityError):
        again.save()
