"""Workers, the sets that they are given, and their votes."""

import json
from functools import lru_cache

from django.db import models
from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from annotation.models.campaigns import Campaign
from annotation.models.questions import Question
from annotation.models.tokens import new_token

PLACES_PER_ADDRESS = 2  # of one question, where `limits_addresses`


def limits_addresses(campaign: Campaign) -> bool:
    """Whether the workers at one network address may be one person, and are limited as one."""
    return campaign.quality_control and not campaign.shared_network


class Worker(models.Model):
    """One browser, or one participant of its study, in one campaign."""

    class State(models.TextChoices):
        ACTIVE = "active", _("Active")
        STOPPED = "stopped", _("Stopped automatically")
        HURRIED = "hurried", _("Stopped for speed")  # no more sets, but the votes stay
        BLOCKED = "blocked", _("Blocked")
        TRUSTED = "trusted", _("Restored")

    BARRED = (State.STOPPED, State.BLOCKED)

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="workers")
    key_digest = models.CharField(max_length=64)
    state = models.CharField(max_length=10, choices=State, default=State.ACTIVE)
    # A manager's own decisions. `state` is derived from them and from the evidence.
    blocked = models.BooleanField(default=False)
    trusted = models.BooleanField(default=False)
    unjudged = models.BooleanField(default=False, db_index=True)  # their evidence has changed
    address = models.CharField(max_length=16, blank=True)  # that of their latest set
    practice_score = models.PositiveSmallIntegerField(null=True)
    # From opening the instructions to sending the practice, by the server's clock.
    practice_seconds = models.PositiveIntegerField(null=True)
    # At their last try, others at their address had taken its places on every open question.
    crowded_out = models.BooleanField(default=False)
    skill = models.JSONField(null=True)
    # Workers who proved to be one person all point at the same one of them.
    person = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "key_digest"], name="one_worker_per_key")
        ]

    @property
    def is_barred(self) -> bool:
        return self.state in self.BARRED

    def with_aliases(self) -> "QuerySet[Worker]":
        """This worker, and all who proved to be the same person."""
        same = Q(person=self.person_id) if self.person_id else Q(id=self.id)
        return Worker.objects.filter(same)


def pseudonym(worker_id: int) -> str:
    """The name that a worker has in pages and exports."""
    return f"w{worker_id}"


class VoteSet(models.Model):
    """Questions given to one worker, with a lease on a place in each."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="sets")
    worker = models.ForeignKey(Worker, models.PROTECT, related_name="sets")
    token = models.CharField(max_length=22, unique=True, default=new_token)
    question_ids = models.JSONField()  # in the order shown
    check_id = models.BigIntegerField(null=True)  # the one of them that is a check
    held_ids = models.JSONField(default=list)  # the questions on which the lease holds a place
    expires = models.DateTimeField(null=True)  # null once the lease has ended
    address = models.CharField(max_length=16, blank=True)  # an `address_digest`; blank if unknown
    price = models.PositiveIntegerField(default=0)  # as it stood when the set was given out
    started = models.DateTimeField(auto_now_add=True)
    shown = models.DateTimeField(null=True)  # when its page was first sent
    submitted = models.DateTimeField(null=True)
    code = models.CharField(max_length=20, null=True, unique=True)  # noqa: DJ001
    paid_link = models.ForeignKey(
        "PaidLink", models.PROTECT, null=True, related_name="sets", db_index=False
    )
    # Its one-use link had already yielded a set, so its votes stay withdrawn.
    surplus = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="one_shared_lease_per_worker",
                fields=["worker"],
                condition=Q(expires__isnull=False, paid_link=None),
            ),
            models.UniqueConstraint(
                name="one_lease_per_paid_link",
                fields=["paid_link"],
                condition=Q(expires__isnull=False, paid_link__isnull=False),
            ),
        ]
        indexes = [
            models.Index(
                name="leases", fields=["campaign", "expires"], condition=Q(expires__isnull=False)
            ),
            models.Index(
                name="paid_sets", fields=["paid_link"], condition=Q(paid_link__isnull=False)
            ),
        ]

    @property
    def seconds(self) -> float | None:
        """How long the worker had the set before sending it, by the server's clock."""
        if self.submitted is None:
            return None
        return (self.submitted - (self.shown or self.started)).total_seconds()


@lru_cache(maxsize=4096)
def ticks_in(stored: str) -> tuple[int, ...]:
    """A vote's ticks from their JSON text, of which a million votes have only a few."""
    return tuple(json.loads(stored))


class Vote(models.Model):
    """One worker's answer to one question. Its ticks never change; its standing does."""

    class Standing(models.TextChoices):
        COUNTED = "counted"
        SPARE = "spare"  # it came when there was no room, and waits for a place
        CHECK = "check"
        WITHDRAWN = "withdrawn"

    question = models.ForeignKey(Question, models.PROTECT, related_name="votes", db_index=False)
    worker = models.ForeignKey(Worker, models.PROTECT, related_name="votes", db_index=False)
    vote_set = models.ForeignKey(VoteSet, models.PROTECT, related_name="votes")
    ticks = models.JSONField()  # option indices
    unspecified_type = models.CharField(max_length=2, blank=True)
    other_text = models.TextField(blank=True)
    milliseconds = models.PositiveIntegerField(null=True)
    standing = models.CharField(max_length=10, choices=Standing)
    # Its set's, so that counting the votes of an address needs no join.
    address = models.CharField(max_length=16, blank=True, db_default="")
    # When it took a freed place, and when it lost its own, so that Undo can put things back.
    promoted = models.DateTimeField(null=True)
    lost_place = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["question", "worker"], name="one_vote_per_worker")
        ]
        indexes = [models.Index(name="votes_of_worker", fields=["worker", "id"])]
