"""Teach one model in memory, first on a source corpus if there is one."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import torch

from nlp.problems import InputError, Problem, gettext_noop
from nlp.roles import svm
from nlp.roles.cards import score
from nlp.roles.examples import Example, read_examples
from nlp.roles.inputs import Input, Reader, make_vocabulary, words_of
from nlp.roles.morphemes import Pair, analyse
from nlp.roles.networks import Network
from nlp.roles.settings import Model, Settings
from nlp.roles.trained import Labeller
from nlp.roles.vectors import Vectors
from nlp.training.checkpoints import Checkpoint, identity_of
from nlp.training.encoders import Encoder, padded_length
from nlp.training.hardware import device
from nlp.training.loop import Group, fit
from nlp.training.progress import Point, Report

ONE_ROLE = gettext_noop("All the training examples have the same role. Add examples of another.")
MANY_ROLES = gettext_noop(
    "The training examples have more than %(limit)s different roles. "
    "Check that the column “role” holds the roles."
)

MOST_ROLES = 1000
# A voice counts as taught with this many examples, or this share of them: a stray one is no lesson.
LEAST_OF_VOICE, LEAST_SHARE_OF_VOICE = 50, 0.05
_LARGEST_BATCH, _LEAST_BATCHES = 128, 16
_RATE_DECAY = 0.9
_OUTPUT_RATE, _COMPANION_RATE = 5e-4, 4e-3  # above a transformer, and beside it

Lesson = tuple[Input, int]


class Data(NamedTuple):
    train: Sequence[Example]
    dev: Sequence[Example] = ()
    test: Sequence[Example] = ()
    source: Sequence[Example] = ()

    @classmethod
    def read(cls, train: Path, dev: Path | None, test: Path | None, source: Path | None) -> "Data":
        return cls(*(read_examples(path) if path else () for path in (train, dev, test, source)))


class Learned(NamedTuple):
    labeller: Labeller
    settings: Settings  # with the transformer's layers filled in
    curve: list[Point]


def find_vectors(settings: Settings, data: Data) -> Vectors:
    words = {word.surface for example in data.train for word in words_of(analyse(example))}
    if settings.vectors:
        return Vectors.from_file(Path(settings.vectors), words)
    return Vectors.from_encoder(settings.encoder, words)


def learn(
    settings: Settings,
    data: Data,
    vectors: Callable[[], Vectors],
    *,
    checkpoint: Path | None = None,
    progress: Report = lambda _: None,
) -> Learned:
    """Train a model with checked settings. `progress` counts a source's steps, then restarts."""
    roles, source_roles = _roles(data.train), _roles(data.source) if data.source else []
    if settings.model == Model.SVM:
        svm.check_size(len(data.train))
    pairs, source_pairs = ([analyse(e) for e in part] for part in (data.train, data.source))
    settings, encoder = _with_encoder(settings)
    vocabulary = make_vocabulary(pairs + source_pairs, settings.features or ())
    word_vectors = vectors() if settings.needs_vectors else None
    tokenization = encoder.tokenization if encoder else None
    reader = Reader(settings, vocabulary, word_vectors, encoder, tokenization)
    lessons = _lessons(reader, data.train, pairs, roles)
    if settings.model == Model.SVM:
        inputs, answers = zip(*lessons, strict=True)
        machine = svm.fit_svm(inputs, answers, len(vocabulary), progress)
        return Learned(Labeller(reader, machine, roles, _voices(pairs)), settings, [])

    torch.manual_seed(settings.seed)
    network = Network(reader, len(source_roles or roles))
    labeller = Labeller(reader, network, roles, _voices(pairs))
    identity = identity_of(settings, (data.train, data.source))
    last = Checkpoint(checkpoint, identity) if checkpoint else None
    if data.source:
        if not (last and last.path.exists()):  # which holds all that the source taught
            first = last and last._replace(path=source_checkpoint(last.path))
            taught = _lessons(reader, data.source, source_pairs, source_roles)
            _fit(network, reader, taught, settings.source_epochs, first, progress)
        torch.manual_seed(settings.seed)
        network.replace_output(len(roles))

    def dev_score() -> float | None:
        measured = score([example.role for example in data.dev], labeller.predict(data.dev))
        return measured.accuracy if measured else None

    curve = _fit(network, reader, lessons, settings.epochs, last, progress, dev_score)
    return Learned(labeller, settings, curve)


