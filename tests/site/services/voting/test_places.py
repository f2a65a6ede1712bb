"""One address cannot make a label, and blocking and joining can be taken back."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.cli.campaign.corpus import FORMATS
from annotation.models import Vote, Worker
from annotation.services.campaigns import change_settings, set_state
from annotation.services.voting import places
from annotation.services.voting.aliases import people_in, regroup_workers
from annotation.services.voting.answers import Answer
from annotation.services.voting.reviews import review_question
from annotation.services.voting.screening import assess
from annotation.services.voting.workers import block_worker, restore_worker
from nlp.questions import records
from tests.site.builders import (
    AUTHOR,
    BROTHER,
    OTHER,
    SISTER,
    counted,
    exported,
    start,
    start_practised,
    submit,
)
from tests.site.services.voting.crowds import always, standings, work


def everything(campaign):
    votes = list(Vote.objects.order_by("id").values_list("standing", flat=True))
    workers = list(Worker.objects.order_by("id").values_list("state", "person"))
    return exported(campaign), votes, workers


def late_sets(campaign, addresses):
    """Sets whose leases have ended, so that their answers come as spares."""
    sets = []
    for address in addresses:
        sets.append(start_practised(campaign, address=address))
        with places.locked(campaign.id) as current:
            places.end_leases(current, campaign.sets.all())
    return sets


@pytest.mark.parametrize(
    ("settings", "accepted"),
    [
        ({"threshold": 2}, []),
        ({"threshold": 1}, [AUTHOR]),
        ({"threshold": 2, "shared_network": True}, [AUTHOR]),
        ({"rule": "skill"}, []),
    ],
)
def test_a_label_needs_ticks_from_two_addresses(make_campaign, settings, accepted):
    campaign = make_campaign(1, quota=3, quality_control=True, **settings)
    for name in "ab":
        work(campaign, name, always(AUTHOR), address="home")
    work(campaign, "c", always(BROTHER))
    assert exported(campaign)[0]["accepted"] == accepted


def test_one_person_who_clears_cookies_makes_no_label(make_campaign):
    campaign = make_campaign(3, quality_control=True)
    for cookie in range(10):
        work(campaign, str(cookie), always(AUTHOR), address="home")
    set_state(campaign=campaign, user=None, state="closed")
    assert [(q["voters"], q["accepted"]) for q in exported(campaign)] == [(2, [])] * 3


def test_an_adaptive_question_waits_for_a_second_address(make_campaign):
    campaign = make_campaign(1, quality_control=True, rule="adaptive", quota=3)
    for name in "ab":
        work(campaign, name, always(AUTHOR), address="home")
    assert exported(campaign)[0]["status"] == "collecting"
    work(campaign, "c", always(AUTHOR))
    assert exported(campaign)[0]["accepted"] == [AUTHOR]


def test_spares_never_give_an_address_a_third_place_unless_its_network_is_shared(make_campaign):
    campaign = make_campaign(1, quality_control=True)
    for vote_set in late_sets(campaign, ["home"] * 4 + [""] * 3):
        submit(vote_set)
    assert counted(campaign) == [2 + 3]
    for shared_network, votes in (True, 7), (False, 5):
        change_settings(campaign=campaign, user=None, shared_network=shared_network)
        assert counted(campaign) == [votes]


@pytest.mark.parametrize("rule", ["threshold", "adaptive"])
def test_block_and_undo_restore_everything(make_campaign, manager, rule):
    campaign, rng = make_campaign(30, quota=6, set_size=30, rule=rule), random.Random(0)
    spare = late_sets(campaign, [""])[0]
    workers = [
        work(campaign, name, lambda question: rng.choice([BROTHER] * 4 + [SISTER, AUTHOR]))
        for name in "abcdef"
    ]
    submit(spare, SISTER)
    for question in campaign.questions.all()[:3]:
        review_question(question=question, user=manager, answer=Answer((SISTER,)), is_check=False)
    assess(campaign.id)
    before = everything(campaign)

    for worker in workers[:2]:
        block_worker(worker=worker, user=manager)
        assess(campaign.id)
    assert "counted" in standings(spare.worker)
    for worker in workers[:2]:
        restore_worker(worker=worker, user=manager)
        assess(campaign.id)
    assert everything(campaign) == before


def test_parting_workers_undoes_their_joining(make_campaign):
    campaign = make_campaign(2, quota=3)
    spare = late_sets(campaign, [""])[0]
    a, b, c = (start(campaign) for _ in range(3))
    for vote_set in a, b, c, spare:
        submit(vote_set)
    before = everything(campaign)
    regroup_workers(campaign_id=campaign.id, groups=[[a.worker_id, b.worker_id]])
    assert (standings(b.worker), standings(spare.worker)) == ({"withdrawn"}, {"counted"})
    regroup_workers(campaign_id=campaign.id, groups=[])
    assert everything(campaign) == before

    block_worker(worker=c.worker, user=None)
    before = everything(campaign)
    regroup_workers(campaign_id=campaign.id, groups=[[a.worker_id, c.worker_id]])
    assert standings(a.worker) == {"withdrawn"}
    regroup_workers(campaign_id=campaign.id, groups=[])
    assert everything(campaign) == before


@given(st.lists(st.lists(st.integers(0, 12), max_size=4)))
def test_groups_that_overlap_are_one_person(groups):
    merged = []
    for group in map(set, groups):
        overlapping = [person for person in merged if person & group]
        merged = [person for person in merged if not person & group] + [group.union(*overlapping)]
    assert people_in(groups) == sorted((p for p in merged if len(p) > 1), key=min)


def test_a_new_kind_of_option_changes_no_stored_answer(make_campaign, manager, monkeypatch):
    campaign = make_campaign(1, quota=1)
    submit(start(campaign), AUTHOR)
    marked = Answer((OTHER,), other_text="買った")
    review_question(question=campaign.questions.get(), user=manager, answer=marked, is_check=False)
    before = {name: "".join(FORMATS[name](campaign)) for name in ("jsonl", "knp", "votes")}
    longer = (records.Option(records.Kind.NONE), *records.FIXED_OPTIONS)
    monkeypatch.setattr("annotation.models.questions.FIXED_OPTIONS", longer)
    assert {name: "".join(FORMATS[name](campaign)) for name in before} == before
    (question,) = exported(campaign)
    assert [question["options"][n]["text"] for n in question["accepted"]] == ["買った"]
