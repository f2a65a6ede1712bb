"""Jobs, and the job runners that do them."""

from datetime import timedelta

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from annotation.models.campaigns import Campaign

HEARTBEAT = timedelta(seconds=5)
SILENCE = timedelta(seconds=45)  # longer than a heartbeat can wait for the database


def job_kinds() -> list[tuple[str, object]]:
    """The choices of `Job.kind`. As a function, a new kind needs no migration."""
    return list(Job.Kind.choices)


class Job(models.Model):
    """Work too long for a request. The row is the truth; the broker only wakes a job runner."""

    class Kind(models.TextChoices):
        IMPORT = "import"
        RELEASE = "release"
        COMPLETE = "complete"  # adds the built-in resolver's tags to a release's KNP
        ASSESS = "assess"
        SIMULATE = "simulate"
        CORPUS = "corpus"
        TRAIN = "train"
        PREDICT = "predict"
        RANK = "rank"
        SUGGEST = "suggest"
        SUGGEST_TRAINED = "suggest_trained"

    class Queue(models.TextChoices):
        """Which job runners take a job. Only the training queue's need torch."""

        MAIN = "main"
        TRAINING = "training"

    TRAINING_KINDS = (Kind.TRAIN, Kind.PREDICT, Kind.RANK, Kind.SUGGEST_TRAINED)

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")

    UNFINISHED = (State.WAITING, State.RUNNING)

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="jobs")
    kind = models.CharField(max_length=20, choices=job_kinds)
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
        return self.state not in self.UNFINISHED

    @property
    def queue(self) -> "Job.Queue":
        return self.Queue.TRAINING if self.kind in self.TRAINING_KINDS else self.Queue.MAIN


class Runner(models.Model):
    """When a job runner was last alive, so that a page can say why a job is waiting."""

    name = models.CharField(max_length=255, primary_key=True)
    queue = models.CharField(max_length=10, choices=Job.Queue, default=Job.Queue.MAIN)
    heartbeat = models.DateTimeField()
