"""Accounts, their passwords and their API tokens."""

import secrets

from axes.utils import reset as forget_attempts
from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.models import Invitation, Role
from annotation.models.people import ApiToken
from annotation.models.tokens import digest, new_token
from annotation.services.teams import INVITATION_LIFE

TOKEN_PREFIX = "darega_"  # so that a leaked one can be recognised


@transaction.atomic
def invite_first_manager() -> str | None:
    """Make the first account's invitation, in place of any earlier one, and return its token.

    Returns None once the site has an administrator.
    """
    if User.objects.filter(is_superuser=True).exists():
        return None
    Invitation.objects.filter(campaign=None).delete()
    token = new_token()
    Invitation.objects.create(token_digest=digest(token), expires=timezone.now() + INVITATION_LIFE)
    return token


@transaction.atomic
def create_account(*, username: str, administrator: bool = False) -> User:
    """Create an account without a password. Nobody can log in to it until one is set."""
    user = User(username=username, is_superuser=administrator)
    user.set_unusable_password()
    user.full_clean()
    user.save()
    if administrator:
        Invitation.objects.filter(campaign=None).delete()
    return user


@transaction.atomic
def set_administrator(*, user: User, administrator: bool) -> None:
    """Let the user manage every campaign, or only those in which they are a manager."""
    if not administrator:
        if not User.objects.filter(is_superuser=True).exclude(id=user.id).exists():
            raise ValidationError(_("The site needs an administrator. Promote another one first."))
        # Or they could come back through a link of their own.
        managed = user.memberships.filter(role=Role.MANAGER).values("campaign")
        Invitation.objects.filter(sender=user).exclude(campaign__in=managed).delete()
    user.is_superuser = administrator
    user.save(update_fields=["is_superuser"])


def reset_password(*, user: User, password: str) -> None:
    """Set a new password, which also ends the user's sessions and lifts a lock."""
    validate_password(password, user)
    user.set_password(password)
    user.save(update_fields=["password"])
    unlock(user=user)


def unlock(*, user: User) -> None:
    forget_attempts(username=user.username)


def create_api_token(*, user: User, name: str, secret: str = "") -> str:
    """Make a token and return its secret, which is random unless it is given.

    Only its digest is stored.
    """
    secret = secret or TOKEN_PREFIX + secrets.token_urlsafe(32)
    token = ApiToken(user=user, name=name, token_digest=digest(secret))
    token.full_clean()
    token.save()
    return secret


def revoke_api_token(*, token: ApiToken) -> None:
    token.delete()


def note_use(*, token: ApiToken) -> None:
    """Record the day of a token's use. One write a day keeps readers out of the votes' way."""
    if token.last_used != (today := timezone.localdate()):
        ApiToken.objects.filter(id=token.id).update(last_used=today)
