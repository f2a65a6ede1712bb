import re
from datetime import timedelta

import pytest
import time_machine
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from annotation.services.accounts import set_administrator
from annotation.services.campaigns import change_settings
from annotation.services.teams import add_member, invite
from annotation.services.voting.workers import block_worker
from tests.site import builders
from tests.site.teams import PASSWORD, bearer, browser_of, member, released

ACCOUNT = {"username": "new", "password1": PASSWORD, "password2": PASSWORD}


def link_for(campaign, manager, role):
    return reverse("invitation", args=[invite(campaign=campaign, user=manager, role=role)])


@pytest.mark.parametrize(
    ("role", "pages"), [("reviewer", ["reviews"]), ("researcher", ["releases", "models"])]
)
def test_an_invited_colleague_lands_on_their_page_and_is_offered_no_other(
    manager, manager_client, role, pages
):
    campaign = builders.draft_campaign(manager)
    page = manager_client.post(reverse("people", args=[campaign.id]), {"role": role}, follow=True)
    link, colleague = re.search(r"/join/[\w-]+/", page.text)[0], Client()
    landing = colleague.post(link, ACCOUNT, follow=True)

    pages = [reverse(page, args=[campaign.id]) for page in pages]
    assert landing.redirect_chain == [(pages[0], 302)]
    for shown, offered in ((landing, pages), (colleague.get(reverse("campaigns")), pages[:1])):
        links = re.findall(r'(?:href|action)="(/campaigns/[^"?]*)', shown.text)
        assert set(links) == set(offered)
    assert not User.objects.get(username="new").is_superuser
    assert Client().post(link, ACCOUNT | {"username": "second"}).status_code == 404


def test_someone_with_an_account_joins_with_it_and_a_member_does_not_use_the_link_up(
    manager, manager_client
):
    campaign = builders.draft_campaign(manager)
    known = member(builders.draft_campaign(), "reviewer", "known")
    link, colleague = link_for(campaign, manager, "researcher"), Client()
    assert "in this campaign already" in manager_client.post(link).text

    login = {"username": "known", "password": PASSWORD, "next": link}
    assert "Join as known" in colleague.post(reverse("login"), login, follow=True).text
    assert not campaign.memberships.filter(user=known).exists()
    colleague.post(link)
    roles = dict(campaign.memberships.values_list("user__username", "role"))
    assert roles == {"manager": "manager", "known": "researcher"}


def test_a_link_dies_when_cancelled_after_a_week_or_with_its_senders_role(manager, manager_client):
    campaign = builders.draft_campaign(manager)
    cancelled = link_for(campaign, manager, "reviewer")
    manager_client.post(reverse("uninvite", args=[campaign.id, campaign.invitations.get().id]))
    leaver = member(campaign, "manager")
    theirs, kept = (link_for(campaign, sender, "manager") for sender in (leaver, manager))
    change = reverse("change-member", args=[campaign.id, leaver.memberships.get().id])
    manager_client.post(change, {"remove": ""})

    assert [Client().get(link).status_code for link in (cancelled, theirs, kept)] == [404, 404, 200]
    assert browser_of(leaver).get(reverse("overview", args=[campaign.id])).status_code == 404
    with time_machine.travel(timezone.now() + timedelta(days=7, minutes=1)):
        assert Client().get(kept).status_code == 404


@pytest.mark.parametrize("step_down", [{"remove": ""}, {"role": "reviewer"}])
def test_a_campaign_keeps_a_manager(manager, manager_client, step_down):
    campaign = builders.draft_campaign(manager)
    change = reverse("change-member", args=[campaign.id, manager.memberships.get().id])
    assert "needs a manager" in manager_client.post(change, step_down, follow=True).text
    successor = member(campaign, "manager")
    assert manager_client.post(change, step_down, follow=True).status_code == 200
    assert campaign.memberships.get(role="manager").user == successor


