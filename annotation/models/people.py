"""The people who log in: their roles, invitations, API tokens and last submitted forms."""

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation.models.campaigns import Campaign


class Role(models.TextChoices):
    MANAGER = "manager", _("Manager")
    REVIEWER = "reviewer", _("Reviewer")
    RESEARCHER = "researcher", _("Researcher")


class Membership(models.Model):
    """A user's role in one campaign."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "user"], name="one_role_per_campaign")
        ]


class Invitation(models.Model):
    """A link that works once. The one without a campaign creates the site's first manager."""

    token_digest = models.CharField(max_length=64, unique=True)
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="invitations")
    role = models.CharField(max_length=10, choices=Role, default=Role.MANAGER)
    expires = models.DateTimeField()
    note = models.CharField(_("who it is for"), max_length=100, blank=True)
    sender = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True)
    used_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+"
    )


class ApiToken(models.Model):
    """Lets a program act as its user. Revoking deletes it."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="api_tokens")
    name = models.CharField(_("what it is for"), max_length=100)
    token_digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)
    last_used = models.DateField(null=True, blank=True)


class Submission(models.Model):
    """A form that a user has just sent, and its outcome, so that sending it twice acts once."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="submissions")
    digest = models.CharField(max_length=64, unique=True)  # of its address and all its fields
    location = models.TextField(blank=True)  # where it led; blank while it is being handled
    messages = models.JSONField(default=list)  # [level, HTML] of each that it gave
    updated = models.DateTimeField(auto_now=True)
