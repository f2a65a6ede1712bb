"""`darega evaluate`: score a resolver, or another system's output, on a corpus or a release."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from annotation.cli.predict import load_resolver
from annotation.cli.records import print_records
from nlp.processes import use_one_blas_thread

app = typer.Typer(add_completion=False)


class Split(StrEnum):
    TRAIN = "train"
    DEV = "dev"
    TEST = "test"
    ALL = "all"


@app.command()
def evaluate(
    model: Annotated[
        str,
        typer.Argument(
            metavar="MODEL",
            help="builtin, a model's folder, or a file of any system's argument records.",
        ),
    ],
    data: Annotated[
        Path, typer.Argument(metavar="CORPUS|RELEASE", help="A folder, or an archive of one.")
    ],
    split: Annotated[
        Split | None,
        typer.Option(case_sensitive=False, help="By default test, or dev if there is no test."),
    ] = None,
) -> None:
    """Print precision, recall and F1 for each case, as JSON."""
    use_one_blas_thread()  # before NumPy loads
    from nlp.resolver.evaluation import read_arguments, read_split, score_resolver

    is_records = model != "builtin" and Path(model).exists() and not Path(model).is_dir()
    resolver = None if is_records else load_resolver(model)
    name, held_out, problems = read_split(data, split)
    for problem in problems:
        print(problem, file=sys.stderr)
    if any(label.source == "simulation" for label in held_out.labels):
        print("These labels are simulated workers'.", file=sys.stderr)
    if resolver:
        scores = score_resolver(resolver, held_out)
    else:
        scores = held_out.score(read_arguments(Path(model), held_out.texts))
    print_records([{"split": name, "documents": len(held_out.texts), **scores}])
