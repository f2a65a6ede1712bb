"""A campaign: its settings, its state, and what the votes have left to be recomputed."""

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from annotation.models.tokens import new_token
from nlp.aggregation.weighted import DEFAULT_LEVEL

NAME_LENGTH = 100
LARGEST_INTEGER = 2**31 - 1  # the largest that every database stores


def between(low: float, high: float) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(low), MaxValueValidator(high)]


def default_cases() -> list[str]:
    return ["ガ"]


def default_confidence() -> float:
    return DEFAULT_LEVEL


class Campaign(models.Model):
    """One annotation job: some texts, the crowd that is asked about them, and the settings."""

    class Rule(models.TextChoices):
        THRESHOLD = "threshold", _("Threshold: count the votes")
        SKILL = "skill", _("Skill: weigh each vote by its worker")
        ADAPTIVE = "adaptive", _("Adaptive: weigh votes, and stop when settled")
        ASSISTED = "assisted", _("Assisted: adaptive, with a model as a further voter")

    class State(models.TextChoices):
        DRAFT = "draft", _("Draft")
        OPEN = "open", pgettext_lazy("state", "Open")
        PAUSED = "paused", _("Paused")
        CLOSED = "closed", _("Closed")

    name = models.CharField(
        _("name"),
        max_length=NAME_LENGTH,
        unique=True,
        error_messages={"unique": _("A campaign with this name exists. Choose another name.")},
    )
    link = models.CharField(max_length=22, unique=True, default=new_token, editable=False)
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    created = models.DateTimeField(auto_now_add=True)
    archived = models.BooleanField(default=False)  # closed, and out of the list's way
    deleted = models.BooleanField(default=False, editable=False)  # its rows are being removed

    quota = models.PositiveSmallIntegerField(
        _("votes per question"), default=10, validators=between(1, 100)
    )
    threshold = models.PositiveSmallIntegerField(
        _("threshold"),
        default=5,
        validators=between(1, 100),
        help_text=_("The votes that an answer needs. You can change it at any time."),
    )
    rule = models.CharField(
        _("rule"),
        max_length=10,
        choices=Rule,
        default=Rule.THRESHOLD,
        help_text=_("Adaptive buys about half the votes; votes per question is then its maximum."),
    )
    confidence = models.FloatField(
        _("confidence level"),
        default=default_confidence,
        validators=between(0.01, 0.99),
        help_text=_("Takes the threshold's place in the other rules. It is not a probability."),
    )
    budget = models.PositiveIntegerField(
        _("budget (yen)"),
        null=True,
        blank=True,
        validators=between(0, LARGEST_INTEGER),
        help_text=_("No set is given out that would exceed it. Leave empty for no limit."),
    )
    set_size = models.PositiveSmallIntegerField(
        _("questions per set"), default=10, validators=between(1, 100)
    )
    price_per_set = models.PositiveIntegerField(
        _("price per set (yen)"), default=10, validators=between(0, 100_000)
    )
    fee = models.FloatField(
        _("marketplace's fee (%)"),
        default=0,
        validators=between(0, 1000),
        help_text=_("What it adds to the workers' pay. It is in the estimate, not in the budget."),
    )
    time_limit = models.PositiveSmallIntegerField(
        _("time limit (minutes)"),
        default=30,
        validators=between(1, 1440),
        help_text=_("After this, a set's questions go to others. A late answer is still kept."),
    )
    notice = models.TextField(
        _("notice to workers"),
        blank=True,
        max_length=5000,
        help_text=_("Shown on their first page: who you are, and what the answers are for."),
    )
    guideline = models.TextField(
        _("guideline"),
        blank=True,
        max_length=20_000,
        help_text=_("Your own instructions. Workers read them first, and beside every set."),
    )
    consent_text = models.TextField(
        _("consent text"),
        blank=True,
        max_length=20_000,
        help_text=_("If there is one, a worker must accept it before starting."),
    )
    built_in_lessons = models.BooleanField(
        _("show the built-in examples and practice too"), default=True
    )

    sentences = models.PositiveSmallIntegerField(
        _("sentences per document"),
        default=3,
        null=True,
        blank=True,
        validators=between(1, 10_000),
        help_text=_("Raw text is cut after this many sentences. Leave empty to keep them all."),
    )
    cuts_dialogues = models.BooleanField(
        _("cut dialogues too"),
        default=False,
        help_text=_("Dialogues stay whole until you tick this or change the number of sentences."),
    )
    following = models.PositiveSmallIntegerField(
        _("following sentences shown"),
        default=0,
        validators=between(0, 5),
        help_text=_("Context after the predicate's sentence. It adds no options."),
    )
    cases = models.JSONField(_("cases"), default=default_cases)
    keep_speaker_names = models.BooleanField(
        _("keep speakers' names"),
        default=False,
        help_text=_("Otherwise workers and releases get neutral names in a dialogue, like Aさん."),
    )
    sample_size = models.PositiveIntegerField(
        _("ask only a random sample of"),
        null=True,
        blank=True,
        validators=between(1, 10_000_000),
        help_text=_("A number of questions, for a cheap pilot. Leave empty to ask them all."),
    )
    seed = models.PositiveIntegerField(
        _("seed of the sample"), default=0, validators=between(0, LARGEST_INTEGER)
    )

    quality_control = models.BooleanField(
        _("quality control"),
        default=True,
        help_text=_("Practice first, a check in each set, and no more sets for random answers."),
    )
    shared_network = models.BooleanField(
        _("workers share a network"),
        default=False,
        help_text=_(
            "For a class or an office. Otherwise one network address takes at most two of a "
            "question's places, and a label needs ticks from two addresses."
        ),
    )
    pass_mark = models.PositiveSmallIntegerField(
        _("pass mark"),
        default=0,
        validators=between(0, 100),
        help_text=_("Right answers needed in practice. With 0, everyone passes."),
    )

    simulation = models.JSONField(null=True, blank=True, editable=False)  # its crowd's settings
    skill = models.JSONField(null=True, blank=True, editable=False)  # the latest fit's shared part
    dialogue_share = models.FloatField(default=0, editable=False)  # among its documents
    spent = models.PositiveBigIntegerField(default=0, editable=False)  # spares the budget a sum
    # After a change of rule or quota, the questions past this id are yet to be settled again.
    settled_to = models.BigIntegerField(null=True, blank=True, editable=False)
    unassessed = models.BooleanField(default=False, editable=False)
    assessed_vote = models.BigIntegerField(default=0, editable=False)
    # The documents up to this id have been searched for checks.
    searched_document = models.BigIntegerField(default=0, editable=False)

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="threshold_within_quota",
                condition=Q(threshold__lte=F("quota")),
                violation_error_message=_("The threshold cannot exceed the votes per question."),
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def level(self) -> float:
        """What a decision's support must reach."""
        return self.threshold if self.rule == self.Rule.THRESHOLD else self.confidence

    @property
    def stops_early(self) -> bool:
        """Whether a question gets no more votes once its answer is settled."""
        return self.rule in (self.Rule.ADAPTIVE, self.Rule.ASSISTED)

    @property
    def checks_per_set(self) -> int:
        """How many of a set's questions are checks: none if that would be too large a share."""
        return int(self.quality_control and self.set_size >= 5)

    @property
    def source(self) -> str:
        """Where its votes come from."""
        return "simulation" if self.simulation else "crowd"

    def note_new_votes(self) -> None:
        """Have the job runner assess the workers again."""
        if not self.unassessed:
            self.unassessed = True
            self.save(update_fields=["unassessed"])
