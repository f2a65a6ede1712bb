"""Train a resolver on expert corpora, releases, a teacher's answers, or all of them."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import torch

from nlp.analysis.weights import fingerprint
from nlp.document import CASES, RawDocument
from nlp.resolver.cards import Card, Scores, folder_of, read_card
from nlp.resolver.distillation import Teacher, unlabelled_examples
from nlp.resolver.evaluation import score_resolver
from nlp.resolver.labels import with_own_answers
from nlp.resolver.loss import Example, loss_of, make_examples
from nlp.resolver.material import Material, gather
from nlp.resolver.network import Network, batches
from nlp.resolver.settings import Regime, Settings, checked
from nlp.resolver.trained import Resolver
from nlp.training.checkpoints import CPU_BATCH_TOKENS, Checkpoint, identity_of, saved_batch_tokens
from nlp.training.encoders import Encoder
from nlp.training.folders import CARD, CHECKPOINT, claimed
from nlp.training.hardware import device_name, is_gpu
from nlp.training.loop import Group, fit
from nlp.training.progress import Report
from nlp.training.pruning import narrow_feed_forward

_SCORER_RATE = 1e-3
_RATE_DECAY = 0.9
_PRUNING_WINDOWS = 200
_GPU_BATCH_TOKENS = 4096
_FEWEST_STEPS = 400  # a GPU's batches grow only while the training keeps this many


def train(
    settings: Settings,
    *,
    out: Path,
    expert: Sequence[Path] = (),
    crowd: Sequence[Path] = (),
    texts: Sequence[RawDocument] = (),
    resume: bool = False,
    progress: Report = lambda _: None,
) -> Card:
    """Write a model into `out`; its card comes last, and marks it as finished.

    With `resume`, it goes on from the checkpoint in `out`, or starts if there is none.
    Data that the regime does not use is not read. `texts` are for the settings' teacher to label.
    """
    settings = checked(settings, has_expert=bool(expert), has_crowd=bool(crowd))
    with claimed(out, resume):
        torch.manual_seed(settings.seed)
        network, earlier = _start(settings)
        settings = _prepare(network.encoder, settings, is_trained=earlier is not None)
        material = gather(
            settings,
            () if settings.regime == Regime.CROWD else expert,
            () if settings.regime == Regime.EXPERT else crowd,
            texts if settings.teacher else (),
        )
        card = _train(network, settings, earlier, material, out / CHECKPOINT, progress)
        network.save(out)
        card.write(out)
    return card


def _start(settings: Settings) -> tuple[Network, Card | None]:
    """A new network on a pretrained encoder, or a trained one with its card."""
    folder = folder_of(settings.encoder)
    if (folder / CARD).is_file():
        card = read_card(folder)
        return Network.load(folder, card), card
    return Network(Encoder(settings.encoder)), None


def _prepare(encoder: Encoder, settings: Settings, is_trained: bool) -> Settings:
    """Cut and freeze the encoder, and give the settings with the layers that it then has."""
    # An encoder's top layers serve its pre-training; the time is better spent lower down.
    layers = settings.layers or encoder.depth - (0 if is_trained else encoder.depth // 4)
    frozen = layers // 3 if settings.frozen_layers is None else settings.frozen_layers
    encoder.prepare(
        layers=layers,
        frozen=frozen,
        dropout=settings.dropout,
        small_vocabulary=settings.small_vocabulary,
    )
    return settings._replace(layers=layers, frozen_layers=frozen)


def _train(
    network: Network,
    settings: Settings,
    earlier: Card | None,
    material: Material,
    checkpoint: Path,
    progress: Report,
) -> Card:
    if earlier and not earlier.only_omitted and not material.expert:
        material = _rehearsed(material, Resolver(network, earlier.cases, only_omitted=False))
    windower = network.windower()
    from_experts, from_crowd = (
        [example for lesson in lessons for example in make_examples(lesson, windower)]
        for lessons in (material.expert, material.crowd)
    )
    labelled = from_experts + from_crowd
    from_texts = unlabelled_examples(material.texts, windower)
    if settings.feed_forward:
        sample = random.Random(0).choices(labelled, k=_PRUNING_WINDOWS)
        narrow_feed_forward(
            network.encoder, settings.feed_forward, [e.window.tokens for e in sample]
        )
    teacher = None
    if settings.teacher:
        teacher = Teacher(folder_of(settings.teacher), network, labelled[0].window)
    sources = [card for card in (earlier, teacher and teacher.card) if card]

    taught = {label.question.case for label in material.crowd_labels}
    taught.update(CASES if material.expert else (), *(card.cases for card in sources))
    only_omitted = not material.expert and all(card.only_omitted for card in sources)
    resolver = Resolver(network, [case for case in CASES if case in taught], only_omitted)
    dev: Scores = {}

    def dev_score() -> float | None:
        dev.update(score_resolver(resolver, material.dev))
        return next((dev[f"{c}:zero"]["f1"] for c in CASES if f"{c}:zero" in dev), None)

    def examples_in(epoch: int) -> list[Example]:
        has_crowd = epoch == 0 or settings.regime != Regime.MIXED_THEN_EXPERT
        return (labelled if has_crowd else from_experts) + from_texts

    identity = identity_of(settings, _contents(material))
    batch_tokens = (
        settings.batch_tokens
        or saved_batch_tokens(checkpoint)
        or _suitable_batch_tokens(labelled + from_texts, settings.epochs)
    )
    settings = settings._replace(batch_tokens=batch_tokens)
    curve = fit(
        network,
        _groups(network, teacher, settings.learning_rate, batch_tokens),
        list(_epochs(settings, batch_tokens, examples_in)),
        teacher.loss_of if teacher else partial(loss_of, network),
        dev_score=dev_score,
        seed=settings.seed,
        checkpoint=Checkpoint(checkpoint, identity, batch_tokens),
        progress=progress,
    )
    return Card(
        settings=settings,
        cases=list(resolver.cases),
        only_omitted=only_omitted,
        simulated=any(card.simulated for card in sources)
        or any(label.source == "simulation" for label in material.crowd_labels),
        counts={
            "expert_documents": len(material.expert),
            "crowd_documents": len(material.crowd),
            "crowd_labels": len(material.crowd_labels),
            "unlabelled_documents": len(from_texts),
        },
        curve=curve,
        dev=dev or score_resolver(resolver, material.dev),
        test=score_resolver(resolver, material.test),
        left_out=[str(p._replace(file=Path(p.file).name)) for p in material.problems],
        tokenization=network.encoder.tokenization,
        analyser=fingerprint(),
        device=device_name(),
    )


def _rehearsed(material: Material, resolver: Resolver) -> Material:
    """The material, with what the resolver already knows about the crowd's documents."""
    cases = {label.question.case for label in material.crowd_labels}
    lessons = []
    for lesson in material.crowd:
        (beliefs,) = resolver.beliefs([lesson.candidates], None)
        lessons.append(with_own_answers(lesson, beliefs, cases))
    return material._replace(crowd=lessons)


