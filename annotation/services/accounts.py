"""Accounts, their passwords and their API tokens."""

import secrets

from axes.utils import reset as forget_attempts
from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.db import transaction
from django.utils import timezone

from annotation.models import Invitation
from annotation.models.people import ApiToken
from annotation.models.tokens import digest, new_token
from annotation.services.teams import INVITATION_LIFE

TOKEN_PREFIX = "darega_"  # so that a leaked one can be recognised


@transaction.atomic
def invite_first_manager() -> str | None:
    """A token that replaces any earlier one, or None when the site has its first manager."""
    if User.objects.filter(is_superuser=True).exists():
        return None
    Invitation.objects.filter(campaign=None).delete()
    token = new_token()
    Invitation.objects.create(token_digest=digest(token), expires=timezone.now() + INVITATION_LIFE)
    return token


@transaction.atomic
def create_account(*, username: str, administrator: bool = False) -> User:
    """It has no password, so nobody can log in to it until one is set."""
    user = User(username=username, is_superuser=administrator)
    user.set_unusable_password()
    user.full_clean()
    user.save()
    if administrator:
        Invitation.objects.filter(campaign=None).delete()
    return user


def reset_password(*, user: User, password: str) -> None:
    """This also ends the user's sessions and lifts a lock."""
    validate_password(password, user)
    user.set_password(password)
    user.save(update_fields=["password"])
    unlock(user=user)


def unlock(*, user: User) -> None:
    forget_attempts(username=user.username)


def create_api_token(*, user: User, name: str) -> str:
    """The secret, which is not stored."""
    secret = TOKEN_PREFIX + secrets.token_urlsafe(32)
    token = ApiToken(user=user, name=name, token_digest=digest(secret))
    token.full_clean()
    token.save()
    return secret


def revoke_api_token(*, token: ApiToken) -> None:
    token.delete()


def note_use(*, token: ApiToken) -> None:
    """Once a day, so that reading through the API does not queue with the votes for a write."""
    if token.last_used != (today := timezone.localdate()):
        ApiToken.objects.filter(id=token.id).update(last_used=today)
