import csv
import io
import json
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from annotation.models import Campaign, Claim, Event, Vote, VoteSet, Worker
from annotation.selectors.launch import launch_checks
from annotation.services import campaigns
from annotation.services.jobs.runner import see_through
from annotation.services.releases import publishing
from annotation.services.voting.workers import block_worker
from tests.site import builders
from tests.site.marketplace import (
    CODE,
    LINK,
    YAHOO_HEADER,
    answer,
    code_on,
    new_links,
    start,
    tasks_in,
    tsv,
)
from tests.site.teams import bearer

FULL_WIDTH = {point: point + 0xFEE0 for point in range(0x21, 0x7F)}


@pytest.fixture(autouse=True)
def public_address(settings):
    settings.PUBLIC_URL = "https://darega.example.org"


def send(client, campaign, form, **fields):
    for name, value in fields.items():
        if isinstance(value, bytes):
            fields[name] = SimpleUploadedFile(f"{name}.txt", value)
    page = reverse("marketplace", args=[campaign.id]) + "?lang=en"
    return client.post(page, {"form": form, **fields}, follow=True)


def download(client, name, *args):
    return b"".join(client.get(reverse(name, args=args)).streaming_content)


def order_tasks(client, campaign, **fields):
    assert send(client, campaign, "yahoo", template=tsv(YAHOO_HEADER), **fields).status_code == 200
    return tasks_in(download(client, "order-file", campaign.id, campaign.orders.latest("id").id, 1))


def payout(client, campaign, results):
    page = send(client, campaign, "results", results=results)
    if page.context["joins"]:
        assert "Join these workers" in page.text
        address = reverse("join-by-results", args=[campaign.id, page.context["file"].id])
        page = client.post(address, follow=True)
    content = download(client, "payout-csv", campaign.id, page.context["file"].id)
    return page, list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def all_that_leaves(campaign, manager):
    """A release's files, and the campaign's log."""
    release = publishing.publish(campaign=campaign, user=manager)
    see_through(release.job)
    with zipfile.ZipFile(release.path) as files:
        contents = [files.read(name).decode(errors="replace") for name in files.namelist()]
    return "".join(contents) + str(list(campaign.events.values()))


def test_the_yahoo_round_trip(make_campaign, manager, manager_client):
    campaign = make_campaign(2, quota=5, threshold=2, price_per_set=7)
    *tasks, check = order_tasks(manager_client, campaign, pass_phrase="さくら")
    assert len({task[LINK] for task in tasks}) == len(tasks) == 5
    assert check[1:3] == ["1", "さくら"]
    again = send(manager_client, campaign, "yahoo", template=tsv(YAHOO_HEADER))
    assert "5 are still out" in again.text

    start(tasks[0][LINK])  # walks away, and Yahoo passes the task on
    pages = [answer(*start(task[LINK])) for task in tasks]
    assert all("さくら" in page.text and "<form" not in page.text for page in pages)
    ann, phone, laptop, spammer, unpasted = map(code_on, pages)
    assert builders.counted(campaign) == [5, 5]
    block_worker(worker=VoteSet.objects.get(code=spammer).worker, user=manager)

    def row(task, typed, yahoo_id):
        return [*task[:CODE], typed, yahoo_id]

    results = [
        ["結果一覧"],
        [],
        [*YAHOO_HEADER, "回答者ID"],
        row(tasks[4], ann, "=id-of-copier"),
        row(tasks[0], f"完了コードは{ann}です。", "id-of-ann"),
        row(tasks[1], phone.translate(FULL_WIDTH), "id-of-bo"),
        [],
        row(tasks[2], f'"{laptop.lower()} ##よろしく', "id-of-bo"),
        row(tasks[3], spammer, "id-of-spammer"),
        row(tasks[4], "わかりません", "id-of-lost"),
        row(check, "さくら", "id-of-ann"),
    ]
    page, report = payout(manager_client, campaign, tsv(*results))
    assert [(r["line"], r["status"], r["amount_due"]) for r in report] == [
        ("4", "claimed_twice", "0"),
        ("5", "valid", "7"),
        ("6", "valid", "7"),
        ("8", "valid", "7"),
        ("9", "stopped", "7"),
        ("10", "unknown", "0"),
        ("11", "check", "0"),
    ]
    assert 'id="due">¥28<' in page.text
    assert unpasted not in page.text
    assert report[0]["marketplace_id"] == "'=id-of-copier"
    assert report[2]["worker"] == report[3]["worker"] != report[1]["worker"]
    assert builders.counted(campaign) == [3, 3]

    def state():
        return [
            list(table.objects.order_by("id").values()) for table in (Claim, Event, Vote, Worker)
        ]

    before = state()
    page, same = payout(manager_client, campaign, tsv(*results, encoding="utf-16"))
    assert (same, state()) == (report, before)
    assert "uploaded before" in page.text

    top_up = order_tasks(manager_client, campaign)
    assert len(top_up) == 2
    assert not {task[0] for task in top_up} & {task[0] for task in tasks}
    assert all(code_on(answer(*start(task[LINK]))) for task in top_up)
    assert builders.counted(campaign) == [5, 5]
    assert "id-of" not in all_that_leaves(campaign, manager)


