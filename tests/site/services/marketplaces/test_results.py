import random
from collections import Counter

import pytest
from django.core.exceptions import ValidationError
from django.db.models import F

from annotation.models import Vote, VoteSet, Worker
from annotation.selectors.claims import votes_lost_by
from annotation.selectors.payouts import report_on
from annotation.selectors.progress import progress_of
from annotation.services import campaigns
from annotation.services.marketplaces import results
from annotation.services.marketplaces.paid_links import start_paid_set
from annotation.services.marketplaces.results import join_by, remove_results
from annotation.services.voting import aliases, places
from annotation.services.voting.aliases import regroup_workers
from annotation.services.voting.sets import NoSet
from annotation.services.voting.workers import block_worker, restore_worker
from tests.site import builders
from tests.site.marketplace import YAHOO_HEADER, finish, new_links, reconciled


def verdicts(file):
    return [(row.status, row.amount_due) for row in report_on(file).payouts]


def join(campaign, *sets):
    regroup_workers(campaign_id=campaign.id, groups=[[vote_set.worker_id for vote_set in sets]])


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


def from_yahoo(campaign, folder, *rows):
    """Reconcile rows of (link, what was typed, who typed it)."""
    filled = [(str(link.id), "0", "", "", "", "", typed, who) for link, typed, who in rows]
    return reconciled(campaign, folder, *filled, header=(*YAHOO_HEADER, "回答者ID"))


def test_a_code_from_another_rows_link_is_not_paid_and_its_owner_is(make_campaign, tmp_path):
    campaign = make_campaign()
    anns, thiefs = new_links(campaign, 2)
    code = finish(anns, "ann")
    stolen = from_yahoo(campaign, tmp_path, (thiefs, code, "thief"))
    assert verdicts(stolen) == [("wrong_link", 0)]
    assert verdicts(from_yahoo(campaign, tmp_path, (anns, code, "ann"))) == [("valid", 10)]
    assert verdicts(stolen) == [("claimed_twice", 0)]


def test_the_row_that_shows_the_codes_own_link_outranks_an_earlier_file(make_campaign, tmp_path):
    campaign = make_campaign()
    (link,) = new_links(campaign, 1)
    code, address = finish(link, "ann"), f"https://darega.example.org/w/task/{link.token}/"
    stolen = reconciled(campaign, tmp_path, ("1", "thief", code))
    own = reconciled(campaign, tmp_path, (address, "ann", code), header=("url", "会員ID", "回答"))
    assert verdicts(stolen) + verdicts(own) == [("claimed_twice", 0), ("valid", 10)]


def test_one_person_may_swap_the_codes_of_their_two_tasks(make_campaign, tmp_path):
    campaign = make_campaign()
    first, second = new_links(campaign, 2)
    codes = finish(first, "phone"), finish(second, "laptop")
    file = from_yahoo(campaign, tmp_path, (first, codes[1], "ann"), (second, codes[0], "ann"))
    assert verdicts(file) == [("valid", 10)] * 2


def test_a_row_that_a_later_download_proves_right_is_due_in_that_one(make_campaign, tmp_path):
    campaign = make_campaign()
    first, second = new_links(campaign, 2)
    rows = (second, finish(first, "phone"), "ann"), (first, finish(second, "laptop"), "ann")
    earlier = from_yahoo(campaign, tmp_path, rows[0])
    assert verdicts(earlier) == [("wrong_link", 0)]
    assert verdicts(from_yahoo(campaign, tmp_path, *rows)) == [("valid", 10)] * 2
    assert verdicts(earlier) == [("valid", 0)]


def test_a_late_proof_is_paid_once_in_its_own_file_and_no_earlier_total_grows(
    make_campaign, tmp_path
):
    campaign = make_campaign()
    first, second = new_links(campaign, 2)
    rows = (second, finish(first, "phone"), "ann"), (first, finish(second, "laptop"), "ann")
    files, totals = [], []
    for download in (rows[:1], rows[1:], rows):
        files.append(from_yahoo(campaign, tmp_path, *download))
        totals.append([report_on(file).due for file in files])
    assert totals == [[0], [0, 20], [0, 20, 0]]
    (proved,), (proving,) = (report_on(file).payouts for file in files[:2])
    assert (proved.status, proved.in_later_file, proved.in_earlier_file) == ("valid", True, False)
    assert (proving.code, proving.other_codes) == (rows[1][1], ((rows[0][1], "valid"),))
    remove_results(file=files[1], user=None)
    assert [report_on(file).due for file in files[::2]] == [0, 20]


