"""Who may see what."""

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone

from annotation.models import Campaign, Invitation, Role
from annotation.models.tokens import digest


def campaigns_of(user: User) -> QuerySet[Campaign]:
    """The site's first manager sees them all, including those made on the command line."""
    campaigns = Campaign.objects.order_by("-id")
    return campaigns if user.is_superuser else campaigns.filter(memberships__user=user)


def role_in(campaign: Campaign, user: User) -> Role | None:
    if user.is_superuser:
        return Role.MANAGER
    membership = campaign.memberships.filter(user=user).first()
    return Role(membership.role) if membership else None


def invitation_for(token: str) -> Invitation | None:
    valid = Invitation.objects.filter(expires__gt=timezone.now())
    return valid.filter(token_digest=digest(token)).first()
