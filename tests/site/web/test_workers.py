import re
from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from annotation.models import Vote, VoteSet, Worker
from annotation.services.campaigns import change_settings, set_state
from annotation.services.voting.workers import block_worker
from tests.site import builders
from tests.site.builders import NONE, OTHER, SISTER, UNSPECIFIED
from tests.site.marketplace import new_links


def begin(campaign, **headers):
    """A new browser that has pressed Start, with the page it got."""
    browser, link = Client(enforce_csrf_checks=True, headers=headers), f"/w/{campaign.link}/"
    browser.get(link)
    return browser, browser.post(link, follow=True)


def code_on(page):
    return re.search(r'id="completion-code">(\w+)<', page.text)[1]


def test_the_first_page_is_japanese_shows_the_notice_as_text_and_reserves_nothing(
    make_campaign, client
):
    campaign = make_campaign(notice="<script>研究室</script>")
    page = client.get(reverse("welcome", args=[campaign.link]), headers={"Accept-Language": "en"})
    assert '<html lang="ja">' in page.text
    assert "&lt;script&gt;研究室" in page.text
    assert page.text.count("<form") == 1
    assert not VoteSet.objects.exists()
    assert not Worker.objects.exists()


def test_a_question_reads_as_in_the_paper_and_in_english_on_request(make_campaign):
    browser, page = begin(make_campaign(1))
    text = re.sub(r"<[^>]+>", "", page.text)
    assert "兄と妹が本0を買った。（＿＿）が読んだ。" in text
    assert "「読んだ」の「誰が・何が」にあたるものは？" in text
    labels = re.findall(r'type="checkbox"[^>]*><span[^>]*>([^<]+)', page.text)
    assert labels == [
        *("兄", "妹", "本0", "わたし（著者）", "あなた（読者）"),
        *("不特定の人や物", "該当なし", "その他"),
    ]
    browser.get(page.request["PATH_INFO"], {"lang": "en"})
    assert "I (the author)" in browser.get(page.request["PATH_INFO"]).text


def test_a_plain_form_stores_everything_and_gives_the_same_code_twice(make_campaign):
    browser, page = begin(make_campaign(2))
    form = {"q1": [SISTER, UNSPECIFIED], "q1-type": "物", "q1-ms": "1500", "q2-other": " 父\0 "}
    codes = {code_on(browser.post(page.request["PATH_INFO"], form, follow=True)) for _ in "12"}
    assert codes == {VoteSet.objects.get().code}
    votes = Vote.objects.order_by("id")
    assert list(votes.values_list("ticks", "unspecified_type", "other_text", "milliseconds")) == [
        ([SISTER, UNSPECIFIED], "物", "", 1500),
        ([OTHER], "", "父", None),
    ]


@pytest.mark.parametrize("bad", [["99"], ["-1"], ["x"], ["0", "8"], []])
def test_an_option_that_is_not_there_is_refused_and_the_other_answers_stay(make_campaign, bad):
    browser, page = begin(make_campaign(2))
    refused = browser.post(page.request["PATH_INFO"], {"q1": bad, "q2": SISTER, "q2-other": '"父'})
    assert refused.status_code == 400
    assert re.search(r'name="q2" value="1"[^>]* checked', refused.text)
    assert 'value="&quot;父"' in refused.text
    assert not Vote.objects.exists()


def test_workers_behind_one_address_are_different_workers(make_campaign):
    campaign = make_campaign(1, quota=30)
    for _ in range(30):
        browser, page = begin(campaign, x_forwarded_for="127.0.0.9")
        browser.post(page.request["PATH_INFO"], {"q1": 0})
    assert builders.counted(campaign) == [30]
    _, too_late = begin(campaign)
    assert too_late.status_code == 200
    assert "<form" not in too_late.text


def test_without_cookies_nobody_could_be_told_apart_so_no_set_starts(make_campaign, client):
    page = client.post(f"/w/{make_campaign().link}/?lang=en")
    assert "needs cookies" in page.text
    assert not VoteSet.objects.exists()


def test_the_page_is_the_same_whatever_others_voted_and_holds_no_expert_tag(make_campaign):
    campaign = make_campaign(1)
    _, before = begin(campaign)
    builders.vote(campaign, OTHER, other_text="秘密", times=3)
    _, after = begin(campaign)
    assert after.text == before.text
    assert "rel type" not in after.text


def test_markup_in_a_document_stays_text(make_campaign):
    campaign = make_campaign(1)
    builders.imported(campaign, builders.knp_document(1, noun="<img/src=x>"))
    _, page = begin(campaign)
    assert "&lt;img/src=x&gt;" in page.text
    assert "<img" not in page.text
    assert "default-src 'self'" in page["Content-Security-Policy"]


