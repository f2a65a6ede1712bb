"""What a researcher chooses about a training."""

from enum import StrEnum
from typing import NamedTuple

from nlp.problems import InputError, Problem, gettext_noop
from nlp.training import DEFAULT_ENCODER

NO_DATA = gettext_noop("There is nothing to train on. Give an expert corpus, a release, or both.")
NEEDS_EXPERT = gettext_noop("The regime %(regime)s needs an expert corpus. Give one.")
NEEDS_CROWD = gettext_noop("The regime %(regime)s needs a release. Give one.")


class Regime(StrEnum):
    """Whose labels a model learns from."""

    EXPERT = "expert"
    MIXED = "mixed"
    MIXED_THEN_EXPERT = "mixed-then-expert"  # the crowd's labels in the first epoch only
    CROWD = "crowd"

    @property
    def needs_expert(self) -> bool:
        return self != Regime.CROWD

    @property
    def needs_crowd(self) -> bool:
        return self != Regime.EXPERT


class Settings(NamedTuple):
    """A training's options. A new one needs a default that does what was done without it."""

    encoder: str = DEFAULT_ENCODER  # a name, a folder, or a trained model to go on from
    regime: Regime | None = None  # None follows from the data that is given
    threshold: float | None = None  # votes, or an adaptive campaign's level; None is the release's
    soft_targets: bool = False
    coreference: bool = True
    epochs: int = 4
    learning_rate: float = 1.2e-4  # of the encoder's top layer
    layers: int | None = None  # how many of the encoder's are used; None is the lower 3/4
    frozen_layers: int | None = None  # how many of those do not learn; None is a third
    dropout: float = 0.0  # in the encoder
    seed: int = 0
    batch_tokens: int | None = None  # None suits the device and the amount of data
    small_vocabulary: bool = False  # keep only Japanese and the commonest English tokens
    feed_forward: int | None = None  # the width to prune the encoder's inner layers to
    teacher: str | None = None  # a trained model's folder, to distil


def checked(settings: Settings, *, has_expert: bool, has_crowd: bool) -> Settings:
    """The settings with their regime, if the data that it needs is given."""
    if not has_expert and not has_crowd:
        raise InputError(Problem(NO_DATA))
    usual = Regime.MIXED_THEN_EXPERT if has_expert else Regime.CROWD
    regime = Regime(settings.regime or (usual if has_crowd else Regime.EXPERT))
    if regime.needs_expert and not has_expert:
        raise InputError(Problem(NEEDS_EXPERT, {"regime": regime.value}))
    if regime.needs_crowd and not has_crowd:
        raise InputError(Problem(NEEDS_CROWD, {"regime": regime.value}))
    return settings._replace(regime=regime)
