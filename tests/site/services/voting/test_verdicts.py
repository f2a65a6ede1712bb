"""Who is stopped, who never is, and how a verdict follows the evidence."""

import io
import json
import random
from zipfile import ZipFile

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.models import Campaign, Vote, Worker
from annotation.selectors import conduct
from annotation.selectors.workers import skills_of
from annotation.services.backups.restore import restore_backup
from annotation.services.campaigns import change_settings
from annotation.services.texts.selection import set_excluded
from annotation.services.voting.screening import assess, judge_waiting, may_continue
from annotation.services.voting.workers import block_worker, restore_worker
from nlp.aggregation.stopping import turned_away
from tests.released import FIRST
from tests.site.builders import AUTHOR, BOOK, BROTHER, SISTER, counted, exported
from tests.site.services.voting.crowds import (
    always,
    at_random,
    campaign_on,
    standings,
    state_of,
    work,
)

pytestmark = pytest.mark.django_db(transaction=True)

REVIEWS = [
    *(f"この掃除機{n}号を買いました。毎日使っています。" for n in range(10)),
    # Their は marks an object, which would make a wrong check.
    *(
        f"{thing}が壊れたので買い替えました。{thing}は近所の店で受け取りました。"
        for thing in ("扇風機", "椅子", "カメラ")
    ),
]
RECIPES = [f"玉ねぎを{n}個切ります。鍋で炒めます。" for n in range(2, 7)]


@pytest.fixture
def campaign(make_campaign):
    return make_campaign(10, quality_control=True)


def agree(campaign, names, answer=BROTHER, **options):
    return [work(campaign, name, always(answer), **options) for name in names]


def stopped_in(campaign):
    return list(campaign.workers.exclude(state="active").order_by("id"))


@pytest.mark.parametrize("answer", ["author", 0])
def test_workers_who_rightly_give_one_answer_throughout_keep_their_votes(answer):
    campaign = campaign_on(REVIEWS)
    agree(campaign, "abc", answer)
    assert stopped_in(campaign) == []
    assert len(counted(campaign)) >= 20
    assert set(counted(campaign)) == {3}


def test_minority_readings_of_a_recipe_stay_in_the_release():
    campaign = campaign_on(RECIPES, quota=12, threshold=6)
    for names, answer in ("abcdef", "reader"), ("ghij", "unspecified"), ("kl", "author"):
        agree(campaign, names, answer)
    assert stopped_in(campaign) == []
    assert {tuple(question["votes"][-5:-2]) for question in exported(campaign)} == {(2, 6, 4)}


def test_an_adaptive_campaign_does_not_turn_a_minority_reader_away(make_campaign):
    campaign = make_campaign(60, set_size=60, rule="adaptive", quality_control=True)
    minority = work(campaign, "minority", always("reader"), sets=1)
    agree(campaign, "abcd", "unspecified", sets=1)
    campaign.refresh_from_db()
    assert turned_away(minority.id, skills_of(campaign, [minority.id]))
    assert may_continue(campaign, minority)


def test_the_word_for_the_author_is_as_good_as_the_option():
    campaign = campaign_on([f"私は掃除機{n}号を買いました。毎日使っています。" for n in range(10)])
    agree(campaign, "abcde", "author")
    work(
        campaign,
        "f",
        lambda question: [question.text_at(*p[:2]) for p in question.phrases].index("私"),
    )
    assert stopped_in(campaign) == []
    assert set(counted(campaign)) == {6}


def test_a_bad_first_arrival_is_stopped_and_those_who_follow_are_not(make_campaign):
    campaign = make_campaign(130, set_size=65, quality_control=True)
    first = work(campaign, "random", at_random(random.Random(0)))
    agree(campaign, "abc", sets=1)  # they do not come as far as his latest votes
    assert stopped_in(campaign) == [first]
    assert counted(campaign) == [3] * 65 + [0] * 65


