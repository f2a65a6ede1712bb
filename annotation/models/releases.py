from pathlib import Path

from django.conf import settings
from django.db import models

from annotation.models.campaigns import Campaign
from annotation.models.jobs import Job


class Release(models.Model):
    """A numbered snapshot. It can be downloaded once it has a checksum, and never changes."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="releases")
    job = models.OneToOneField(Job, models.PROTECT, related_name="release")
    number = models.PositiveIntegerField()
    campaign_settings = models.JSONField()
    counts = models.JSONField(default=dict)
    sha256 = models.CharField(max_length=64, blank=True)
    size = models.PositiveBigIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "number"], name="one_release_per_number")
        ]

    @property
    def name(self) -> str:
        return f"darega-{self.campaign_id}-release-{self.number}"

    @property
    def path(self) -> Path:
        return Path(settings.HOME, "releases", f"{self.name}.zip")
