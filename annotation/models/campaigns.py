from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from annotation.models.tokens import new_token


def between(low: float, high: float) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(low), MaxValueValidator(high)]


def default_cases() -> list[str]:
    return ["ガ"]


class Campaign(models.Model):
    class State(models.TextChoices):
        DRAFT = "draft", _("Draft")
        OPEN = "open", pgettext_lazy("state", "Open")
        PAUSED = "paused", _("Paused")
        CLOSED = "closed", _("Closed")

    name = models.CharField(
        _("name"),
        max_length=100,
        unique=True,
        error_messages={"unique": _("A campaign with this name exists. Choose another name.")},
    )
    link = models.CharField(max_length=22, unique=True, default=new_token, editable=False)
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    created = models.DateTimeField(auto_now_add=True)

    quota = models.PositiveSmallIntegerField(
        _("votes per question"), default=10, validators=between(1, 100)
    )
    threshold = models.PositiveSmallIntegerField(
        _("threshold"),
        default=5,
        validators=between(1, 100),
        help_text=_("The votes that an answer needs. You can change it at any time."),
    )
    set_size = models.PositiveSmallIntegerField(
        _("questions per set"), default=10, validators=between(1, 100)
    )
    price_per_set = models.PositiveIntegerField(
        _("price per set (yen)"), default=10, validators=between(0, 100_000)
    )
    time_limit = models.PositiveSmallIntegerField(
        _("time limit (minutes)"),
        default=30,
        validators=between(1, 1440),
        help_text=_("After this, a set's questions go to others. A late answer is still kept."),
    )
    notice = models.TextField(
        _("notice to workers"),
        blank=True,
        max_length=5000,
        help_text=_("Shown on their first page: who you are, and what the answers are for."),
    )

    sentences = models.PositiveSmallIntegerField(
        _("sentences per document"),
        default=3,
        null=True,
        blank=True,
        validators=between(1, 10_000),
        help_text=_("Raw text is cut after this many sentences. Leave empty to keep them all."),
    )
    following = models.PositiveSmallIntegerField(
        _("following sentences shown"),
        default=0,
        validators=between(0, 5),
        help_text=_("Context after the predicate's sentence. It adds no options."),
    )
    cases = models.JSONField(_("cases"), default=default_cases)

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="threshold_within_quota",
                condition=Q(threshold__lte=F("quota")),
                violation_error_message=_("The threshold cannot exceed the votes per question."),
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def level(self) -> float:
        """What a decision's support must reach."""
        return self.threshold


class Event(models.Model):
    """Who changed what. An empty name means the command line, or Darega itself."""

    class Action(models.TextChoices):
        CREATED = "created", _("Created the campaign")
        CHANGED = "changed", _("Changed the settings")
        STATE = "state", _("Changed the state")
        PUBLISHED = "published", _("Published a release")

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="events")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True)
    action = models.CharField(max_length=20, choices=Action)
    details = models.JSONField(default=dict)
    created = models.DateTimeField(auto_now_add=True)
