"""Train the network on labelled sentences, and on a teacher's reading of more."""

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
BATCH_WORDS = 1000
DROPOUT = 0.25
LEARNING_RATE = 0.004
TUNING_RATE, EMBEDDING_TUNING_RATE = 0.0015, 0.0005
TEACHER_EPOCHS, TEACHER_RATE = 5, 0.002
REWRITTEN_SHARE = 0.25  # of the labelled sentences, for the teacher to label anew


def train_network(
    labelled: Sequence[Example],
    *,
    taught: Sequence[Lesson] = (),
    base: Network | None = None,
    epochs: int,
    progress: Report,
) -> Network:
    """Learn afresh, or gently from `base`. The same sentences give the same network."""
    torch.manual_seed(0)
    from_teacher = [example for lesson in taught for example in lesson.batch.examples]
    vocabulary, counts = count_features([*labelled, *from_teacher], base)
    parser = Parser(vocabulary, counts, Sizes(), DROPOUT).to(device())
    groups = [Group(list(parser.parameters()), LEARNING_RATE)]
    if base:
        parser.start_from(base)
        others = [weights for weights in parser.parameters() if weights is not parser.embedding]
        groups = [Group(others, TUNING_RATE), Group([parser.embedding], EMBEDDING_TUNING_RATE)]
    taught = [t._replace(batch=make_batch(t.batch.examples, vocabulary)) for t in taught]
    rng, plan = Random(0), []
    for _ in range(epochs):
        loosened = [loosen(example, rng) for example in labelled]
        lessons = [*_lessons(loosened, vocabulary, rng), *taught]
        plan.append(rng.sample(lessons, len(lessons)))
    fit(parser, groups, plan, parser.loss, progress=progress)
    return parser.to_network()


def train_teacher(labelled: Sequence[Example], encoder: str, progress: Report) -> Teacher:
    torch.manual_seed(0)
    teacher, rng = Teacher(Encoder(encoder), *count_features(labelled)).to(device()), Random(0)
    lessons = _lessons(labelled, teacher.vocabulary, rng)
    plan = [rng.sample(lessons, len(lessons)) for _ in range(TEACHER_EPOCHS)]
    learning = [weights for weights in teacher.parameters() if weights.requires_grad]
    fit(teacher, [Group(learning, TEACHER_RATE)], plan, teacher.loss, progress=progress)
    return teacher


def teach(
    teacher: Teacher, labelled: Sequence[Example], unlabelled: Sequence[Example]
) -> list[Lesson]:
    """The teacher's reading of each sentence that has no tree, and of rewritten copies."""
    rng, rewriter = Random(0), Rewriter(labelled)
    rewritten = [rewriter.rewrite(e, rng) for e in labelled if rng.random() < REWRITTEN_SHARE]
    sentences = [*(e for e in labelled if not e.tree), *unlabelled, *rewritten]
    distinct = list({tuple(example.words): example for example in sentences}.values())
    with autocast():
        return [
            teacher.teach(make_batch(examples, teacher.vocabulary))
            for examples in group(distinct, BATCH_WORDS, rng)
        ]


def count_features(
    examples: Sequence[Example], base: Network | None = None
) -> tuple[Vocabulary, np.ndarray]:
    """The features that get an embedding, `base`'s among them, and how often each occurs."""
    features = b"".join(word.features for example in examples for word in example.words)
    known = base.vocabulary if base else np.zeros(1, np.uint32)
    hashes, counts = np.unique(
        np.append(known.repeat(RAREST_FEATURE), np.frombuffer(features, "<u4")), return_counts=True
    )
    commonest = np.sort(np.argsort(-counts, kind="stable")[:MOST_FEATURES])
    kept = commonest[counts[commonest] >= RAREST_FEATURE]
    return hashes[kept], counts[kept]


def _lessons(examples: Sequence[Example], vocabulary: Vocabulary, rng: Random) -> list[Lesson]:
    return [make_lesson(members, vocabulary) for members in group(examples, BATCH_WORDS, rng)]
