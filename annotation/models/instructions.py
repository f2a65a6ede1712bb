"""What a campaign teaches its workers before they start, and what they consent to."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation.models.campaigns import Campaign
from annotation.models.documents import Document
from annotation.models.questions import Question
from annotation.models.votes import Worker

# What a worker sees of a question, and of its document.
POSED_FIELDS = (
    *("case", "start", "end", "wording", "blank", "hidden_end"),
    *("excerpt", "excerpt_start", "phrases", "fixed_kinds"),
)
LAYOUT_FIELDS = ("turns", "title_end")


class Lesson(models.Model):
    """A question that a manager has made an example or a practice question."""

    class Use(models.TextChoices):
        EXAMPLE = "example", _("Example")
        PRACTICE = "practice", _("Practice question")

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="lessons")
    question = models.OneToOneField(Question, models.SET_NULL, null=True, related_name="lesson")
    # A copy of what workers see of the question, so that the lesson outlives its upload.
    posed = models.JSONField()
    use = models.CharField(_("use as"), max_length=10, choices=Use)
    ticks = models.JSONField()  # the right options
    explanation = models.TextField(_("explanation"), max_length=1000)

    def copy_question(self, question: Question) -> None:
        self.posed = {
            "question": {name: getattr(question, name) for name in POSED_FIELDS},
            "document": {name: getattr(question.document, name) for name in LAYOUT_FIELDS},
        }

    def copied_question(self) -> Question:
        """The question as it was copied. It is for showing, and is not a row."""
        return Question(document=Document(**self.posed["document"]), **self.posed["question"])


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