def _suitable_batch_tokens(examples: Sequence[Example], epochs: int) -> int:
    """Small batches are as quick on a processor, but leave a GPU idle."""
    if not is_gpu():
        return CPU_BATCH_TOKENS
    tokens = epochs * sum(len(example.window.tokens) for example in examples)
    return min(max(tokens // _FEWEST_STEPS, CPU_BATCH_TOKENS), _GPU_BATCH_TOKENS)


def _groups(
    network: Network, teacher: Teacher | None, learning_rate: float, batch_tokens: int
) -> list[Group]:
    """The weights that learn. A larger batch takes fewer steps, so the encoder's are longer."""
    rate = learning_rate * math.sqrt(batch_tokens / CPU_BATCH_TOKENS)
    groups = network.encoder.groups(rate, _RATE_DECAY)
    if teacher and not network.encoder.frozen:
        # Only distillation shows the embeddings enough text to improve them.
        table = network.encoder.model.get_input_embeddings().requires_grad_(True)
        groups.append(Group(list(table.parameters()), groups[-1].learning_rate))
    heads = [*network.scorer.parameters(), *(teacher.projection.parameters() if teacher else ())]
    return [*groups, Group(heads, max(_SCORER_RATE, rate))]


def _epochs(
    settings: Settings, batch_tokens: int, examples_in: Callable[[int], list[Example]]
) -> Iterator[list[list[Example]]]:
    rng = random.Random(settings.seed)
    for epoch in range(settings.epochs):
        examples = examples_in(epoch)
        order = list(batches([example.window for example in examples], batch_tokens, rng))
        rng.shuffle(order)
        yield [[examples[index] for index in batch] for batch in order]


def _contents(material: Material) -> Iterator[object]:
    """The data as it was given, which stays the same when the analyser changes."""
    yield from (lesson.candidates.document.text for lesson in material.expert)
    for label in material.crowd_labels:
        yield label.question.text, tuple(label.question.predicate), label.accepted, label.votes
    yield from (document.text for document in material.texts)
