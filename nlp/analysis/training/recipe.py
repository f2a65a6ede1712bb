"""Train the network on what is labelled, afresh or further, or on a teacher's reading of more."""

from collections.abc import Sequence
from random import Random

import numpy as np
import torch

from nlp.analysis.network import Network, Vocabulary
from nlp.analysis.training.batches import Lesson, group, make_batch, make_lesson
from nlp.analysis.training.examples import Example
from nlp.analysis.training.models import Parser, Sizes
from nlp.analysis.training.teacher import Teacher
from nlp.analysis.training.variations import Rewriter, loosen
from nlp.training.encoders import Encoder
from nlp.training.hardware import autocast, device
from nlp.training.loop import Group, fit
from nlp.training.progress import Report

RAREST_FEATURE = 3
MOST_FEATURES = 75_000  # keeps the weights' file at about 8 MB
LEARNING_RATE = 0.004
TUNING_RATE, EMBEDDING_TUNING_RATE = 0.0015, 0.0005
TEACHER_EPOCHS = 4
# Words in a batch.
PLAIN_BATCH, TEACHER_BATCH, STUDENT_BATCH = 1000, 2000, 5000
# A student has text enough not to learn it by heart.
PLAIN_DROPOUT, STUDENT_DROPOUT = 0.25, 0.08
# How many rewritten copies of each sentence the teacher labels.
LABELLED_REWRITES, UNLABELLED_REWRITES = 5, 1


def train_network(labelled: Sequence[Example], *, epochs: int, progress: Report) -> Network:
    """Learn from the labelled sentences alone. The same ones give the same network."""
    torch.manual_seed(0)
    parser = Parser(*count_features(labelled), Sizes(), PLAIN_DROPOUT).to(device())
    lessons = labelled_epochs(labelled, parser.vocabulary, epochs, PLAIN_BATCH)
    return _learn(parser, lessons, progress)


def tune_network(
    base: Network, labelled: Sequence[Example], *, epochs: int, progress: Report
) -> Network:
    """Go on from a trained network, gently, so that it keeps what it knows."""
    torch.manual_seed(0)
    seen, seen_counts = count_features(labelled)
    vocabulary = np.union1d(base.vocabulary, seen)
    counts = np.full(len(vocabulary), RAREST_FEATURE)
    counts[vocabulary.searchsorted(seen)] = seen_counts
    parser = Parser(vocabulary, counts, Sizes(), PLAIN_DROPOUT).to(device())
    parser.start_from(base)
    others = [weights for weights in parser.parameters() if weights is not parser.embedding]
    groups = [Group(others, TUNING_RATE), Group([parser.embedding], EMBEDDING_TUNING_RATE)]
    lessons = labelled_epochs(labelled, vocabulary, epochs, PLAIN_BATCH)
    fit(parser, groups, lessons, parser.loss, progress=progress)
    return parser.to_network()


def distil_network(
    labelled: Sequence[Example],
    unlabelled: Sequence[Example],
    encoder: str,
    *,
    epochs: int,
    progress: Report,
) -> Network:
    """Train a teacher on the labelled sentences, and learn from its reading of all of them."""
    torch.manual_seed(0)
    vocabulary, counts = count_features([*labelled, *unlabelled])
    teacher = Teacher(Encoder(encoder), vocabulary, counts).to(device())
    expert_lessons = labelled_epochs(labelled, vocabulary, TEACHER_EPOCHS, TEACHER_BATCH)
    fit(teacher, teacher.groups, expert_lessons, teacher.loss, progress=progress)

    with autocast():
        groups = student_groups(labelled, unlabelled)
        lessons = [teacher.teach(make_batch(examples, vocabulary)) for examples in groups]
    student, rng = Parser(vocabulary, counts, Sizes(), STUDENT_DROPOUT).to(device()), Random(0)
    return _learn(student, [rng.sample(lessons, len(lessons)) for _ in range(epochs)], progress)


def count_features(examples: Sequence[Example]) -> tuple[Vocabulary, np.ndarray]:
    """The features that get an embedding, and how often each occurs."""
    features = b"".join(word.features for example in examples for word in example.words)
    unknown = np.zeros(RAREST_FEATURE, np.uint32)
    hashes, counts = np.unique(
        np.append(unknown, np.frombuffer(features, "<u4")), return_counts=True
    )
    commonest = np.sort(np.argsort(-counts, kind="stable")[:MOST_FEATURES])
    kept = commonest[counts[commonest] >= RAREST_FEATURE]
    return hashes[kept], counts[kept]


def labelled_epochs(
    examples: Sequence[Example], vocabulary: Vocabulary, epochs: int, words: int
) -> list[list[Lesson]]:
    """Each epoch's lessons, in which the sentences are loosened afresh."""
    rng, all_epochs = Random(0), []
    for _ in range(epochs):
        groups = group([loosen(example, rng) for example in examples], words, rng)
        lessons = [make_lesson(members, vocabulary) for members in groups]
        all_epochs.append(rng.sample(lessons, len(lessons)))
    return all_epochs


def student_groups(
    labelled: Sequence[Example], unlabelled: Sequence[Example]
) -> list[list[Example]]:
    """Every sentence and its rewritten copies, in batches for the teacher to label."""
    rng, written = Random(0), [*labelled, *unlabelled]
    rewriter = Rewriter(written)
    sources = [*labelled] * LABELLED_REWRITES + [*unlabelled] * UNLABELLED_REWRITES
    rewritten = [rewriter.rewrite(example, rng) for example in sources]
    return list(group(written + rewritten, STUDENT_BATCH, rng))


def _learn(parser: Parser, epochs: Sequence[Sequence[Lesson]], progress: Report) -> Network:
    weights = Group(list(parser.parameters()), LEARNING_RATE)
    fit(parser, [weights], epochs, parser.loss, progress=progress)
    return parser.to_network()
