from datetime import timedelta

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from annotation.models.campaigns import Campaign

HEARTBEAT = timedelta(seconds=5)
SILENCE = timedelta(seconds=45)  # longer than a heartbeat can wait for the database


class Job(models.Model):
    """Work too long for a request. The row is the truth; the broker only wakes a job runner."""

    class Kind(models.TextChoices):
        IMPORT = "import"
        RELEASE = "release"
        ASSESS = "assess"
        SIMULATE = "simulate"

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="jobs")
    kind = models.CharField(max_length=20, choices=Kind)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    attempt = models.PositiveSmallIntegerField(default=0)
    progress = models.FloatField(default=0)
    heartbeat = models.DateTimeField(null=True)
    error = models.JSONField(null=True)  # the fields of a Problem
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["campaign", "kind"],
                condition=Q(state="running"),
                name="one_running_job_of_a_kind",
            )
        ]

    @property
    def finished(self) -> bool:
        return self.state in (self.State.DONE, self.State.FAILED)


class Runner(models.Model):
    """When a job runner was last alive, so that a page can say why a job is waiting."""

    name = models.CharField(max_length=255, primary_key=True)
    heartbeat = models.DateTimeField()