def test_three_bad_first_arrivals_cannot_keep_everyone_else_out(campaign):
    change_settings(campaign=campaign, user=None, quota=20)
    first = agree(campaign, "xyz", AUTHOR)
    agree(campaign, "abcdefgh")
    assert stopped_in(campaign) == first


def test_a_fast_clicker_gets_two_sets_and_keeps_the_votes_that_nobody_contradicts(make_campaign):
    campaign = make_campaign(40, quality_control=True)
    clicker = work(campaign, "fast", at_random(random.Random(0)), seconds=0.2)
    assert (clicker.state, clicker.sets.count()) == ("hurried", 2)
    assert standings(clicker) == {"counted"}
    agree(campaign, "abc", sets=2)
    assert (state_of(clicker), standings(clicker)) == ("stopped", {"withdrawn"})


def test_a_verdict_goes_and_comes_with_its_evidence(campaign):
    accusers, accused = agree(campaign, "abc"), work(campaign, "d", always(BOOK))
    assert standings(accused) == {"withdrawn"}
    block_worker(worker=accusers[0], user=None)
    assess(campaign.id)
    assert (state_of(accused), standings(accused)) == ("active", {"counted"})
    restore_worker(worker=accusers[0], user=None)
    assess(campaign.id)
    assert stopped_in(campaign) == [accused]


@pytest.mark.parametrize("change", ["exclude", "no quality control", "overrule"])
def test_a_manager_can_take_the_ground_from_a_verdict(campaign, change):
    agree(campaign, "abc")
    accused = work(campaign, "d", always(BOOK))
    assert accused.state == "stopped"
    if change == "exclude":
        for question in campaign.questions.all()[1:]:
            set_excluded(target=question, excluded=True)
    elif change == "overrule":
        restore_worker(worker=accused, user=None)
    else:
        change_settings(campaign=campaign, user=None, quality_control=False)
    assess(campaign.id)
    assert standings(accused) == {"counted"}


def test_an_address_is_one_voter_as_evidence(campaign):
    agree(campaign, "ab", AUTHOR, address="home")
    agree(campaign, "cd", AUTHOR, address="office")
    reader = work(campaign, "e", always(SISTER))
    assert stopped_in(campaign) == []
    change_settings(campaign=campaign, user=None, shared_network=True)
    assess(campaign.id)
    assert stopped_in(campaign) == [reader]


def test_nobody_is_stopped_for_a_neighbour(campaign):
    spammer = work(campaign, "spammer", always(BOOK), address="carrier")
    (neighbour,) = agree(campaign, ["neighbour"], address="carrier")
    agree(campaign, "abc")
    assert stopped_in(campaign) == [spammer]
    assert standings(neighbour) == {"counted"}


def test_judging_reads_only_the_first_and_the_latest_votes(make_campaign, monkeypatch):
    monkeypatch.setattr(conduct, "WINDOW", 4)
    campaign = make_campaign(20, set_size=20, quality_control=True)
    *_, worker = agree(campaign, "abcd")
    with CaptureQueriesContext(connection) as queries:
        assert conduct.conduct_of(campaign, [worker.id])[worker.id].compared == 4
    assert len(queries) <= 7


def test_the_upgrade_judges_again_those_whom_the_first_release_stopped(settings, tmp_path):
    settings.HOME, backup = tmp_path, io.BytesIO()
    with ZipFile(FIRST / "backup.zip") as old, ZipFile(backup, "w") as changed:
        for name in old.namelist():
            content = old.read(name)
            if name == "tables/annotation_worker":
                content = content.replace(b'"blocked"', json.dumps("stopped").encode())
            changed.writestr(name, content)
    restore_backup(backup)
    worker = Worker.objects.get(state="stopped")
    assert Campaign.objects.get(id=worker.campaign_id).unassessed
    judge_waiting()
    assert state_of(worker) == "active"
    assert not Vote.objects.filter(standing="withdrawn").exists()
