from pathlib import Path

from django.conf import settings
from django.db import models

from annotation.models.campaigns import Campaign
from annotation.models.jobs import Job
from annotation.models.tokens import new_token


class Upload(models.Model):
    """Files that came together. Their documents stay out of sight until the job is done."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="uploads")
    job = models.OneToOneField(Job, models.PROTECT, related_name="upload")
    folder_name = models.CharField(max_length=22, default=new_token)
    files = models.JSONField()  # the names as given; on disk each file is named by its position
    options = models.JSONField()  # the fields of IntakeOptions
    report = models.JSONField(null=True)
    expert = models.BooleanField(default=False)  # its tags are answers to compare with
    opens_campaign = models.BooleanField(default=False)
    ready = models.BooleanField(default=False)

    @property
    def folder(self) -> Path:
        return Path(settings.HOME, "uploads", self.folder_name)


class Document(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="documents")
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="documents")
    name = models.TextField()  # the user's id for it
    text = models.TextField()
    text_digest = models.CharField(max_length=64)
    knp = models.TextField()
    excluded = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "text_digest"], name="no_duplicate_text"),
            models.UniqueConstraint(fields=["campaign", "name"], name="no_duplicate_name"),
        ]
