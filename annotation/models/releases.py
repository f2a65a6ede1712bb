"""The tables of releases, and of the terms on which they are public."""

from pathlib import Path

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation.models.campaigns import Campaign
from annotation.models.jobs import Job

LONGEST_LICENCE = 20_000


class Release(models.Model):
    """A numbered snapshot. It can be downloaded once it has a checksum, and never changes."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="releases")
    job = models.OneToOneField(Job, models.PROTECT, related_name="release")
    # The latest job that was to write `completed_path`.
    completion = models.OneToOneField(
        Job, models.SET_NULL, null=True, related_name="completed_release"
    )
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

    @property
    def completed_path(self) -> Path:
        """The archive of its KNP files with the built-in resolver's tags added."""
        return self.path.with_name(f"{self.name}-completed.zip")

    @property
    def licence(self) -> str:
        """The terms that its data card states, if any were chosen."""
        return str(self.campaign_settings.get("licence", ""))


class Publication(models.Model):
    """The terms on which anyone may download a release. Without this row it is private."""

    release = models.OneToOneField(Release, models.CASCADE, primary_key=True)
    licence = models.TextField(
        _("licence"),
        max_length=LONGEST_LICENCE,
        help_text=_("A name such as CC BY 4.0, or your own terms. It must cover the texts too."),
    )
    citation = models.TextField(
        _("citation"),
        max_length=5000,
        help_text=_("How users should cite it: a reference, or BibTeX."),
    )
