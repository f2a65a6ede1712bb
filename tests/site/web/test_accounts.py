import re
from datetime import timedelta

import pytest
import time_machine
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from typer.testing import CliRunner

from annotation.cli.user import app
from annotation.models.people import ApiToken
from tests.site import builders
from tests.site.teams import PASSWORD, browser_of

NEW = "another long phrase 8"


@pytest.fixture
def user(db):
    return User.objects.create_user("user", password=PASSWORD)


def log_in(username="user", password=PASSWORD):
    return Client().post(reverse("login"), {"username": username, "password": password})


def lock():
    for _ in range(5):
        log_in(password="wrong")


def darega_user(*arguments, typed=None):
    result = CliRunner().invoke(app, arguments, input=typed, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout.strip()


def campaigns_for(secret):
    return Client().get(reverse("api-campaigns"), headers={"Authorization": f"Bearer {secret}"})


def test_wrong_passwords_lock_one_name_for_a_while_and_not_its_address(user):
    User.objects.create_user("neighbour", password=PASSWORD)
    lock()
    assert "Too many wrong passwords" in log_in().text
    assert "Too many wrong passwords" in log_in("ｕｓｅｒ ").text
    assert log_in("neighbour").status_code == 302
    with time_machine.travel(timezone.now() + timedelta(minutes=16)):
        assert log_in().status_code == 302


def test_the_command_unlocks_and_resets_a_password_which_ends_sessions(user):
    browser = browser_of(user)
    lock()
    darega_user("unlock", "user")
    assert log_in().status_code == 302
    lock()
    darega_user("reset-password", "user", typed=f"{NEW}\n")
    assert (log_in().status_code, log_in(password=NEW).status_code) == (200, 302)
    assert browser.get(reverse("account")).status_code == 302


def test_changing_a_password_needs_the_old_one_and_keeps_only_this_session(user):
    here, elsewhere = browser_of(user), browser_of(user)
    change = {"old_password": "wrong", "new_password1": NEW, "new_password2": NEW}
    assert here.post(reverse("change-password"), change).status_code == 200
    here.post(reverse("change-password"), change | {"old_password": PASSWORD})
    assert [b.get(reverse("account")).status_code for b in (here, elsewhere)] == [200, 302]
    assert log_in(password=NEW).status_code == 302


def test_a_token_is_shown_once_stored_hashed_and_can_be_revoked(user):
    browser = browser_of(user)
    page = browser.post(reverse("account"), {"name": "ci"}, follow=True)
    secret = re.search(r"darega_[\w-]+", page.text)[0]
    assert campaigns_for(secret).status_code == 200
    assert secret not in browser.get(reverse("account")).text + str(ApiToken.objects.values().get())
    browser.post(reverse("revoke-token", args=[ApiToken.objects.get(last_used__isnull=False).id]))
    assert campaigns_for(secret).status_code == 401


def test_the_command_makes_an_account_and_a_token_for_a_script(db):
    campaign = builders.draft_campaign()
    builders.draft_campaign()
    darega_user("create", "script", "--campaign", campaign.name)
    secret = darega_user("token", "script")
    assert campaigns_for(secret).json()["results"] == [
        {
            "id": campaign.id,
            "name": campaign.name,
            "state": "draft",
            "archived": False,
            "role": "researcher",
        }
    ]
    assert darega_user("list") == f"script\tresearcher of {campaign.name}"
    darega_user("revoke-tokens", "script")
    assert campaigns_for(secret).status_code == 401
