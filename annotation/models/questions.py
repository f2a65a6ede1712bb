"""The tables of questions, and of reviewers' answers to them."""

from collections.abc import Iterable, Sized
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import F, Q

from annotation.models.campaigns import Campaign
from annotation.models.documents import Document
from nlp.questions import records
from nlp.questions.records import FIXED_OPTIONS, Kind, Option

HAS_ROOM = Q(asked=True, free__gt=0)
# A question that still wants votes is no check, since the checked worker could not then vote on it.
CAN_CHECK = Q(check_answer__isnull=False, check_retired=False, excluded=False) & (
    Q(asked=False) | Q(counted=F("quota"))
)
UNCONFIRMED_CHECK = Q(hidden_end__isnull=False, doubt__gt=0)
# A question whose reviewer found that it has no such argument.
REVIEWED_AS_NONE = Q(review__ticks=[], review__marked__isnull=True)


def present_fixed_kinds() -> list[str]:
    return [option.kind.value for option in FIXED_OPTIONS]


def kinds_of(phrases: Sized, fixed_kinds: Iterable[str]) -> list[Kind]:
    """The kind of each option of a question, from the two columns that hold its options."""
    return [Kind.PHRASE] * len(phrases) + [Kind(kind) for kind in fixed_kinds]


def options_of(phrases: Iterable[list[int]], fixed_kinds: Iterable[str]) -> tuple[Option, ...]:
    """A question's options, from the two columns that hold them."""
    in_text = [Option(Kind.PHRASE, *phrase) for phrase in phrases]
    return (*in_text, *[Option(Kind(kind)) for kind in fixed_kinds])


class WithoutMadeChecks(models.Manager["Question"]):
    """Leaves out the checks that Darega made, so that no list, count or export can hold one."""

    def get_queryset(self) -> models.QuerySet["Question"]:
        return super().get_queryset().filter(hidden_end=None)


class Question(models.Model):
    """One omitted argument to ask about: what workers see, its places, and what the votes say."""

    class Winner(models.TextChoices):
        """What leads in the votes, at whatever support."""

        NOTHING = ""
        LABEL = "label"
        NONE = "none"
        OTHER = "other"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="questions")
    document = models.ForeignKey(Document, models.CASCADE, related_name="questions")

    # What a worker sees. It never changes; offsets point into the document's text.
    case = models.CharField(max_length=2)
    phrase = models.PositiveIntegerField()
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    wording = models.TextField()
    blank = models.PositiveIntegerField()
    excerpt = models.TextField()
    excerpt_start = models.PositiveIntegerField()
    # Its options, which ticks point into: first the phrases, then the fixed ones.
    phrases = models.JSONField()  # [start, end, phrase] of each
    fixed_kinds = models.JSONField(default=present_fixed_kinds)
    # Set only in a made check: the text from `blank` to here is left out of what is shown.
    hidden_end = models.PositiveIntegerField(null=True)

    # The analyser's probability that nothing is omitted. In a made check, 1 until workers have
    # confirmed an answer that may be wrong.
    doubt = models.FloatField(default=0)
    suggested = models.PositiveSmallIntegerField(null=True)  # the option that a model votes for
    expert = models.JSONField(null=True)  # an ExpertAnswer
    check_retired = models.BooleanField(default=False)
    excluded = models.BooleanField(default=False)
    asked = models.BooleanField(default=False)  # fully imported and not left out
    started = models.BooleanField(default=False)  # it has been in a set
    rank = models.FloatField(default=0)  # the lowest is given out first

    # Its places: each is filled by a vote, held by a set, or free.
    quota = models.PositiveSmallIntegerField(default=0)
    counted = models.PositiveSmallIntegerField(default=0)
    held = models.PositiveSmallIntegerField(default=0)
    free = models.GeneratedField(
        expression=F("quota") - F("counted") - F("held"),
        output_field=models.SmallIntegerField(),
        db_persist=True,
    )

    # Derived from the counted votes by `places.settle`, for every threshold at once.
    tally = models.JSONField(default=list)  # ticks per option
    strengths = models.JSONField(default=list)  # [option, strength] for each that could be a label
    support = models.FloatField(default=0)
    winner = models.CharField(max_length=5, choices=Winner, default=Winner.NOTHING)
    unspecified_type = models.CharField(max_length=2, blank=True)
    assisted = models.BooleanField(default=False)  # the suggestion helped to settle it
    check_answer = models.JSONField(null=True)  # the right options, if it can serve as a check
    # Where the votes' strongest option could be compared with an expert's answer: the kind of that
    # answer, and the option's kind if it is wrong.
    expert_kind = models.CharField(max_length=11, blank=True)
    mistaken_for = models.CharField(max_length=11, blank=True)

    objects = WithoutMadeChecks()
    with_made_checks = models.Manager["Question"]()

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="never_over_quota", condition=Q(quota__gte=F("counted") + F("held"))
            )
        ]
        indexes = [
            models.Index(
                name="questions_with_room",
                fields=["campaign", "-started", "rank", "id"],
                condition=HAS_ROOM,
            ),
            models.Index(name="checks", fields=["campaign", "id"], condition=CAN_CHECK),
        ]

    @classmethod
    def from_record(cls, document: Document, record: records.Question, **more: Any) -> "Question":
        """An unsaved row for a question that was built from this document."""
        return cls(
            campaign_id=document.campaign_id,
            document=document,
            case=record.case,
            phrase=record.phrase,
            start=record.predicate.start,
            end=record.predicate.end,
            wording=record.wording,
            blank=record.blank,
            excerpt=document.text[record.shown.start : record.shown.end],
            excerpt_start=record.shown.start,
            phrases=[[o.start, o.end, o.phrase] for o in record.options if o.kind == Kind.PHRASE],
            fixed_kinds=[o.kind.value for o in record.options if o.kind != Kind.PHRASE],
            doubt=record.doubt,
            tally=[0] * len(record.options),
            **more,
        )

    @property
    def options(self) -> tuple[Option, ...]:
        return options_of(self.phrases, self.fixed_kinds)

    @property
    def kinds(self) -> list[Kind]:
        return kinds_of(self.phrases, self.fixed_kinds)

    def text_at(self, start: int, end: int) -> str:
        return self.excerpt[start - self.excerpt_start : end - self.excerpt_start]


class Review(models.Model):
    """A reviewer's answer, which stands in place of the crowd's.

    With nothing ticked and nothing marked, it says that there is no such argument.
    """

    question = models.OneToOneField(Question, models.CASCADE, primary_key=True)
    reviewer = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT)
    ticks = models.JSONField()  # among the question's own options
    marked = models.JSONField(null=True)  # [start, end, phrase] of a span that was not offered
    unspecified_type = models.CharField(max_length=2, blank=True)
    is_check = models.BooleanField(default=False)

    @property
    def options(self) -> tuple[Option, ...]:
        """The question's options, and then the marked phrase."""
        marked = [Option(Kind.PHRASE, *self.marked)] if self.marked else []
        return (*self.question.options, *marked)

    @property
    def accepted(self) -> list[int]:
        """The reviewer's answer, as positions in `options`."""
        marked = [len(self.question.options)] if self.marked else []
        return [*self.ticks, *marked]
