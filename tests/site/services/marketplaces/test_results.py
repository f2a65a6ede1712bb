import random
from collections import Counter

import pytest
from django.db.models import F

from annotation.models import Vote, VoteSet, Worker
from annotation.selectors.payouts import judged_claims
from annotation.selectors.progress import progress_of
from annotation.services import campaigns
from annotation.services.voting import places
from annotation.services.voting.aliases import join_workers
from annotation.services.voting.sets import NoSet
from annotation.services.voting.workers import block_worker, restore_worker
from tests.site import builders
from tests.site.marketplace import finish, new_links, reconciled


def verdicts(file):
    return list(judged_claims(file).values_list("status", "amount_due"))


def join(campaign, *sets):
    join_workers(campaign_id=campaign.id, worker_ids=[vote_set.worker_id for vote_set in sets])


def test_a_set_is_due_once_across_files_at_the_price_of_its_order(make_campaign, tmp_path):
    campaign = make_campaign(price_per_set=5)
    ann, bo = (finish(link, f"worker {link.id}") for link in new_links(campaign, 2))
    campaign = campaigns.change_settings(campaign=campaign, user=None, price_per_set=9)
    assert verdicts(reconciled(campaign, tmp_path, ("1", "ann", ann))) == [("valid", 5)]
    later = reconciled(
        campaign, tmp_path, ("3", "thief", ann), ("1", "ann", ann), ("2", "bo", f"{ann} {bo}")
    )
    assert verdicts(later) == [("claimed_twice", 0), ("valid", 0), ("valid", 5)]
    assert verdicts(reconciled(campaign, tmp_path, ("4", "ann", ann))) == [("claimed_twice", 0)]
    assert not Worker.objects.filter(person__isnull=False).exists()


def test_another_campaigns_code_is_unknown(make_campaign, tmp_path):
    code = builders.submit(builders.start(make_campaign()))
    assert verdicts(reconciled(make_campaign(), tmp_path, ("1", "a", code))) == [("unknown", 0)]


def test_an_id_joins_workers_across_files_and_once_its_column_is_named(make_campaign, tmp_path):
    campaign = make_campaign(1)
    phone, laptop = (builders.submit(builders.start(campaign)) for _ in "12")
    reconciled(campaign, tmp_path, ("1", "ann", phone))
    header = ("作業ID", "誰", "回答")
    reconciled(campaign, tmp_path, ("2", "ann", laptop), header=header)
    assert builders.counted(campaign) == [2]
    named = reconciled(campaign, tmp_path, ("2", "ann", laptop), header=header, id_column="誰")
    assert builders.counted(campaign) == [1]
    assert verdicts(named) == [("valid", 10)]


def test_naming_the_right_id_column_corrects_the_report(make_campaign, tmp_path):
    campaign = make_campaign()
    rows = [
        (str(n), f"id{n}", f"nick{n}", builders.submit(builders.start(campaign))) for n in (1, 2)
    ]
    header = ("作業ID", "担当", "表示名", "回答")
    for column in ("表示名", "担当"):
        file = reconciled(campaign, tmp_path, *rows, header=header, id_column=column)
    assert verdicts(file) == [("valid", 10)] * 2
    assert sorted(file.claims.values_list("marketplace_id", flat=True)) == ["id1", "id2"]
    assert campaign.result_files.count() == 1


def test_a_new_price_leaves_done_work_at_the_old_one(make_campaign, tmp_path):
    campaign = make_campaign(budget=45)
    done, in_hand = builders.submit(builders.start(campaign)), builders.start(campaign)
    campaign = campaigns.change_settings(campaign=campaign, user=None, price_per_set=20)
    codes = done, builders.submit(in_hand), builders.submit(builders.start(campaign))
    file = reconciled(campaign, tmp_path, *[(code, code, code) for code in codes])
    assert [due for _, due in verdicts(file)] == [10, 10, 20]
    assert progress_of(campaign).spent == 40
    assert builders.start(campaign) == NoSet.NOTHING_LEFT


def test_aliases_in_the_middle_of_sets_keep_one_place_a_question(make_campaign):
    campaign = make_campaign(2, quota=2)
    phone, laptop = builders.start(campaign, "phone"), builders.start(campaign, "laptop")
    assert builders.start(campaign) == NoSet.NOTHING_LEFT
    join(campaign, phone, laptop)
    builders.vote(campaign)
    assert builders.submit(laptop) != builders.submit(phone)
    assert builders.counted(campaign) == [2, 2]
    assert builders.start(campaign, "phone") == NoSet.NOTHING_LEFT


def test_an_alias_is_not_given_what_another_has_in_hand(make_campaign):
    campaign = make_campaign(3, set_size=1)
    sets = [builders.start(campaign, key) for key in ("phone", "laptop")]
    for vote_set in sets:
        builders.submit(vote_set)
    join(campaign, *sets)
    phone, laptop = (builders.start(campaign, key) for key in ("phone", "laptop"))
    assert len({*sets[0].question_ids, *phone.question_ids, *laptop.question_ids}) == 3


def test_a_blocked_alias_bars_the_person_until_a_manager_restores_them(make_campaign):
    campaign = make_campaign(1)
    blocked, honest, in_hand = (builders.start(campaign, key) for key in "abc")
    builders.submit(blocked)
    builders.submit(honest)
    block_worker(worker=blocked.worker, user=None)
    join(campaign, honest, in_hand)
    join(campaign, in_hand, blocked)
    assert campaign.questions.values_list("counted", "held").get() == (0, 0)
    assert builders.start(campaign, "b") == NoSet.TURNED_AWAY
    restore_worker(worker=honest.worker, user=None)
    assert builders.counted(campaign) == [1]


@pytest.mark.parametrize("seed", range(4))
def test_whatever_happens_a_person_has_one_counted_vote_and_places_add_up(make_campaign, seed):
    campaign, dice, sets = make_campaign(6, quota=3, set_size=2), random.Random(seed), []
    for _ in range(70):
        step = dice.random()
        if step < 0.5 or len(sets) < 2:
            given = builders.start(campaign, f"worker {dice.randrange(8)}")
            sets += [given] * isinstance(given, VoteSet)
        elif step < 0.8:
            builders.submit(dice.choice(sets))
        elif step < 0.9:
            with places.locked(campaign.id):
                places.end_leases(campaign, VoteSet.objects.filter(id=dice.choice(sets).id))
        else:
            join(campaign, *dice.sample(sets, 2))
        people = {pk: who or pk for pk, who in Worker.objects.values_list("id", "person")}
        counted = list(Vote.objects.filter(standing="counted").values_list("question", "worker"))
        held = [(q, s.worker_id) for s in VoteSet.objects.all() for q in s.held_ids]
        assert len({(q, people[w]) for q, w in counted}) == len(counted)
        assert len({(q, people[w]) for q, w in held}) == len(held)
        filled = campaign.questions.values_list("id", F("counted") + F("held"))
        assert Counter(dict(filled)) == Counter(q for q, _ in counted + held)