def test_the_log_says_who_changed_the_threshold_blocked_and_published(
    make_campaign, manager_client
):
    campaign = make_campaign(1, quota=2, threshold=1)
    builders.vote(campaign, times=2)
    colleague, worker = member(campaign, "manager", "colleague"), campaign.workers.first()
    change_settings(campaign=campaign, user=colleague, threshold=2, notice="<script>")
    browser_of(colleague).post(reverse("publish", args=[campaign.id]))
    block_worker(worker=worker, user=colleague)

    page = manager_client.get(reverse("log", args=[campaign.id])).text
    blocked, published, changed = page.split("<li>")[1:4]
    assert all("colleague" in row for row in (blocked, published, changed))
    assert f"Worker: w{worker.id}" in blocked
    assert "Release: 1" in published
    assert "Threshold: 1 → 2" in changed
    assert "&lt;script&gt;" in changed


def test_a_release_is_public_only_with_a_licence_and_a_citation_and_stays_the_same(
    make_campaign, manager_client
):
    campaign = make_campaign(1, quota=1)
    builders.vote(campaign)
    release = released(campaign)
    archive, visitor = release.path.read_bytes(), Client()
    share, page, download = (
        reverse(name, args=[campaign.id, 1])
        for name in ("share", "public-release", "public-download")
    )
    manager_client.post(share, {"licence": "CC BY 4.0", "citation": " "})
    assert [visitor.get(url).status_code for url in (page, download)] == [404, 404]

    manager_client.post(share, {"licence": "CC BY 4.0", "citation": "<Our corpus>"})
    assert "CC BY 4.0" in visitor.get(page).text
    assert "&lt;Our corpus&gt;" in visitor.get(page).text
    assert visitor.get(download).getvalue() == archive

    manager_client.post(share, {"private": ""})
    assert [visitor.get(url).status_code for url in (page, download)] == [404, 404]


def test_an_administrator_is_removed_only_by_ending_their_rights(manager, manager_client):
    administrator = User.objects.create_superuser("root")
    campaign = builders.draft_campaign(administrator)
    add_member(campaign=campaign, member=manager, role="manager", user=None)
    remove = reverse("change-member", args=[campaign.id, administrator.memberships.get().id])
    assert "is an administrator" in manager_client.post(remove, {"remove": ""}, follow=True).text
    with pytest.raises(ValidationError, match="needs an administrator"):
        set_administrator(user=administrator, administrator=False)

    set_administrator(user=manager, administrator=True)
    set_administrator(user=administrator, administrator=False)
    manager_client.post(remove, {"remove": ""})
    assert browser_of(administrator).get(reverse("overview", args=[campaign.id])).status_code == 404


def test_a_program_invites_a_colleague_changes_their_role_and_removes_them(manager):
    campaign, api = builders.draft_campaign(manager), Client(headers=bearer(manager))
    url = f"/api/campaigns/{campaign.id}"
    link = api.post(f"{url}/invitations/", {"role": "reviewer"}, "application/json").json()["link"]
    Client().post(link, ACCOUNT)
    assert api.get(f"{url}/invitations/").json()["results"] == []
    own, new = (f"{url}/members/{m['id']}/" for m in api.get(f"{url}/members/").json()["results"])
    assert api.put(new, {"role": "researcher"}, "application/json").json()["role"] == "researcher"
    assert [api.delete(address).status_code for address in (own, new)] == [409, 204]
    assert campaign.memberships.get().user == manager


def test_a_researcher_follows_the_job_that_makes_their_suggestions(make_campaign):
    campaign = make_campaign(1)
    researcher = browser_of(member(campaign, "researcher"))
    researcher.post(reverse("suggestions", args=[campaign.id]), {"model": "builtin"})
    progress = reverse("job", args=[campaign.id, campaign.suggestion_sets.get().job_id])
    assert researcher.get(progress).json()["finished"] is False