def test_every_code_in_a_row_is_judged(make_campaign, tmp_path):
    campaign = make_campaign(1)
    phone, laptop, bos = (builders.submit(builders.start(campaign)) for _ in "123")
    file = reconciled(campaign, tmp_path, ("1", "ann", f"{phone} {laptop} {bos}"), ("2", "bo", bos))
    assert verdicts(file) == [("valid", 20), ("valid", 10)]
    assert report_on(file).payouts[0].other_codes == ((laptop, "valid"), (bos, "claimed_twice"))
    assert builders.counted(campaign) == [2]
    assert verdicts(reconciled(campaign, tmp_path, ("3", "cy", laptop))) == [("claimed_twice", 0)]


def test_a_link_that_was_started_in_many_browsers_pays_once(make_campaign, tmp_path):
    campaign = make_campaign()
    (link,) = new_links(campaign, 1)
    sets = [start_paid_set(link=link, worker_key=key) for key in "abc"]
    codes = " ".join(map(builders.submit, sets))
    assert verdicts(from_yahoo(campaign, tmp_path, (link, codes, "ann"))) == [("valid", 10)]


def test_a_join_is_shown_first_and_removing_the_file_takes_all_back(make_campaign, tmp_path):
    campaign = make_campaign(2)
    codes = [builders.submit(builders.start(campaign)) for _ in "123"]
    rows = [(code[-4:], "承認", code) for code in codes]
    before = list(Vote.objects.order_by("id").values_list("standing"))
    file = reconciled(campaign, tmp_path, *rows, id_column="2", join=False)
    (pending,) = report_on(file).pending_joins
    assert (pending.marketplace_id, len(pending.worker_ids)) == ("承認", 3)
    assert votes_lost_by(pending) == 4
    assert builders.counted(campaign) == [3, 3]
    join_by(file=file, user=None)
    assert builders.counted(campaign) == [1, 1]
    later = reconciled(campaign, tmp_path, ("9", "ann", codes[0]))
    assert verdicts(later) == [("claimed_twice", 0)]
    remove_results(file=file, user=None)
    assert list(Vote.objects.order_by("id").values_list("standing")) == before
    assert not Worker.objects.exclude(person=None).exists()
    assert verdicts(later) == [("valid", 10)]


def test_many_aliases_are_joined_and_parted_in_steps_up_to_a_limit(
    make_campaign, tmp_path, monkeypatch
):
    monkeypatch.setattr(aliases, "WORKERS_AT_ONCE", 2)
    campaign = make_campaign(1)
    rows = [(str(n), "ann", builders.submit(builders.start(campaign))) for n in range(7)]
    later, first = (
        reconciled(campaign, tmp_path, *rows[2:]),
        reconciled(campaign, tmp_path, *rows[:2]),
    )
    assert Vote.objects.get(standing="counted") == Vote.objects.earliest("id")
    remove_results(file=first, user=None)
    assert builders.counted(campaign) == [3]
    remove_results(file=later, user=None)
    assert builders.counted(campaign) == [7]
    monkeypatch.setattr(results, "MOST_WORKERS_OF_AN_ID", 6)
    with pytest.raises(ValidationError, match="hardly holds ids"):
        reconciled(campaign, tmp_path, *rows)
    assert builders.counted(campaign) == [7]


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


@pytest.mark.parametrize(("right", "named"), [("担当", "担当"), ("ワーカーID", "")])
def test_the_right_id_column_corrects_the_report(make_campaign, tmp_path, right, named):
    campaign = make_campaign()
    rows = [(str(n), f"id{n}", "名無し", builders.submit(builders.start(campaign))) for n in (1, 2)]
    header = ("作業ID", right, "表示名", "回答")
    for column in ("表示名", named):
        file = reconciled(campaign, tmp_path, *rows, header=header, id_column=column)
    assert verdicts(file) == [("valid", 10)] * 2
    assert sorted(file.claims.values_list("marketplace_id", flat=True)) == ["id1", "id2"]
    assert campaign.result_files.count() == 1
    assert builders.counted(campaign) == [2, 2, 2]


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
    join(campaign, honest, in_hand, blocked)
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
