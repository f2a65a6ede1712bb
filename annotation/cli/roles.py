"""`darega roles`: train, use and compare semantic role models, with no server and no database."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from annotation.cli.records import print_records
from annotation.cli.watcher import Watcher
from nlp.roles.cards import read_card
from nlp.roles.examples import read_examples
from nlp.roles.settings import PAPER_MODELS, Feature, Model, Order, Settings, Table, checked
from nlp.training.extra import require_extra

app = typer.Typer(add_completion=False, no_args_is_help=True, help="Label semantic roles.")

_USUAL = Settings()

Examples = Annotated[
    Path, typer.Argument(metavar="TRAIN", help="Examples with roles: JSON Lines, CSV or Excel.")
]
Source = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Examples with other labels, to learn from first."),
]
EncoderName = Annotated[
    str,
    typer.Option(
        metavar="NAME", help="A Hugging Face name or folder: the transformer, or the word vectors."
    ),
]
VectorFile = Annotated[
    str, typer.Option(metavar="FILE", help="Word vectors from word2vec or fastText instead.")
]
Epochs = Annotated[int | None, typer.Option(min=1, max=1000)]
Seed = Annotated[int, typer.Option(min=0, max=2**31)]


@app.command()
def train(
    examples: Examples,
    out: Annotated[Path, typer.Option(metavar="MODEL", help="A new folder for the model.")],
    dev: Annotated[Path | None, typer.Option(metavar="FILE", help="Scored every epoch.")] = None,
    test: Annotated[Path | None, typer.Option(metavar="FILE", help="Scored at the end.")] = None,
    source: Source = None,
    model: Annotated[Model, typer.Option(case_sensitive=False)] = _USUAL.model,
    features: Annotated[
        str | None,
        typer.Option(metavar="A,B|none", help=f"Any of {', '.join(Feature)}; or the model's own."),
    ] = None,
    order: Annotated[Order | None, typer.Option(case_sensitive=False)] = None,
    encoder: EncoderName = _USUAL.encoder,
    vectors: VectorFile = "",
    epochs: Epochs = None,
    source_epochs: Epochs = None,
    learning_rate: Annotated[float | None, typer.Option(min=1e-8, max=1)] = None,
    layers: Annotated[
        int | None, typer.Option(min=1, help="Use only this many of the transformer's layers.")
    ] = None,
    frozen_layers: Annotated[
        int | None, typer.Option(min=0, help="How many of the lowest layers do not learn.")
    ] = None,
    seed: Seed = _USUAL.seed,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on from the checkpoint in MODEL.")
    ] = False,
) -> None:
    """Train a role model, and print its accuracy as JSON."""
    require_extra()
    settings = Settings(
        model=model,
        features=None if features is None else _features(features),
        order=order,
        encoder=encoder,
        vectors=vectors,
        epochs=epochs,
        source_epochs=source_epochs,
        learning_rate=learning_rate,
        layers=layers,
        frozen_layers=frozen_layers,
        seed=seed,
    )
    if source_epochs and not source:
        raise typer.BadParameter("It needs --source.", param_hint="--source-epochs")
    settings = checked(settings, has_source=source is not None)
    from nlp.roles import training  # torch takes seconds to load
    from nlp.training.hardware import device_name

    print(f"Training on {device_name()}.", file=sys.stderr)
    with Watcher("dev accuracy") as watch:
        card = training.train(
            settings,
            out=out,
            examples=examples,
            dev=dev,
            test=test,
            source=source,
            resume=resume,
            progress=watch,
        )
    scores = {"dev": card.dev and card.dev.accuracy, "test": card.test and card.test.accuracy}
    summary = {"model": str(out), "examples": card.counts, "voices": card.voices, **scores}
    print_records([summary])


@app.command()
def predict(
    model: Annotated[
        Path, typer.Argument(metavar="MODEL", help="The folder that darega roles train wrote.")
    ],
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Predicates and arguments.")],
) -> None:
    """Print each example's id and role, as JSON Lines."""
    require_extra()
    card, examples = read_card(model), read_examples(file, labelled=False)
    from nlp.roles.trained import Labeller

    roles = Labeller.load(model).predict(examples)
    print_records({"id": x.id, "role": role} for x, role in zip(examples, roles, strict=True))
    sys.stdout.flush()
    if missing := roles.count(None):
        taught = ", ".join(card.voices)
        note = f"Examples with no role: {missing}. The model knows only these voices: {taught}."
        print(note, file=sys.stderr)


@app.command()
def experiment(
    examples: Examples,
    dev: Annotated[Path, typer.Option(metavar="FILE")],
    test: Annotated[Path, typer.Option(metavar="FILE")],
    out: Annotated[
        Path, typer.Option(metavar="FOLDER", help="Keeps each result, so none is trained twice.")
    ],
    source: Source = None,
    table: Annotated[
        list[Table] | None, typer.Option(case_sensitive=False, help="Repeat it; usually all.")
    ] = None,
    model: Annotated[
        list[Model] | None,
        typer.Option(case_sensitive=False, help="Repeat it; usually the paper's five."),
    ] = None,
    trained: Annotated[
        list[Path] | None, typer.Option(metavar="MODEL", help="A trained model to compare too.")
    ] = None,
    encoder: EncoderName = _USUAL.encoder,
    vectors: VectorFile = "",
    epochs: Epochs = None,
    source_epochs: Epochs = None,
    sweep: Annotated[
        int, typer.Option(min=1, max=100, help="The most source epochs in the convergence table.")
    ] = 10,
    seed: Seed = _USUAL.seed,
) -> None:
    """Print the paper's tables for these examples, as Markdown."""
    require_extra()
    if not source and any(chosen.needs_source for chosen in table or ()):
        raise typer.BadParameter("transfer and convergence need --source.", param_hint="--table")
    for folder in trained or ():
        read_card(folder)  # now, and not after an hour
    from nlp.roles.experiment import Experiment
    from nlp.roles.learning import Data
    from nlp.roles.trials import Trials

    common = Settings(
        encoder=encoder, vectors=vectors, epochs=epochs, source_epochs=source_epochs, seed=seed
    )
    data = Data.read(examples, dev, test, source)
    trials = Trials(common, data, out, lambda name: print(f"Training {name}.", file=sys.stderr))
    tables = Experiment(trials, model or PAPER_MODELS, trained or (), sweep)
    for chosen in table or [each for each in Table if source or not each.needs_source]:
        sys.stdout.buffer.write(f"{tables.markdown(chosen)}\n\n".encode())
        sys.stdout.flush()


def _features(typed: str) -> tuple[Feature, ...]:
    names = typed.lower().replace(",", " ").replace("+", " ").split()
    try:
        return () if names == ["none"] else tuple(map(Feature, names))
    except ValueError:
        choices = ", ".join(Feature)
        raise typer.BadParameter(f"Use {choices}, or none.", param_hint="--features") from None
