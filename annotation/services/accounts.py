"""Invitations, and the accounts that they create."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.models import Invitation
from annotation.models.tokens import digest, new_token

INVITATION_LIFE = timedelta(days=7)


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
def accept_invitation(*, invitation: Invitation, user: User) -> None:
    """Use up the invitation, and save the user with what it grants."""
    deleted, _kinds = Invitation.objects.filter(id=invitation.id).delete()
    if not deleted:
        raise ValidationError(_("This link has been used already."))
    user.is_superuser = True
    user.save()
