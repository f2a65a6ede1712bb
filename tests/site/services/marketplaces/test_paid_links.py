from annotation.models import VoteSet
from annotation.selectors.orders import links_to_order
from annotation.services.marketplaces.orders import end_order, order_links
from annotation.services.marketplaces.paid_links import start_paid_set
from annotation.services.voting.sets import NoSet
from annotation.services.voting.workers import block_worker
from tests.site import builders
from tests.site.marketplace import finish, new_links


def test_a_link_passes_to_the_next_worker_and_the_first_is_still_paid(make_campaign):
    campaign = make_campaign(2, quota=1)
    [link] = new_links(campaign, 1)
    first = start_paid_set(link=link, worker_key="first")
    second = start_paid_set(link=link, worker_key="second")
    assert second.held_ids == first.question_ids
    code = builders.submit(first)
    assert start_paid_set(link=link, worker_key="second") == second
    assert start_paid_set(link=link, worker_key="third") == NoSet.LINK_USED
    assert builders.submit(second) != code
    assert builders.counted(campaign) == [1, 1]


def test_a_worker_meets_no_question_twice_on_new_links_and_is_paid_when_none_is_left(make_campaign):
    campaign = make_campaign(3, set_size=2)
    links = new_links(campaign, 3)
    finish(links[0], "ann")
    finish(links[1], "ann")
    last = start_paid_set(link=links[2], worker_key="ann")
    assert builders.counted(campaign) == [1, 1, 1]
    assert last.code
    assert last.question_ids == []
    assert start_paid_set(link=links[2], worker_key="ann") == last


def test_one_person_cannot_cash_the_links_that_others_are_needed_for(make_campaign):
    links = new_links(make_campaign(1, quota=2), 4)
    finish(links[0], "ann")
    assert start_paid_set(link=links[1], worker_key="ann").code
    assert start_paid_set(link=links[2], worker_key="ann") == NoSet.NOTHING_LEFT
    finish(links[2], "bo")
    assert start_paid_set(link=links[3], worker_key="ann").code


def test_one_set_never_pays_for_two_links(make_campaign):
    links = new_links(make_campaign(2, set_size=1), 2)
    begun = start_paid_set(link=links[0], worker_key="ann")
    assert start_paid_set(link=links[1], worker_key="ann") == begun
    builders.submit(begun)
    assert start_paid_set(link=links[0], worker_key="ann").code is None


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
    assert links_to_order(campaign) == 3
    end_order(order=order)
    assert links_to_order(campaign) == 7
    campaign.budget = None
    assert links_to_order(campaign) == 9
    campaign.state = campaign.State.CLOSED
    assert links_to_order(campaign) == 0