def source_checkpoint(checkpoint: Path) -> Path:
    return checkpoint.with_stem(f"source-{checkpoint.stem}")


def _roles(examples: Sequence[Example]) -> list[str]:
    roles = sorted({example.role for example in examples})
    if len(roles) < 2:
        raise InputError(Problem(ONE_ROLE))
    if len(roles) > MOST_ROLES:
        raise InputError(Problem(MANY_ROLES, {"limit": MOST_ROLES}))
    return roles


def _voices(pairs: Sequence[Pair]) -> list[str]:
    least = min(LEAST_OF_VOICE, LEAST_SHARE_OF_VOICE * len(pairs))
    counts = Counter(pair.voice for pair in pairs)
    return [voice for voice, count in counts.most_common() if count >= least]


def _with_encoder(settings: Settings) -> tuple[Settings, Encoder | None]:
    if settings.model != Model.TRANSFORMER:
        return settings, None
    encoder = Encoder(settings.encoder)
    layers = settings.layers or encoder.depth - encoder.depth // 3
    frozen = layers // 2 if settings.frozen_layers is None else settings.frozen_layers
    encoder.prepare(layers=layers, frozen=frozen, dropout=0.0)
    return settings._replace(layers=layers, frozen_layers=frozen), encoder


def _lessons(
    reader: Reader, examples: Sequence[Example], pairs: Sequence[Pair], roles: Sequence[str]
) -> list[Lesson]:
    numbers = {role: number for number, role in enumerate(roles)}
    return [(reader.read(p), numbers[e.role]) for e, p in zip(examples, pairs, strict=True)]


def _fit(
    network: Network,
    reader: Reader,
    lessons: Sequence[Lesson],
    epochs: int | None,
    checkpoint: Checkpoint | None,
    progress: Report,
    dev_score: Callable[[], float | None] = lambda: None,
) -> list[Point]:
    def loss_of(batch: Sequence[Lesson]) -> torch.Tensor:
        inputs, answers = zip(*batch, strict=True)
        return torch.nn.functional.nll_loss(network(inputs), torch.tensor(answers, device=device()))

    seed = reader.settings.seed
    rng = random.Random(seed)
    plan = [_batches(lessons, rng) for _ in range(epochs or 0)]
    return fit(
        network,
        _groups(network, reader),
        plan,
        loss_of,
        dev_score=dev_score,
        seed=seed,
        checkpoint=checkpoint,
        progress=progress,
    )


def _groups(network: Network, reader: Reader) -> list[Group]:
    rate = reader.settings.learning_rate or 0.0
    if not reader.encoder:
        return [Group(list(network.parameters()), rate)]
    transformer, *companions = network.classifiers
    return [
        *reader.encoder.groups(rate, _RATE_DECAY),
        Group(list(transformer.output.parameters()), max(rate, _OUTPUT_RATE)),
        *(Group(list(companion.parameters()), _COMPANION_RATE) for companion in companions),
    ]


def _batches(lessons: Sequence[Lesson], rng: random.Random) -> list[list[Lesson]]:
    """One epoch's shuffled batches, each of texts of like length so that little is padding."""
    size = max(min(_LARGEST_BATCH, len(lessons) // _LEAST_BATCHES), 1)
    order = rng.sample(lessons, len(lessons))
    order.sort(key=lambda lesson: padded_length(len(lesson[0].tokens)))
    batches = [order[start : start + size] for start in range(0, len(order), size)]
    rng.shuffle(batches)
    return batches
