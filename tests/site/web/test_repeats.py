"""Double clicks, reloads, and buttons that are pressed after the login has expired."""

import re
import threading
from datetime import timedelta

import pytest
import time_machine
from django.contrib.auth.models import User
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from annotation.models import ApiToken, Campaign, Invitation, Submission
from annotation.services import submissions
from annotation.services.campaigns import set_state
from annotation.services.teams import invite
from tests.site import builders
from tests.site.forms import form_of, strict_browser_of
from tests.site.teams import PASSWORD

ACCOUNT = {"username": "new", "password1": PASSWORD, "password2": PASSWORD}


def secret_on(page):
    found = re.search(r'id="secret">(.*?)<', page.text)
    return found and found[1]


@pytest.mark.parametrize(
    ("page", "field", "table"), [("account", "name", ApiToken), ("people", "note", Invitation)]
)
def test_a_double_click_and_a_reload_make_one_secret_and_show_it(manager, page, field, table):
    campaign, browser = builders.draft_campaign(manager), strict_browser_of(manager)
    address = reverse(page, args=[campaign.id] if page == "people" else [])
    form = form_of(browser.get(address), field, **{field: "for Aoi"})
    first, second = browser.post(*form), browser.post(*form)

    secret = secret_on(browser.get(second.url))
    assert (first.url, table.objects.count()) == (second.url, 1)
    assert secret == secret_on(browser.get(second.url))
    assert secret.split("/")[-2:][0] not in str([*Submission.objects.values(), second.url])
    assert not secret_on(strict_browser_of(manager).get(second.url))
    with time_machine.travel(timezone.now() + timedelta(minutes=11)):
        assert not secret_on(browser.get(second.url))
    browser.post(*form_of(browser.get(address), field, **{field: "for Aoi"}))
    assert table.objects.count() == 2


def test_the_second_click_on_delete_confirms_it_although_the_first_reply_was_lost(manager):
    campaign, browser = builders.draft_campaign(manager), strict_browser_of(manager)
    form = form_of(browser.get(reverse("delete-campaign", args=[campaign.id])), "Delete for good")
    browser.post(*form)
    del browser.cookies["messages"]
    for _ in range(2):
        assert browser.post(*form, follow=True).text.count("is deleted") == 1


def test_going_back_to_a_button_works_if_something_was_done_in_between(manager, make_campaign):
    overview, browser = reverse("overview", args=[make_campaign(1).id]), strict_browser_of(manager)
    pause = form_of(browser.get(overview), "Pause", state="paused")
    browser.post(*pause)
    browser.post(*form_of(browser.get(overview), "Open again", state="open"))
    browser.post(*pause)
    assert Campaign.objects.get().state == "paused"


def test_going_back_to_a_button_works_after_a_change_from_elsewhere(manager, make_campaign):
    campaign, browser = make_campaign(1), strict_browser_of(manager)
    pause = form_of(browser.get(reverse("overview", args=[campaign.id])), "Pause", state="paused")
    browser.post(*pause)
    set_state(campaign=campaign, user=None, state="open")
    with time_machine.travel(timezone.now() + timedelta(seconds=11)):
        browser.post(*pause)
    assert Campaign.objects.get().state == "paused"


def test_a_refused_form_can_be_sent_again(manager):
    campaign, browser = builders.draft_campaign(manager), strict_browser_of(manager)
    _, fields = form_of(browser.get(reverse("account")), "name", state="open")
    change = reverse("change-state", args=[campaign.id])
    assert "no questions yet" in browser.post(change, fields, follow=True).text
    builders.imported(campaign, builders.knp_corpus(1))
    browser.post(change, fields)
    assert Campaign.objects.get().state == "open"


def test_a_repeat_waits_for_the_first_to_end(manager):
    first, outcomes = submissions.begin(user=manager, digest="same"), []

    def repeat():
        outcomes.append(submissions.begin(user=manager, digest="same").location)
        connection.close()

    second = threading.Thread(target=repeat)
    second.start()
    second.join(0.25)
    assert outcomes == []
    submissions.finish(submission=first, location="/done/", messages=[])
    second.join()
    assert outcomes == ["/done/"]


@pytest.mark.parametrize("first_reply_arrives", [False, True])
def test_a_double_click_on_an_invitation_lets_its_user_in_and_nobody_else(
    manager, first_reply_arrives
):
    campaign, browser = builders.draft_campaign(manager), strict_browser_of(None)
    link = reverse("invitation", args=[invite(campaign=campaign, user=manager, role="reviewer")])
    form = form_of(browser.get(link), "username", **ACCOUNT)
    cookie = browser.cookies["csrftoken"].value
    browser.post(*form)
    if not first_reply_arrives:
        browser.cookies.clear()
        browser.cookies["csrftoken"] = cookie

    assert campaign.name in browser.post(*form, follow=True).text
    assert browser.get(link).url == reverse("reviews", args=[campaign.id])
    assert Client().post(link, ACCOUNT | {"password1": "a guess"}).status_code == 404
    assert User.objects.count() == 2


def test_after_an_expired_login_a_button_leads_back_to_its_page(manager, make_campaign):
    manager.set_password(PASSWORD)
    manager.save()
    overview, browser = reverse("overview", args=[make_campaign(1).id]), strict_browser_of(manager)
    pause = form_of(browser.get(overview), "Pause", state="paused")
    del browser.cookies["sessionid"]
    login = browser.post(*pause, headers={"Referer": f"http://testserver{overview}"}, follow=True)
    assert "nothing was changed" in login.text

    page = browser.post(
        *form_of(login, "username", username="manager", password=PASSWORD), follow=True
    )
    assert (page.status_code, page.request["PATH_INFO"]) == (200, overview)
    assert Campaign.objects.get().state == "open"
    elsewhere = Client().post(pause[0], headers={"Referer": "https://example.org/"})
    assert elsewhere.url == f"{reverse('login')}?next=/"
