"""Train a resolver on expert corpora, a release, or both."""

import hashlib
import random
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import torch

from nlp.document import CASES
from nlp.resolver.candidates import find_candidates
from nlp.resolver.cards import Card, Scores, read_card
from nlp.resolver.experts import Annotation
from nlp.resolver.loss import Example, loss_of, make_examples
from nlp.resolver.material import HeldOut, gather
from nlp.resolver.network import Network, batches
from nlp.resolver.scoring import measures, score_arguments
from nlp.resolver.settings import Regime, Settings, checked
from nlp.resolver.trained import Resolver
from nlp.resolver.windows import Windower
from nlp.training.checkpoints import Checkpoint
from nlp.training.encoders import Encoder
from nlp.training.folders import CARD, CHECKPOINT, claimed
from nlp.training.loop import Group, fit
from nlp.training.progress import Report

_SCORER_RATE = 1e-3
_RATE_DECAY = 0.9


def train(
    settings: Settings,
    *,
    out: Path,
    expert: Sequence[Path] = (),
    crowd: Path | None = None,
    resume: bool = False,
    progress: Report = lambda _: None,
) -> Card:
    """Write a model into `out`; its card comes last, and marks it as finished.

    With `resume`, it goes on from the checkpoint in `out`, or starts if there is none.
    Data that the regime does not use is not read.
    """
    settings = checked(settings, has_expert=bool(expert), has_crowd=crowd is not None)
    with claimed(out, resume):
        return _train(settings, out, expert, crowd, progress)


def _train(
    settings: Settings, out: Path, expert: Sequence[Path], crowd: Path | None, progress: Report
) -> Card:
    material = gather(
        settings,
        () if settings.regime == Regime.CROWD else expert,
        None if settings.regime == Regime.EXPERT else crowd,
    )
    torch.manual_seed(settings.seed)
    network, earlier = _start(settings)
    encoder = network.encoder
    # An encoder's top layers serve its pre-training; the time is better spent lower down.
    layers = settings.layers or encoder.depth - (0 if earlier else encoder.depth // 4)
    frozen = layers // 3 if settings.frozen_layers is None else settings.frozen_layers
    encoder.prepare(layers=layers, frozen=frozen, dropout=settings.dropout)
    settings = settings._replace(layers=layers, frozen_layers=frozen)

    windower = Windower(encoder.tokenizer, encoder.longest)
    from_experts, from_crowd = (
        [example for lesson in lessons for example in make_examples(lesson, windower)]
        for lessons in (material.expert, material.crowd)
    )
    taught = {label.question.case for label in material.crowd_labels}
    taught.update(CASES if material.expert else earlier.cases if earlier else ())
    only_omitted = not material.expert and (not earlier or earlier.only_omitted)
    resolver = Resolver(network, [case for case in CASES if case in taught], only_omitted)

    dev: Scores = {}

    def dev_score() -> float | None:
        dev.update(_measure(resolver, material.dev))
        return dev[f"{resolver.cases[0]}:zero"]["f1"] if dev else None

    checkpoint = Checkpoint(out / CHECKPOINT, _digest(settings, from_experts + from_crowd))
    curve = fit(
        network,
        [
            *encoder.groups(settings.learning_rate, _RATE_DECAY),
            Group(list(network.scorer.parameters()), max(_SCORER_RATE, settings.learning_rate)),
        ],
        _epochs(settings, from_experts, from_crowd),
        partial(loss_of, network),
        dev_score=dev_score,
        seed=settings.seed,
        checkpoint=checkpoint,
        progress=progress,
    )
    card = Card(
        settings=settings,
        cases=list(resolver.cases),
        only_omitted=only_omitted,
        simulated=bool(earlier and earlier.simulated)
        or any(label.source == "simulation" for label in material.crowd_labels),
        counts={
            "expert_documents": len(material.expert),
            "crowd_documents": len(material.crowd),
            "crowd_labels": len(material.crowd_labels),
        },
        curve=curve,
        dev=dev or _measure(resolver, material.dev),
        test=_measure(resolver, material.test),
        left_out=[str(p._replace(file=Path(p.file).name)) for p in material.problems],
    )
    resolver.save_weights(out)
    card.write(out)
    return card


def _start(settings: Settings) -> tuple[Network, Card | None]:
    folder = Path(settings.encoder)
    if (folder / CARD).is_file():
        return Resolver.load(folder).network, read_card(folder)
    return Network(Encoder(settings.encoder)), None


def _epochs(
    settings: Settings, from_experts: list[Example], from_crowd: list[Example]
) -> list[list[list[Example]]]:
    shuffler, epochs = random.Random(settings.seed), []
    for epoch in range(settings.epochs):
        is_mixed = epoch == 0 or settings.regime != Regime.MIXED_THEN_EXPERT
        examples = from_experts + from_crowd if is_mixed else from_experts
        order = list(batches([example.window for example in examples], shuffler))
        shuffler.shuffle(order)
        epochs.append([[examples[index] for index in batch] for batch in order])
    return epochs


def _measure(resolver: Resolver, held_out: HeldOut) -> Scores:
    if documents := held_out.documents:
        found = resolver.resolve(find_candidates([document.text for document in documents]))
        return score_arguments(zip(map(Annotation, documents), found, strict=True))
    labels, right = held_out.labels, Counter[str]()
    for index, shares in resolver.option_shares([label.question for label in labels]):
        right[labels[index].question.case] += shares.index(max(shares)) in labels[index].accepted
    asked = Counter(label.question.case for label in labels)
    cases = resolver.cases if labels else ()
    return {f"{case}:zero": measures(right[case], asked[case], asked[case]) for case in cases}


def _digest(settings: Settings, examples: Sequence[Example]) -> str:
    digest = hashlib.sha256(repr(settings).encode())
    for example in examples:
        digest.update(repr((example.window.tokens, example.answers)).encode())
    return digest.hexdigest()
