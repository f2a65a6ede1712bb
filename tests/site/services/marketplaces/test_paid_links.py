from collections import Counter

import pytest

from annotation.models import Vote, VoteSet
from annotation.selectors.orders import links_to_order
from annotation.services.campaigns import change_settings, set_state
from annotation.services.marketplaces.orders import end_order, order_links
from annotation.services.marketplaces.paid_links import start_paid_set
from annotation.services.voting.sets import NoSet
from annotation.services.voting.workers import block_worker, restore_worker
from tests.site import builders
from tests.site.marketplace import finish, new_links


def test_a_link_passes_to_the_next_worker_and_both_get_a_code(make_campaign):
    campaign = make_campaign(2, quota=2)
    [link] = new_links(campaign, 1)
    first = start_paid_set(link=link, worker_key="first")
    second = start_paid_set(link=link, worker_key="second")
    assert second.held_ids == first.question_ids
    code = builders.submit(first)
    assert not campaign.questions.filter(held__gt=0).exists()
    assert start_paid_set(link=link, worker_key="second") == second
    assert start_paid_set(link=link, worker_key="third") == NoSet.LINK_USED
    assert builders.submit(second) != code


def test_one_link_in_ten_browsers_yields_one_counted_set(make_campaign):
    campaign = make_campaign(2)
    [link] = new_links(campaign, 1)
    sets = [start_paid_set(link=link, worker_key=f"browser {number}") for number in range(10)]
    assert all(map(builders.submit, sets))
    block_worker(worker=sets[-1].worker, user=None)
    restore_worker(worker=sets[-1].worker, user=None)
    assert builders.counted(campaign) == [1, 1]
    assert not Vote.objects.filter(standing="spare").exists()
    campaign.refresh_from_db()
    assert campaign.spent == campaign.price_per_set


def test_with_truly_nothing_to_ask_there_is_no_code_and_the_link_stays_usable(make_campaign):
    campaign = make_campaign(3, set_size=2, quota=2)
    links = new_links(campaign, 3)
    finish(links[0], "ann")
    finish(links[1], "ann")
    assert start_paid_set(link=links[2], worker_key="ann") == NoSet.NOTHING_LEFT
    set_state(campaign=campaign, user=None, state="closed")
    assert start_paid_set(link=links[2], worker_key="bo") == NoSet.NOT_OPEN
    set_state(campaign=campaign, user=None, state="open")
    finish(links[2], "bo")
    assert builders.counted(campaign) == [2, 2, 1]


@pytest.mark.parametrize("rule", ["threshold", "adaptive"])
def test_in_a_rush_every_link_gives_questions_within_the_budget(make_campaign, rule):
    campaign = make_campaign(4, set_size=2, quota=3, rule=rule, budget=120)
    links = new_links(campaign, 12)
    change_settings(campaign=campaign, user=None, budget=100)
    outcomes = [start_paid_set(link=link, worker_key=f"key {link.id}") for link in links]
    assert outcomes[10:] == [NoSet.NOTHING_LEFT] * 2
    asked = Counter(pk for vote_set in outcomes[:10] for pk in vote_set.question_ids)
    assert list(asked.values()) == [5] * 4
    assert all(map(builders.submit, outcomes[:10]))
    assert max(builders.counted(campaign)) <= 3


def test_in_a_rush_the_least_settled_question_comes_first_and_only_by_a_one_use_link(make_campaign):
    campaign = make_campaign(2, set_size=1, quota=3)
    builders.vote(campaign, times=2)
    unvoted = [builders.start(campaign) for _ in range(4)][-1].question_ids
    assert builders.start(campaign) == NoSet.NOTHING_LEFT
    spare = start_paid_set(link=new_links(campaign, 1)[0], worker_key="ann")
    assert (spare.question_ids, spare.held_ids) == (unvoted, [])
    builders.submit(spare)
    assert spare.votes.get().standing == "spare"


def test_two_links_in_one_browser_have_a_set_and_a_code_each(make_campaign):
    links = new_links(make_campaign(2, set_size=1), 2)
    first, second = (start_paid_set(link=link, worker_key="ann") for link in links)
    assert first.question_ids != second.question_ids
    codes = [builders.submit(second), builders.submit(first)]
    assert [start_paid_set(link=link, worker_key="ann").code for link in links] == codes[::-1]
    assert builders.counted(links[0].campaign) == [1, 1]


def test_a_worker_who_is_turned_away_leaves_the_link_for_the_next(make_campaign):
    links = new_links(make_campaign(), 2)
    block_worker(worker=VoteSet.objects.get(code=finish(links[0], "spammer")).worker, user=None)
    assert start_paid_set(link=links[1], worker_key="spammer") == NoSet.TURNED_AWAY
    assert finish(links[1], "ann")


def test_a_top_up_allows_for_links_still_out_ended_orders_and_the_budget(make_campaign):
    campaign = make_campaign(quota=10, budget=80)
    order = order_links(campaign=campaign, rows=5)
    assert links_to_order(campaign) == 3
    finish(order.links.first(), "ann")
    campaign.refresh_from_db()
    assert links_to_order(campaign) == 3
    end_order(order=order)
    assert links_to_order(campaign) == 7
    campaign.budget = None
    assert links_to_order(campaign) == 9
    campaign.state = campaign.State.CLOSED
    assert links_to_order(campaign) == 0
