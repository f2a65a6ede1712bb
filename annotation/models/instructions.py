"""What a campaign teaches its workers before they start, and what they consent to."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation.models.campaigns import Campaign
from annotation.models.questions import Question
from annotation.models.votes import Worker

EXPLANATION_LENGTH = 1000


class Lesson(models.Model):
    """A question that a manager has made an example or a practice question."""

    class Use(models.TextChoices):
        EXAMPLE = "example", _("Example")
        PRACTICE = "practice", _("Practice question")

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="lessons")
    question = models.OneToOneField(Question, models.SET_NULL, null=True, related_name="lesson")
    # A copy of the question as a `selectors.posed.Posed`, so that the lesson outlives its upload.
    posed = models.JSONField()
    use = models.CharField(_("use as"), max_length=10, choices=Use)
    ticks = models.JSONField()  # the right options
    explanation = models.TextField(_("explanation"), max_length=EXPLANATION_LENGTH)


class Consent(models.Model):
    """One version of a campaign's consent text. It is stored when it is first accepted."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="consents")
    version = models.PositiveIntegerField()
    text = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "version"], name="one_text_per_version")
        ]


class Acceptance(models.Model):
    """The record that a worker accepted a version of the consent text."""

    consent = models.ForeignKey(Consent, models.CASCADE, related_name="acceptances")
    worker = models.ForeignKey(Worker, models.CASCADE, related_name="acceptances", db_index=False)
    accepted = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["worker", "consent"], name="one_acceptance_per_version")
        ]
