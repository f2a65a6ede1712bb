"""One network address takes at most two of a question's places."""

import random
from collections import Counter
from datetime import timedelta

import pytest
from django.test import RequestFactory
from django.utils import timezone

from annotation.models import Vote, VoteSet
from annotation.models.tokens import address_digest
from annotation.selectors.addresses import held_back_by_addresses
from annotation.selectors.launch import launch_checks
from annotation.services.campaigns import change_settings
from annotation.services.voting.sets import NoSet
from annotation.web.workers.address import address_of
from tests.site.builders import counted, start_practised, submit

HOME, AWAY = "203.0.113.9", "198.51.100.1"


def test_further_workers_at_an_address_get_other_questions(make_campaign):
    campaign = make_campaign(2, set_size=1, quality_control=True)
    submit(start_practised(campaign, address=HOME))
    in_hand = [start_practised(campaign, address=HOME) for _ in range(3)]
    assert start_practised(campaign, address=HOME) == NoSet.NOTHING_LEFT
    assert all(map(submit, in_hand))
    submit(start_practised(campaign, address=AWAY))
    assert counted(campaign) == [3, 2]


@pytest.mark.parametrize(
    ("address", "settings"),
    [(HOME, {"shared_network": True}), (HOME, {"quality_control": False}), ("", {})],
    ids=["a class", "no quality control", "an unknown address"],
)
def test_where_an_address_is_no_evidence_it_sets_no_limit(make_campaign, address, settings):
    campaign = make_campaign(1, **{"quality_control": True} | settings)
    for _ in range(4):
        submit(start_practised(campaign, address=address))
    assert counted(campaign) == [4]
    assert not held_back_by_addresses(campaign)


@pytest.mark.parametrize("seed", range(3))
def test_late_answers_and_returns_never_give_an_address_a_third_place(
    make_campaign, time_machine, seed
):
    campaign, rng = make_campaign(3, set_size=2, quality_control=True), random.Random(seed)
    for _ in range(12):
        start_practised(campaign, f"key {rng.randrange(8)}", rng.choice([HOME, HOME, AWAY]))
        time_machine.move_to(timezone.now() + timedelta(minutes=rng.choice([1, 31])))
    assert all(map(submit, campaign.sets.all()))
    places = Counter(Vote.objects.filter(standing="counted").values_list("question", "address"))
    assert max(places.values()) == 2


def test_the_manager_is_told_when_one_address_holds_the_campaign_back(make_campaign):
    campaign = make_campaign(4, set_size=1, quality_control=True)
    for _ in range(2):
        submit(start_practised(campaign, address=HOME))
    assert not held_back_by_addresses(campaign)
    submit(start_practised(campaign, address=HOME))
    assert held_back_by_addresses(campaign)
    campaign = change_settings(campaign=campaign, user=None, shared_network=True)
    assert not held_back_by_addresses(campaign)


def test_the_manager_is_told_of_a_worker_who_was_sent_away_for_their_address(make_campaign):
    campaign = make_campaign(1, quota=3, quality_control=True)
    for _ in range(2):
        submit(start_practised(campaign, address=HOME))
    assert start_practised(campaign, address=HOME) == NoSet.NOTHING_LEFT
    assert held_back_by_addresses(campaign)
    submit(start_practised(campaign, address=AWAY))
    assert not held_back_by_addresses(campaign)


def test_one_worker_sent_away_from_a_large_enough_crowd_holds_nothing_back(make_campaign):
    campaign = make_campaign(2, set_size=1, quota=3, quality_control=True)
    for _ in range(4):
        submit(start_practised(campaign, address=HOME))
    assert start_practised(campaign, address=HOME) == NoSet.NOTHING_LEFT
    submit(start_practised(campaign, address=AWAY))
    assert counted(campaign) == [3, 2]
    assert not held_back_by_addresses(campaign)


def test_the_checklist_says_when_addresses_cannot_be_told_apart(make_campaign, settings):
    campaign = make_campaign(1, quality_control=True)
    settings.PUBLIC_URL = ""
    assert not launch_checks(campaign)[-1].passed
    settings.PUBLIC_URL = "https://darega.example.org"
    assert launch_checks(campaign)[-1].passed
    for _ in range(3):
        start_practised(campaign)
    assert "X-Forwarded-For" in launch_checks(campaign)[-1].remedy
    assert not launch_checks(campaign)[-1].passed
    for address in (HOME, AWAY):
        start_practised(campaign, address=address)
    assert launch_checks(campaign)[-1].passed


def test_only_a_digest_is_kept_which_needs_the_sites_secret(make_campaign, settings):
    campaign = make_campaign(1)
    submit(start_practised(campaign, address=HOME))
    stored = VoteSet.objects.get().address
    assert stored == Vote.objects.get().address == address_digest(campaign.id, HOME)
    assert stored != address_digest(campaign.id + 1, HOME)
    settings.SECRET_KEY = "another"
    assert stored != address_digest(campaign.id, HOME)


@pytest.mark.parametrize(
    ("peer", "forwarded", "address"),
    [
        (HOME, AWAY, HOME),
        ("127.0.0.1", f"{AWAY}, {HOME}", HOME),
        ("127.0.0.1", "", ""),
        ("::1", "", ""),
        ("::ffff:127.0.0.1", "", ""),
        ("127.0.0.1", "unknown", ""),
        ("2001:db8::1:2", "", "2001:db8::/64"),
        ("127.0.0.1", "2001:db8::9", "2001:db8::/64"),
        (f"::ffff:{HOME}", "", HOME),
    ],
)
def test_a_client_cannot_choose_its_address(peer, forwarded, address):
    request = RequestFactory().get("/", REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=forwarded)
    assert address_of(request) == address
