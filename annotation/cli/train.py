"""`darega train`: train a resolver, with no server and no database."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from annotation.cli.raw_documents import RawDocuments
from annotation.cli.records import print_records
from annotation.cli.watcher import Watcher
from nlp.intake import IntakeOptions
from nlp.resolver.cards import folder_of, read_card
from nlp.resolver.settings import Regime, Settings, checked
from nlp.training.extra import require_extra

app = typer.Typer(add_completion=False)

_USUAL = Settings()


@app.command()
def train(
    out: Annotated[Path, typer.Option(metavar="MODEL", help="A new folder for the model.")],
    expert: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="CORPUS",
            help="A folder or archive with knp/ and id/. Repeat it to add more training documents.",
        ),
    ] = None,
    crowd: Annotated[
        list[Path] | None,
        typer.Option(metavar="RELEASE", help="A release, zipped or unpacked. Repeat it for more."),
    ] = None,
    encoder: Annotated[
        str,
        typer.Option(
            metavar="NAME", help="A Hugging Face name or folder, a model to go on from, or builtin."
        ),
    ] = _USUAL.encoder,
    regime: Annotated[
        Regime | None,
        typer.Option(case_sensitive=False, help="With both kinds of data, mixed-then-expert."),
    ] = None,
    threshold: Annotated[
        float | None,
        typer.Option(
            min=0, help="Votes, or an adaptive campaign's level, in place of the release's."
        ),
    ] = None,
    soft_targets: Annotated[
        bool, typer.Option("--soft-targets", help="Learn each option's share of the votes.")
    ] = False,
    coreference: Annotated[bool, typer.Option(help="Learn coreference too.")] = _USUAL.coreference,
    epochs: Annotated[int, typer.Option(min=1)] = _USUAL.epochs,
    learning_rate: Annotated[
        float, typer.Option(min=0, max=1, help="Of the encoder's top layer.")
    ] = _USUAL.learning_rate,
    layers: Annotated[
        int | None, typer.Option(min=1, help="Use only this many of the encoder's layers.")
    ] = None,
    frozen_layers: Annotated[
        int | None, typer.Option(min=0, help="How many of the lowest layers do not learn.")
    ] = None,
    dropout: Annotated[
        float, typer.Option(min=0, max=0.9, help="In the encoder.")
    ] = _USUAL.dropout,
    seed: Annotated[int, typer.Option(min=0, max=2**31)] = _USUAL.seed,
    batch_tokens: Annotated[
        int | None, typer.Option(min=64, help="Tokens in a step. By default it suits the device.")
    ] = None,
    small_vocabulary: Annotated[
        bool,
        typer.Option("--small-vocabulary", help="Keep only Japanese and common English tokens."),
    ] = False,
    feed_forward: Annotated[
        int | None, typer.Option(min=1, help="Prune the encoder's inner layers to this width.")
    ] = None,
    teacher: Annotated[
        str | None, typer.Option(metavar="MODEL", help="A larger trained model to distil.")
    ] = None,
    texts: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Unlabelled text for the teacher. Repeat it for more."),
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on from the checkpoint in MODEL.")
    ] = False,
) -> None:
    """Train a resolver, and print its dev and test scores as JSON."""
    require_extra()
    settings = Settings(
        encoder=encoder,
        regime=regime,
        threshold=threshold,
        soft_targets=soft_targets,
        coreference=coreference,
        epochs=epochs,
        learning_rate=learning_rate,
        layers=layers,
        frozen_layers=frozen_layers,
        dropout=dropout,
        seed=seed,
        batch_tokens=batch_tokens,
        small_vocabulary=small_vocabulary,
        feed_forward=feed_forward,
        teacher=teacher,
    )
    settings = checked(settings, has_expert=bool(expert), has_crowd=bool(crowd))
    if teacher:
        read_card(folder_of(teacher))  # a mistyped name fails now, not after the analysis
    elif texts:
        raise typer.BadParameter("only a --teacher can label them.", param_hint="--texts")
    # torch takes seconds to load.
    from nlp.resolver import training
    from nlp.training.hardware import device_name

    print(f"Training on {device_name()}. Reading the encoder and the data.", file=sys.stderr)
    unlabelled = list(RawDocuments(texts or (), IntakeOptions()))
    with Watcher() as watch:
        card = training.train(
            settings,
            out=out,
            expert=expert or (),
            crowd=crowd or (),
            texts=unlabelled,
            resume=resume,
            progress=watch,
        )
    for problem in card.left_out:
        print(problem, file=sys.stderr)
    if not (card.dev and card.test):
        print("A score is empty: the data lists no dev or no test documents.", file=sys.stderr)
    if card.simulated:
        print("This model learned from simulated workers' labels.", file=sys.stderr)
    print_records([{"model": str(out), **card.counts, "dev": card.dev, "test": card.test}])
