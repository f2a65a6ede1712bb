"""The tables of a campaign's texts: uploads, and the documents that were read from them."""

from pathlib import Path

from django.conf import settings
from django.db import models

from annotation.models.campaigns import Campaign
from annotation.models.jobs import Job
from annotation.models.tokens import new_token
from nlp.document import RawDocument, Turn


class Upload(models.Model):
    """Files that came together. Their documents stay out of sight until the job is done."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="uploads")
    job = models.OneToOneField(Job, models.PROTECT, related_name="upload")
    folder_name = models.CharField(max_length=22, default=new_token)
    files = models.JSONField()  # the names as given; on disk each file is named by its position
    options = models.JSONField()  # an IntakeOptions, as its record
    report = models.JSONField(null=True)  # a Report, as its record
    expert = models.BooleanField(default=False)  # its tags are answers to compare with
    opens_campaign = models.BooleanField(default=False)
    ready = models.BooleanField(default=False)
    # What a manager had excluded before the files were read again, until it is found once more.
    exclusions = models.JSONField(default=list)

    @property
    def folder(self) -> Path:
        return Path(settings.HOME, "uploads", self.folder_name)


class Document(models.Model):
    """One text, as workers and releases get it.

    A dialogue's speakers get their neutral names when it is imported, unless the campaign keeps
    the real ones. Nothing in this table or in its questions then holds a real one.
    """

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="documents")
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="documents")
    # Other uploads that hold this text too. One of them takes it over if its own is removed.
    repeated_in = models.ManyToManyField(Upload, related_name="repeats")
    name = models.TextField()  # the user's id for it
    text = models.TextField()
    text_digest = models.CharField(max_length=64)  # of the text as it was uploaded
    knp = models.TextField()
    turns = models.JSONField(default=list)  # [speaker, start, end] of each turn
    title_end = models.PositiveIntegerField(default=0)  # text[:title_end] is a title
    metadata = models.JSONField(default=dict)  # the columns that the manager named
    # "train", "dev" or "test" if its corpus lists it as one of those.
    split = models.CharField(max_length=5, blank=True)
    excluded = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "text_digest"], name="no_duplicate_text"),
            models.UniqueConstraint(fields=["campaign", "name"], name="no_duplicate_name"),
        ]

    @property
    def raw(self) -> RawDocument:
        """The text with its turns and title, as the analyser and the resolver take it."""
        turns = tuple(Turn(*turn) for turn in self.turns)
        return RawDocument(self.name, self.text, turns, self.title_end)