def test_the_prolific_round_trip(make_campaign, manager, manager_client):
    campaign = make_campaign(2, quota=2, threshold=2)
    home = "https://prolific.example.org/complete?cc=C1A2&x=1"
    page = send(manager_client, campaign, "study", id_parameter="PID", completion_url=home)
    link = page.context["study_link"]
    assert link.endswith("/?PID={{%PROLIFIC_PID%}}")
    assert start(link)[1].status_code == 400

    def as_participant(participant):
        return start(link.replace("{{%PROLIFIC_PID%}}", participant))

    _, on_phone = as_participant("id-of-ann")
    browser, on_laptop = as_participant("id-of-ann")
    assert on_laptop.request["PATH_INFO"] == on_phone.request["PATH_INFO"]
    done = answer(browser, on_laptop)
    assert code_on(as_participant("id-of-ann")[1]) == code_on(done)
    answer(*as_participant("id-of-bo"))
    _, too_late = as_participant("id-of-late")
    assert f'content="0; url={home.replace("&", "&amp;")}"' in done.text
    assert "prolific.example.org" not in too_late.text
    assert "<form" not in done.text + too_late.text
    assert builders.counted(campaign) == [2, 2]

    lines = ["Submission id,Participant id,Status,Completion code"]
    lines += [f"s{who},id-of-{who},AWAITING REVIEW,C1A2" for who in ("ann", "bo", "late", "absent")]
    _, report = payout(manager_client, campaign, "\n".join(lines).encode())
    assert [(r["status"], r["answers"], r["amount_due"]) for r in report] == [
        *[("valid", "2", "10")] * 2,
        *[("unknown", "", "0")] * 2,
    ]
    assert "id-of" not in all_that_leaves(campaign, manager)


@pytest.mark.parametrize(
    "address",
    ["javascript:alert(1)", "data:text/html,x", "ftp://a.example.org/", "//a.example.org"],
)
def test_a_completion_url_is_a_web_address(make_campaign, manager_client, address):
    page = send(manager_client, make_campaign(), "study", id_parameter="p", completion_url=address)
    assert "starts with https://" in page.text
    assert page.context["study_link"] is None


def test_a_preview_uses_nothing_and_a_reload_resumes_and_a_used_link_keeps_its_code(make_campaign):
    campaign = make_campaign(3, set_size=1)
    path = reverse("paid-link", args=[new_links(campaign, 1)[0].token])
    for method in (Client().head, Client().get, Client().post):
        assert method(path).status_code == 200
    assert not Worker.objects.exists()
    browser, page = start(path)
    assert browser.get(path).url == page.request["PATH_INFO"]
    code = code_on(answer(browser, page))
    assert code_on(start(path, browser)[1]) == code
    _, stranger = start(path)
    assert "使用済み" in stranger.text
    assert code not in stranger.text
    assert VoteSet.objects.count() == 1


