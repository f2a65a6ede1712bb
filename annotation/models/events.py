"""A campaign's log."""

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation.models.campaigns import Campaign


def actions() -> list[tuple[str, object]]:
    """The choices of `Event.action`. As a function, a new action needs no migration."""
    return list(Event.Action.choices)


class Event(models.Model):
    """Who changed what. With no user, it was the command line, or Darega itself."""

    class Action(models.TextChoices):
        CREATED = "created", _("Created the campaign")
        CHANGED = "changed", _("Changed the settings")
        STATE = "state", _("Changed the state")
        ARCHIVED = "archived", _("Archived the campaign")
        UNARCHIVED = "unarchived", _("Took the campaign out of the archive")
        UPLOADED = "uploaded", _("Uploaded text")
        REREAD = "reread", _("Read an upload again")
        CANCELLED_IMPORT = "cancelled import", _("Cancelled an import")
        REMOVED_UPLOAD = "removed upload", _("Removed an upload")
        EXCLUDED = "excluded", _("Excluded questions")
        INCLUDED = "included", _("Included questions again")
        REVIEWED = "reviewed", _("Reviewed a question")
        UNREVIEWED = "unreviewed", _("Undid a review")
        PUBLISHED = "published", _("Published a release")
        MADE_PUBLIC = "made public", _("Made a release public")
        MADE_PRIVATE = "made private", _("Made a release private")
        INVITED = "invited", _("Made an invitation")
        UNINVITED = "uninvited", _("Cancelled an invitation")
        ADDED = "added", _("A member joined")
        ROLE = "role", _("Changed a member's role")
        REMOVED = "removed", _("Removed a member")
        BLOCKED = "blocked", _("Blocked a worker")
        RESTORED = "restored", _("Restored a worker")
        RECONCILED = "reconciled", _("Reconciled a result file")
        JOINED = "joined", _("Joined workers by a result file")
        UNRECONCILED = "unreconciled", _("Removed a result file")
        ORDERED = "ordered", _("Ordered links")
        UNPUBLISHED = "unpublished", _("Deleted a release")
        ERASED = "erased", _("Erased personal data")
        TRAINED = "trained", _("Started training a model")
        UNTRAINED = "untrained", _("Removed a model")
        RANKED = "ranked", _("Ordered the questions by a model")
        SUGGESTED = "suggested", _("Added suggestions")
        UNSUGGESTED = "unsuggested", _("Removed suggestions")
        ASSISTED = "assisted", _("Chose the suggestions that vote")
        TAUGHT = "taught", _("Made a question an example or a practice question")
        UNTAUGHT = "untaught", _("Removed an example or a practice question")

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="events")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True)
    action = models.CharField(max_length=20, choices=actions)
    details = models.JSONField(default=dict)
    created = models.DateTimeField(auto_now_add=True)
