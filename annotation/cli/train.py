"""`darega train`: train a resolver, with no server and no database."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from annotation.cli.watcher import Watcher
from nlp.resolver.settings import Regime, Settings, checked
from nlp.training.extra import require_extra
from nlp.training.progress import Cancelled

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
        Path | None, typer.Option(metavar="RELEASE", help="A release, zipped or unpacked.")
    ] = None,
    encoder: Annotated[
        str,
        typer.Option(
            metavar="NAME", help="A Hugging Face name or folder, or a model to go on from."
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
    )
    settings = checked(settings, has_expert=bool(expert), has_crowd=crowd is not None)
    from nlp.resolver import training  # torch takes seconds to load

    print("Reading the data and the encoder.", file=sys.stderr)
    try:
        with Watcher() as watch:
            card = training.train(
                settings, out=out, expert=expert or (), crowd=crowd, resume=resume, progress=watch
            )
    except Cancelled:
        print("Stopped. Run the same command with --resume to go on.", file=sys.stderr)
        raise typer.Exit(130) from None
    for problem in card.left_out:
        print(problem, file=sys.stderr)
    if not (card.dev and card.test):
        print("A score is empty: the data lists no dev or no test documents.", file=sys.stderr)
    if card.simulated:
        print("This model learned from simulated workers' labels.", file=sys.stderr)
    summary = {"model": str(out), **card.counts, "dev": card.dev, "test": card.test}
    print(json.dumps(summary, ensure_ascii=False))
