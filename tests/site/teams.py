"""Members, tokens and releases for tests, made through the real services."""

from django.contrib.auth.models import User
from django.test import Client

from annotation.services.accounts import create_api_token
from annotation.services.jobs.runner import see_through
from annotation.services.releases.publishing import publish
from annotation.services.teams import add_member

PASSWORD = "a long phrase 7"


def member(campaign, role, name=None):
    user = User.objects.create_user(name or f"{role}-{campaign.id}", password=PASSWORD)
    add_member(campaign=campaign, member=user, role=role, user=None)
    return user


def browser_of(user):
    client = Client()
    client.force_login(user)
    return client


def bearer(user):
    return {"Authorization": f"Bearer {create_api_token(user=user, name='test')}"}


def released(campaign):
    release = publish(campaign=campaign, user=None)
    see_through(release.job)
    release.refresh_from_db()
    return release
