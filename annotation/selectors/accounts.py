"""Who may see which campaign, and finding invitations and API tokens by their secrets."""

from collections.abc import Collection

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import F, QuerySet, Value
from django.http import Http404
from django.utils import timezone

from annotation.models import Campaign, Invitation, Role
from annotation.models.people import ApiToken
from annotation.models.tokens import digest

ADD_CAMPAIGN = "add_campaign"  # Django's own permission, held only between two campaigns


def campaigns_of(user: User) -> QuerySet[Campaign]:
    """The user's campaigns, newest first, each with their `role`. Administrators manage all."""
    campaigns = Campaign.objects.filter(deleted=False).order_by("-id")
    if user.is_superuser:
        return campaigns.annotate(role=Value(Role.MANAGER))
    return campaigns.filter(memberships__user=user).annotate(role=F("memberships__role"))


def admit(user: User, campaign_id: int, roles: Collection[Role]) -> tuple[Campaign, Role]:
    """The campaign and the user's role, if that is among `roles`. Pages and API both ask here.

    To anyone outside a campaign, it does not exist.
    """
    campaign = Campaign.objects.filter(id=campaign_id, deleted=False).first()
    role = role_in(campaign, user) if campaign else None
    if campaign is None or role is None:
        raise Http404
    if role not in roles:
        raise PermissionDenied
    return campaign, role


def may_create_campaigns(user: User) -> bool:
    """Administrators and managers may, and so may whoever has deleted their only campaign."""
    return (
        user.is_superuser
        or user.memberships.filter(role=Role.MANAGER).exists()
        or user.user_permissions.filter(codename=ADD_CAMPAIGN).exists()
    )


def role_in(campaign: Campaign, user: User) -> Role | None:
    if user.is_superuser:
        return Role.MANAGER
    membership = campaign.memberships.filter(user=user).first()
    return Role(membership.role) if membership else None


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(used_by=None, expires__gt=timezone.now()).order_by("id")


def invitation_for(token: str) -> Invitation | None:
    return open_invitations().filter(token_digest=digest(token)).first()


def used_invitation_for(token: str) -> Invitation | None:
    """The invitation with this token, if it was used and is less than a week old."""
    used = Invitation.objects.filter(used_by__isnull=False, expires__gt=timezone.now())
    return used.filter(token_digest=digest(token)).first()


def api_token_for(secret: str) -> ApiToken | None:
    usable = ApiToken.objects.filter(user__is_active=True).select_related("user")
    return usable.filter(token_digest=digest(secret)).first()
