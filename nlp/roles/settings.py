"""What a researcher chooses about a role model."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any, NamedTuple

from nlp.problems import InputError, Problem, gettext_noop
from nlp.training import DEFAULT_ENCODER
from nlp.training.folders import known_fields

NEEDS_FEATURES = gettext_noop("The model %(model)s reads only features. Name at least one.")
NO_ORDER = gettext_noop("Only cnn, gru and bigru have an input order. Leave it out.")
NO_TRANSFER = gettext_noop("The SVM cannot learn by transfer. Leave out the source corpus.")


class Model(StrEnum):
    SVM = "svm"
    THREE_LAYER = "3lnn"
    CNN = "cnn"
    GRU = "gru"
    BIGRU = "bigru"
    TRANSFORMER = "transformer"


class Feature(StrEnum):
    BOW = "bow"  # the argument's and the predicate's morphemes
    PHSK = "phsk"  # the vectors of the argument's head and of the lemma
    TWO = "two"  # the argument's last two morphemes
    DV = "dv"  # the mean of the vectors of bow's morphemes
    LEX = "lex"  # not the paper's: what dictionaries say of both, joined with the particle


class Order(StrEnum):
    V1 = "v1"  # argument, lemma
    V2 = "v2"  # lemma, argument
    V3 = "v3"  # predicate, argument
    V4 = "v4"  # predicate, lemma, argument


class Table(StrEnum):
    """The tables that an experiment can print."""

    MODELS = "models"
    FEATURES = "features"
    TRANSFER = "transfer"
    CONVERGENCE = "convergence"
    ROLES = "roles"
    ENDINGS = "endings"
    SIZES = "sizes"

    @property
    def needs_source(self) -> bool:
        return self in (Table.TRANSFER, Table.CONVERGENCE)


class Settings(NamedTuple):
    """The choices of one training. None stands for the model's usual value."""

    model: Model = Model.TRANSFORMER
    features: tuple[Feature, ...] | None = None
    order: Order | None = None
    encoder: str = DEFAULT_ENCODER  # the transformer, and the source of vectors if no file is named
    vectors: str = ""  # a word2vec or fastText file
    epochs: int | None = None
    source_epochs: int | None = None  # on the source corpus, if one is given; usually as many
    learning_rate: float | None = None  # of the whole network, or of the transformer's top layer
    layers: int | None = None  # how many of the transformer's are used
    frozen_layers: int | None = None
    seed: int = 0

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Settings":
        """The settings in a JSON record that `_asdict` gave."""
        plain = cls(**known_fields(cls._fields, record))
        return plain._replace(
            model=Model(plain.model),
            features=None if plain.features is None else tuple(map(Feature, plain.features)),
            order=Order(plain.order) if plain.order else None,
        )

    @property
    def needs_vectors(self) -> bool:
        return bool(self.order or {Feature.PHSK, Feature.DV}.intersection(self.features or ()))

    @property
    def input_name(self) -> str:
        """The model's input, as the paper's tables write it: v2 + bow."""
        return " + ".join([*filter(None, [self.order]), *(self.features or ())])


PAPER_MODELS = tuple(model for model in Model if model != Model.TRANSFORMER)
PAPER_FEATURES = (Feature.BOW, Feature.PHSK, Feature.TWO, Feature.DV)
_PAPER = Settings(features=PAPER_FEATURES, epochs=20, learning_rate=1e-3)
# The paper's models have the inputs that did best in it.
USUAL = {
    Model.SVM: Settings(features=PAPER_FEATURES),
    Model.THREE_LAYER: _PAPER,
    Model.CNN: _PAPER._replace(features=PAPER_FEATURES[:1], order=Order.V1),
    Model.GRU: _PAPER._replace(features=PAPER_FEATURES[:3], order=Order.V2),
    Model.BIGRU: _PAPER._replace(features=(), order=Order.V2),
    Model.TRANSFORMER: Settings(features=(Feature.LEX,), epochs=3, learning_rate=2e-4),
}


def checked(settings: Settings, *, has_source: bool = False) -> Settings:
    """The settings with their model's usual values filled in, if they go together."""
    settings = Settings.from_record(settings._asdict())
    usual = USUAL[settings.model]
    features = usual.features if settings.features is None else settings.features
    if settings.order and not usual.order:
        raise InputError(Problem(NO_ORDER))
    if not features and settings.model in (Model.SVM, Model.THREE_LAYER):
        raise InputError(Problem(NEEDS_FEATURES, {"model": settings.model.value}))
    if has_source and settings.model == Model.SVM:
        raise InputError(Problem(NO_TRANSFER))
    epochs = usual.epochs and (settings.epochs or usual.epochs)
    return settings._replace(
        features=tuple(feature for feature in Feature if feature in (features or ())),
        order=settings.order or usual.order,
        epochs=epochs,
        source_epochs=(settings.source_epochs or epochs) if has_source else None,
        learning_rate=usual.learning_rate and (settings.learning_rate or usual.learning_rate),
    )
