from annotation.models import Vote, VoteSet
from annotation.services.voting.sets import NoSet, start_set
from tests.site.builders import counted, submit
from tests.site.web.test_workers import begin, code_on


def start_from(campaign, address, workers=1):
    keys = [f"{address} {VoteSet.objects.count()} {number}" for number in range(workers)]
    return [start_set(campaign_id=campaign.id, worker_key=key, address=address) for key in keys]


def test_a_client_that_reserves_everything_yields_to_the_next_worker(make_campaign):
    campaign = make_campaign(4, quota=3, set_size=1)
    pages = [begin(campaign, x_forwarded_for="203.0.113.9")[1] for _ in range(13)]
    assert ["<fieldset" in page.text for page in pages] == [True] * 12 + [False]

    browser, page = begin(campaign, x_forwarded_for="203.0.113.10")
    assert code_on(browser.post(page.request["PATH_INFO"], {"q1": 0}, follow=True))
    assert counted(campaign) == [1, 0, 0, 0]


def test_a_set_that_yielded_is_still_paid_and_the_quota_holds(make_campaign):
    campaign = make_campaign(4, quota=1, set_size=1)
    sets = start_from(campaign, "proxy", 4) + start_from(campaign, "other")
    assert all(map(submit, sets))
    assert counted(campaign) == [1] * 4
    assert Vote.objects.get(standing="spare").vote_set == sets[0]


def test_a_hoarded_budget_yields_too(make_campaign):
    campaign = make_campaign(9, quota=1, set_size=1, budget=50)
    assert start_from(campaign, "hoarder", 6)[-1] == NoSet.NOTHING_LEFT
    assert isinstance(start_from(campaign, "other")[0], VoteSet)
    assert campaign.sets.exclude(expires=None).count() == 5


def test_the_last_questions_workers_keep_it_though_they_share_an_address(make_campaign):
    campaign = make_campaign(1)
    start_from(campaign, "proxy", 10)
    assert {start_from(campaign, f"address {n}")[0] for n in range(20)} == {NoSet.NOTHING_LEFT}


def test_a_worker_who_has_answered_everything_cannot_empty_a_crowds_hands(make_campaign):
    campaign = make_campaign(4, quota=3, set_size=1)
    for _ in range(4):
        submit(start_set(campaign_id=campaign.id, worker_key="keen", address="home"))
    start_from(campaign, "proxy", 8)
    for _ in range(3):
        outcome = start_set(campaign_id=campaign.id, worker_key="keen", address="home")
        assert outcome == NoSet.NOTHING_LEFT
    assert campaign.sets.exclude(expires=None).count() == 7  # one place came free, and stays so
