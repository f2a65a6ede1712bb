"""Train a role model into a folder."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from nlp.problems import InputError, Problem, gettext_noop
from nlp.roles.cards import Card, Score, score
from nlp.roles.examples import Example
from nlp.roles.learning import Data, find_vectors, learn, source_checkpoint
from nlp.roles.settings import Settings, checked
from nlp.training.folders import CHECKPOINT, claimed
from nlp.training.progress import Report

UNUSED_VECTORS = gettext_noop(
    "This model and its features use no word vectors. Leave them out, or choose another model."
)


def train(
    settings: Settings,
    *,
    out: Path,
    examples: Path,
    dev: Path | None = None,
    test: Path | None = None,
    source: Path | None = None,
    resume: bool = False,
    progress: Report = lambda _: None,
) -> Card:
    """Write a model into `out`; its card comes last, and marks it as finished.

    With `resume`, it goes on from the checkpoint in `out`, or starts if there is none.
    With a `source`, `progress` counts that corpus's steps and then starts again from the first.
    """
    settings = checked(settings, has_source=source is not None)
    if settings.vectors and not settings.needs_vectors:
        raise InputError(Problem(UNUSED_VECTORS))
    data = Data.read(examples, dev, test, source)
    with claimed(out, resume):
        return _train(settings, data, out, progress)


def _train(settings: Settings, data: Data, out: Path, progress: Report) -> Card:
    checkpoint, vectors = out / CHECKPOINT, partial(find_vectors, settings, data)
    labeller, settings, curve = learn(
        settings, data, vectors, checkpoint=checkpoint, progress=progress
    )

    def measure(held_out: Sequence[Example]) -> Score | None:
        return score([example.role for example in held_out], labeller.predict(held_out))

    card = Card(
        settings=settings,
        roles=labeller.roles,
        voices=labeller.voices,
        counts={name: len(part) for name, part in data._asdict().items()},
        curve=curve,
        dev=measure(data.dev),
        test=measure(data.test),
        tokenization=labeller.reader.tokenization,
    )
    labeller.save_weights(out)
    card.write(out)
    source_checkpoint(checkpoint).unlink(missing_ok=True)
    return card