def test_markup_that_a_worker_types_stays_text(make_campaign):
    browser, page = begin(make_campaign(2))
    refused = browser.post(page.request["PATH_INFO"], {"q1-other": '"><img>', "q1-ms": '"><img>'})
    assert 'value="&quot;&gt;&lt;img&gt;"' in refused.text
    assert "<img" not in refused.text


def test_a_kept_first_page_follows_the_settings(make_campaign, client):
    campaign = make_campaign(notice="古い")
    assert "古い" in client.get(f"/w/{campaign.link}/").text
    change_settings(campaign=campaign, user=None, notice="<slot>")
    assert "&lt;slot&gt;" in client.get(f"/w/{campaign.link}/").text


@pytest.mark.parametrize(
    ("answer", "says"),
    [
        ({"q2": OTHER, "q2-other": " "}, "write your answer"),
        ({"q2": UNSPECIFIED}, "a person, a thing or a situation"),
        ({"q2": [SISTER, NONE]}, "cannot go with"),
        ({"q2": NONE, "q2-other": "父"}, "cannot go with"),
    ],
)
def test_an_incomplete_or_contradictory_answer_is_asked_again_by_number(
    make_campaign, answer, says
):
    browser, page = begin(make_campaign(2))
    refused = browser.post(page.request["PATH_INFO"] + "?lang=en", {"q1": SISTER, **answer})
    assert refused.status_code == 400
    assert re.search(f'href="#q2">Question 2</a>[^<]*{says}', refused.text)
    assert "Question 1" not in refused.text
    assert not Vote.objects.exists()


def interrupt(campaign, how, time_machine):
    if how == "time limit":
        time_machine.move_to(timezone.now() + timedelta(minutes=31))
        builders.vote(campaign)  # someone else takes the set's places
    elif how == "block":
        block_worker(worker=campaign.workers.get(), user=None)
    else:
        set_state(campaign=campaign, user=None, state=how)


@pytest.mark.parametrize("how", ["time limit", "paused", "closed", "block"])
@pytest.mark.parametrize("paid", [False, True])
def test_any_link_leads_back_to_an_unfinished_set_and_then_to_its_code(
    make_campaign, time_machine, how, paid
):
    campaign = make_campaign(2, quota=1, set_size=1)
    link = f"/w/task/{new_links(campaign, 1)[0].token}/" if paid else f"/w/{campaign.link}/"
    browser = Client()
    browser.get(link)
    address = browser.post(link).url
    interrupt(campaign, how, time_machine)

    page = browser.get(link)
    assert page.url == address if paid else f'href="{address}"' in page.text
    assert browser.post(link).url == address
    browser.post(address, {"q1": SISTER})  # its reply is lost
    code = VoteSet.objects.get(token=address.split("/")[-2]).code
    assert code in browser.get(link, follow=True).text
    assert code not in Client().get(link, follow=True).text


def test_the_shared_link_lists_the_latest_codes_and_all_on_request(make_campaign):
    campaign = make_campaign(11, set_size=1)
    codes = [builders.submit(builders.start(campaign, "ann")) for _ in range(11)]
    browser, link = Client(), f"/w/{campaign.link}/"
    browser.cookies["darega_worker"] = "ann"
    for page in (browser.get(link), browser.post(link)):
        assert [code in page.text for code in codes] == [False] + [True] * 10
        assert "?codes=all" in page.text
    assert codes[0] in browser.get(link, {"codes": "all"}).text


def test_a_worker_is_told_of_practice_beforehand_and_plainly_when_stopped(make_campaign, client):
    campaign = make_campaign(quality_control=True)
    link = f"/w/{campaign.link}/?lang=en"
    assert "practice comes first" in client.get(link).text
    builders.submit(builders.start_practised(campaign, client.cookies["darega_worker"].value))
    assert "practice comes first" not in client.get(link).text
    block_worker(worker=campaign.workers.get(), user=None)
    for page in (client.get(link), client.post(link)):
        assert "<h1>You cannot continue this task" in page.text
        assert "<form" not in page.text
        assert VoteSet.objects.get().code in page.text


def test_a_set_is_timed_from_its_first_showing(make_campaign, client, time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    address = reverse("set", args=[builders.start(make_campaign(1)).token])
    for _ in range(3):
        time_machine.shift(20)
        client.get(address)
    client.post(address, {"q1": SISTER})
    assert VoteSet.objects.get().seconds == 40
