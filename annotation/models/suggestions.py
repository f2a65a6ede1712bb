"""The tables of suggestions: a model's answers to a campaign's questions. Workers see none."""

from pathlib import Path

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from annotation.models.campaigns import Campaign
from annotation.models.jobs import Job
from annotation.models.questions import Question
from annotation.models.tokens import new_token
from annotation.models.training import TrainedModel, stored_path

NAME_LENGTH = 100


class SuggestionSet(models.Model):
    """A named set of suggestions, one answer a question, from one model or one file."""

    class Source(models.TextChoices):
        BUILTIN = "builtin", _("The built-in resolver")
        MODEL = "model", _("A model on this site")
        FOLDER = "folder", _("A model's folder")
        FILE = "file", _("A file")

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="suggestion_sets")
    job = models.ForeignKey(Job, models.PROTECT, related_name="suggestion_sets")  # the latest
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True)
    name = models.CharField(_("name"), max_length=NAME_LENGTH)
    origin = models.TextField()  # which model or file, in the words of a release's card

    source = models.CharField(max_length=10, choices=Source)
    model = models.ForeignKey(TrainedModel, models.SET_NULL, null=True, related_name="+")
    folder = models.TextField(blank=True)
    file_name = models.CharField(max_length=22, default=new_token)
    passed_over = models.JSONField(default=list)  # Problems that count a file's unread rows

    assists = models.BooleanField(default=False)  # it is the assisted rule's further voter
    is_applied = models.BooleanField(default=False)  # `Question.suggested` has been written from it

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "name"], name="one_set_per_name"),
            models.UniqueConstraint(
                fields=["campaign"], condition=Q(assists=True), name="one_assisting_set"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def path(self) -> Path:
        """Where an uploaded file waits until it has been read."""
        return stored_path(self.file_name, self.origin)


class Suggestion(models.Model):
    """One set's answer to one question."""

    suggestion_set = models.ForeignKey(
        SuggestionSet, models.CASCADE, related_name="suggestions", db_index=False
    )
    question = models.ForeignKey(Question, models.CASCADE, related_name="suggestions")
    option = models.PositiveSmallIntegerField(null=True)  # null: the model was asked, and had none
    kind = models.CharField(max_length=11, blank=True)  # the option's
    probability = models.FloatField(null=True)  # a file may give none
    is_right = models.BooleanField(null=True)  # by the experts' answer, if the question has one
    held_out = models.BooleanField()  # if the set assists, people decide this question alone

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["suggestion_set", "question"], name="one_suggestion_per_question"
            )
        ]