def test_practice_leads_back_to_the_paid_link_and_never_to_the_campaigns(make_campaign):
    campaign = make_campaign(quality_control=True)
    path = reverse("paid-link", args=[new_links(campaign, 1)[0].token])
    browser, practice = start(path)
    marked = answer(browser, practice)
    assert f'action="{path}"' in marked.text
    _, questions = start(path, browser)
    done = answer(browser, questions)
    assert VoteSet.objects.get(paid_link__isnull=False).code == code_on(done)
    assert all(campaign.link not in page.text for page in (practice, marked, questions, done))


def test_a_pause_or_the_close_keeps_the_link_and_gives_no_code(make_campaign):
    campaign = make_campaign()
    path = reverse("paid-link", args=[new_links(campaign, 1)[0].token])
    campaigns.set_state(campaign=campaign, user=None, state=Campaign.State.PAUSED)
    assert "キャンセル" in start(path)[1].text
    assert not VoteSet.objects.exists()
    campaigns.set_state(campaign=campaign, user=None, state=Campaign.State.CLOSED)
    assert "キャンセル" in start(path)[1].text
    assert not VoteSet.objects.exists()


def test_a_form_sent_twice_orders_once(make_campaign, manager_client):
    campaign = make_campaign()
    pages = [send(manager_client, campaign, "links", rows=2, orders_seen=0) for _ in "12"]
    assert [page.status_code for page in pages] == [200, 400]
    assert "{$url}" in pages[0].text
    content = download(manager_client, "order-file", campaign.id, campaign.orders.get().id, 1)
    assert content.decode().split() == [
        "url",
        *(
            f"https://darega.example.org/w/task/{x.token}/"
            for x in campaign.paid_links.order_by("id")
        ),
    ]


def test_an_order_past_the_budget_is_confirmed_on_the_page_and_in_the_api(
    make_campaign, manager, manager_client, client
):
    campaign = make_campaign(budget=10)
    assert "confirm this order" in send(manager_client, campaign, "links", rows=2).text
    assert send(manager_client, campaign, "links", rows=2, over_budget="on").status_code == 200

    token = bearer(manager)

    def call(method, path="", **body):
        address = reverse("api-orders", args=[campaign.id]) + path
        return client.generic(method, address, json.dumps(body), "application/json", headers=token)

    assert call("post", rows=1).status_code == 409
    order = call("post", rows=1, over_budget=True).json()
    assert (order["size"], order["used"], len(order["files"])) == (1, 0, 1)
    assert call("patch", f"{order['id']}/", ended=True).json()["ended"]
    assert call("get", f"{order['id']}/files/1/").getvalue().count(b"/w/task/") == 1
    assert [order["size"] for order in call("get").json()["results"]] == [2, 1]


def test_yahoos_template_goes_through_the_api(make_campaign, manager, client):
    address = reverse("api-orders", args=[make_campaign().id])
    statuses = [
        client.post(
            address, {"template": SimpleUploadedFile("t.tsv", content)}, headers=bearer(manager)
        ).status_code
        for content in (b"a\tb", tsv(YAHOO_HEADER))
    ]
    assert statuses == [409, 201]


def test_a_bad_file_is_explained_on_its_form(make_campaign, manager_client):
    campaign = make_campaign()
    assert "設問ID" in send(manager_client, campaign, "yahoo", template=b"a\tb").text
    assert "no results" in send(manager_client, campaign, "results", results=b"code\n").text
    refused = send(manager_client, campaign, "yahoo", template=tsv(YAHOO_HEADER), pass_phrase="<b>")
    assert "letters and digits" in refused.text
    assert not campaign.orders.exists()


def test_links_that_nobody_could_open_are_made_only_on_purpose(
    make_campaign, manager_client, settings
):
    campaign = make_campaign()
    for address, expected in {
        "http://localhost:8000": [False, False],
        "https://192.168.1.5": [False, True],
        "https://[::1]": [False, True],
        "https://lab.local": [False, True],
        "https://darega.example.org": [True, True],
        "http://darega.example.org": [True, False],
    }.items():
        settings.PUBLIC_URL = address
        assert [check.passed for check in launch_checks(campaign)[:2]] == expected, address
    assert send(manager_client, campaign, "links").status_code == 400
    assert not campaign.orders.exists()
    assert send(manager_client, campaign, "links", anyway="on").status_code == 200
