"""`darega analyser`: train the built-in analyser."""

from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.progress import Progress

from nlp.analysis.builtin import analyse
from nlp.analysis.network import Network
from nlp.analysis.training.examples import expert_examples, marked_examples, unlabelled_examples
from nlp.analysis.training.sources import read_marked, read_unlabelled
from nlp.analysis.weights import NETWORK, RANKING
from nlp.document import CASES, Document, RawDocument
from nlp.formats.corpora import read_corpus
from nlp.problems import InputError, Problem
from nlp.questions.training import save_ranking, train_ranking
from nlp.training.extra import require_extra
from nlp.training.progress import Progress as Step

EPOCHS = 10

app = typer.Typer(no_args_is_help=True)


@app.callback()
def main() -> None:
    """The built-in analyser's models."""


def _files(help: str) -> Any:
    return typer.Option(exists=True, dir_okay=False, help=f"{help} May be repeated.")


@app.command()
def train(
    corpora: Annotated[list[Path], typer.Argument(help="Folders or archives with knp/ and id/.")],
    out: Annotated[Path, typer.Option(file_okay=False, help="The folder for the two files.")],
    marked: Annotated[
        list[Path] | None, _files("JSON Lines with predicates marked as omitted or not.")
    ] = None,
    teacher: Annotated[
        str | None, typer.Option(help="An encoder, by its Hugging Face name or folder.")
    ] = None,
    unlabelled: Annotated[list[Path] | None, _files("Texts for the teacher to label.")] = None,
    base: Annotated[
        Path | None,
        typer.Option(exists=True, file_okay=False, help="A folder of weights to go on from."),
    ] = None,
    epochs: Annotated[int, typer.Option(min=1)] = EPOCHS,
) -> None:
    """Train the network and the ranking of options on the corpora's train splits."""
    if unlabelled and not teacher:
        raise typer.BadParameter("Unlabelled texts need a --teacher to label them.")
    if base and not (base / NETWORK).is_file():
        raise typer.BadParameter(f"--base must hold {NETWORK}.")
    require_extra()
    from nlp.analysis.training import recipe  # loads torch

    experts = [document for path in corpora for document in _read_experts(path)]
    if not experts:
        raise InputError(Problem("No training document could be read. Check id/train.id."))
    labelled = expert_examples(experts)
    labelled += marked_examples(
        [document for path in marked or () for document in read_marked(path)]
    )
    texts = [document for path in unlabelled or () for document in _read_texts(path)]
    out.mkdir(parents=True, exist_ok=True)

    with Progress(console=Console(stderr=True)) as bar:
        task = bar.add_task(f"Training on {len(labelled):,} labelled sentences")

        def show(progress: Step) -> None:
            bar.update(task, completed=progress.step, total=progress.steps)

        taught = []
        if teacher:
            trained_teacher = recipe.train_teacher(labelled, teacher, show)
            taught = recipe.teach(trained_teacher, labelled, unlabelled_examples(texts))
        start = Network.load(base / NETWORK) if base else None
        trained = recipe.train_network(
            labelled, taught=taught, base=start, epochs=epochs, progress=show
        )
    network_file, ranking_file = out / NETWORK, out / RANKING
    trained.save(network_file)

    raw = [document.raw for document in experts]
    analysed = analyse(raw, cases=CASES, network=Network.load(network_file))
    save_ranking(train_ranking(experts, analysed), ranking_file)
    typer.echo(f"{network_file}\n{ranking_file}")


def _read_experts(path: Path) -> list[Document]:
    corpus = read_corpus(path, ["train"])
    _report(corpus.problems)
    return corpus.train


def _read_texts(path: Path) -> list[RawDocument]:
    documents, problems = read_unlabelled(path)
    _report(problems)
    return documents


def _report(problems: list[Problem]) -> None:
    for problem in problems:
        typer.echo(problem, err=True)
