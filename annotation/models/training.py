"""The tables of corpora, trained models, predictions and orderings."""

from math import ceil
from pathlib import Path, PurePath

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation.models.campaigns import Campaign, between
from annotation.models.jobs import Job
from annotation.models.releases import Release
from annotation.models.tokens import new_token
from nlp.resolver.settings import Regime
from nlp.roles.settings import Model as Method

REGIMES = {
    Regime.EXPERT.value: _("Experts alone"),
    Regime.MIXED.value: _("Experts and crowd, mixed"),
    Regime.MIXED_THEN_EXPERT.value: _("One mixed epoch, then experts"),
    Regime.CROWD.value: _("Crowd alone"),
}
METHODS = {
    Method.TRANSFORMER.value: _("Fine-tuned transformer"),
    Method.BIGRU.value: _("Bidirectional GRU"),
    Method.GRU.value: "GRU",
    Method.CNN.value: "CNN",
    Method.THREE_LAYER.value: _("Three-layer network"),
    Method.SVM.value: "SVM",
}


class Task(models.TextChoices):
    """What a model learns, and so what a corpus teaches."""

    ARGUMENTS = "arguments", _("Expert corpus")
    ROLES = "roles", _("Role examples")


def stored_path(token: str, name: str) -> Path:
    """Where an uploaded file is kept. Its suffix stays, to tell JSON Lines from a table."""
    suffix = PurePath(name).suffix
    kept = suffix if suffix.isascii() and suffix[1:].isalnum() and len(suffix) < 10 else ""
    return Path(settings.HOME, "corpora", token + kept)


class Corpus(models.Model):
    """A labelled file to train on. It can be used once its job has read it."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="corpora")
    job = models.OneToOneField(Job, models.PROTECT, related_name="corpus")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT)
    task = models.CharField(max_length=10, choices=Task)
    name = models.CharField(max_length=255)
    file_name = models.CharField(max_length=22, default=new_token)
    digest = models.CharField(max_length=64, blank=True)  # of the file; 0.1.0 stored none
    counts = models.JSONField(null=True)
    problems = models.JSONField(default=list)  # the first of its damaged documents, as Problems

    def __str__(self) -> str:
        return self.name

    @property
    def path(self) -> Path:
        return stored_path(self.file_name, self.name)


def _corpus(name: object, hint: object = "") -> "models.ForeignKey[Corpus | None, Corpus | None]":
    return models.ForeignKey(
        Corpus,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=name,  # type: ignore[arg-type]
        help_text=hint,  # type: ignore[arg-type]
    )


class TrainedModel(models.Model):
    """A training, and the model that it gives. The model can be used once it has scores."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="trained_models")
    job = models.OneToOneField(Job, models.PROTECT, related_name="trained_model")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT)
    task = models.CharField(max_length=10, choices=Task)
    folder_name = models.CharField(max_length=22, default=new_token)

    encoder = models.CharField(_("encoder"), max_length=500)
    epochs = models.PositiveSmallIntegerField(
        _("epochs"), null=True, blank=True, validators=between(1, 200)
    )
    learning_rate = models.FloatField(
        _("learning rate"), null=True, blank=True, validators=between(1e-7, 1)
    )

    # A resolver's.
    release = models.ForeignKey(
        Release, models.PROTECT, null=True, blank=True, verbose_name=_("Release")
    )
    expert = _corpus(_("Expert corpus"))
    regime = models.CharField(_("regime"), max_length=20, choices=REGIMES, blank=True)
    threshold = models.FloatField(
        _("threshold"),
        null=True,
        blank=True,
        validators=between(0, 100),
        help_text=_("Votes, or a confidence level. Leave empty for the release's own."),
    )
    soft_targets = models.BooleanField(
        _("soft targets"), default=False, help_text=_("Learn each option's share of the votes.")
    )
    coreference = models.BooleanField(_("learn coreference too"), default=True)

    # A role model's.
    method = models.CharField(_("method"), max_length=20, choices=METHODS, blank=True)
    examples = _corpus(_("training examples"))
    dev = _corpus(_("dev examples"))
    test = _corpus(_("test examples"))
    source = _corpus(_("source for transfer"), _("Examples with other labels, to learn first."))

    progress = models.JSONField(null=True)  # the fields of the latest Progress
    scores = models.JSONField(null=True)  # {"dev": …, "test": …}, as its card has them
    size = models.PositiveBigIntegerField(default=0)

    def __str__(self) -> str:
        return _("Model %(number)s") % {"number": self.id}

    @property
    def name(self) -> str:
        return f"darega-{self.campaign_id}-model-{self.id}"

    @property
    def folder(self) -> Path:
        """Where its weights are. The parent is its own too, and holds the training's lock."""
        return Path(settings.HOME, "models", self.folder_name, "model")

    @property
    def encoder_name(self) -> str:
        return PurePath(self.encoder).name

    @property
    def corpora(self) -> list[Corpus]:
        return [c for c in (self.expert, self.examples, self.dev, self.test, self.source) if c]

    @property
    def level(self) -> float | None:
        """The threshold, or confidence level, at which it took its release's labels."""
        if not self.release:
            return None
        published = self.release.campaign_settings
        if published["rule"] == Campaign.Rule.THRESHOLD:
            return ceil(published["threshold"] if self.threshold is None else self.threshold)
        return float(published["confidence"] if self.threshold is None else self.threshold)

    @property
    def simulated(self) -> bool:
        return bool(self.release and self.release.campaign_settings["simulation"])


class Prediction(models.Model):
    """One use of a model. Only the user who asked sees it."""

    model = models.ForeignKey(TrainedModel, models.CASCADE, related_name="predictions")
    job = models.OneToOneField(Job, models.CASCADE, related_name="prediction")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    text = models.TextField(blank=True)  # for a resolver
    examples = models.JSONField(default=list)  # for a role model: {"predicate", "argument"} each
    role_model = models.ForeignKey(TrainedModel, models.SET_NULL, null=True, related_name="+")
    results = models.JSONField(null=True)  # argument records, or the examples, each with a role


class Ranking(models.Model):
    """One ordering of a campaign's questions, which puts a set's least sure ones first."""

    job = models.OneToOneField(Job, models.CASCADE, related_name="ranking")
    suggestions = models.ForeignKey("SuggestionSet", models.SET_NULL, null=True, related_name="+")
    # In place of suggestions, 0.1.0 named a model or a folder.
    model = models.ForeignKey(TrainedModel, models.SET_NULL, null=True, related_name="+")
    folder = models.TextField(blank=True)
    questions = models.PositiveIntegerField(null=True)  # how many it ranked
