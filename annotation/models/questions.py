from django.conf import settings
from django.db import models
from django.db.models import F, Q

from annotation.models.campaigns import Campaign
from annotation.models.documents import Document
from nlp.questions.records import FIXED_OPTIONS, Kind, Option

HAS_ROOM = Q(asked=True, free__gt=0)
# Never one that still wants votes, which the checked worker could then not give it.
CAN_CHECK = Q(check_answer__isnull=False, check_retired=False, excluded=False) & (
    Q(asked=False) | Q(counted=F("quota"))
)

_FIXED_KINDS = [option.kind for option in FIXED_OPTIONS]


def kinds_of(phrases: list[list[int]]) -> list[Kind]:
    return [Kind.PHRASE] * len(phrases) + _FIXED_KINDS


class Question(models.Model):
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
    phrases = models.JSONField()  # [start, end, phrase] for each option in the text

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

    # Derived from the counted votes by `services.places.settle`, for every threshold at once.
    tally = models.JSONField(default=list)  # ticks per option
    strengths = models.JSONField(default=list)  # [option, strength] for each that could be a label
    support = models.FloatField(default=0)
    winner = models.CharField(max_length=5, choices=Winner, default=Winner.NOTHING)
    unspecified_type = models.CharField(max_length=2, blank=True)
    check_answer = models.JSONField(null=True)  # the right options, if it can serve as a check
    # Where the votes' strongest option could be compared with an expert's answer: the kind of that
    # answer, and the option's kind if it is wrong.
    expert_kind = models.CharField(max_length=11, blank=True)
    mistaken_for = models.CharField(max_length=11, blank=True)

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

    @property
    def options(self) -> tuple[Option, ...]:
        return (*[Option(Kind.PHRASE, *phrase) for phrase in self.phrases], *FIXED_OPTIONS)

    def text_at(self, start: int, end: int) -> str:
        return self.excerpt[start - self.excerpt_start : end - self.excerpt_start]


class Review(models.Model):
    """A reviewer's answer, which stands in place of the crowd's."""

    question = models.OneToOneField(Question, models.CASCADE, primary_key=True)
    reviewer = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT)
    ticks = models.JSONField()  # indices into `options`; none means that there is no such argument
    marked = models.JSONField(null=True)  # [start, end, phrase] of a span that was not offered
    unspecified_type = models.CharField(max_length=2, blank=True)
    is_check = models.BooleanField(default=False)

    @property
    def options(self) -> tuple[Option, ...]:
        marked = [Option(Kind.PHRASE, *self.marked)] if self.marked else []
        return (*self.question.options, *marked)
