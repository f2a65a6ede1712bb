"""`darega analyser`: train the built-in analyser."""

from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import Progress

from nlp.analysis.builtin import analyse
from nlp.analysis.examples import make_examples
from nlp.analysis.network import Network
from nlp.analysis.training import EPOCHS, train_network
from nlp.analysis.weights import NETWORK, RANKING
from nlp.document import CASES, RawDocument
from nlp.formats.corpora import read_corpus
from nlp.problems import InputError, Problem
from nlp.questions.training import save_ranking, train_ranking

app = typer.Typer(no_args_is_help=True)


@app.callback()
def main() -> None:
    """The built-in analyser's models."""


@app.command()
def train(
    corpora: Annotated[
        list[Path],
        typer.Argument(help="Folders or archives that hold knp/ and id/."),
    ],
    out: Annotated[Path, typer.Option(file_okay=False, help="The folder for the two files.")],
    epochs: Annotated[int, typer.Option(min=1)] = EPOCHS,
) -> None:
    """Train the network and the ranking of options on the corpora's train splits."""
    console, experts = Console(stderr=True), []
    for path in corpora:
        corpus = read_corpus(path, ["train"])
        experts += corpus.train
        for problem in corpus.problems:
            typer.echo(problem, err=True)
    examples = [example for document in experts for example in make_examples(document)]
    if not examples:
        raise InputError(Problem("No training document could be read. Check id/train.id."))
    out.mkdir(parents=True, exist_ok=True)

    with Progress(console=console) as progress:
        task = progress.add_task(f"Training on {len(examples):,} sentences", total=epochs)
        trained = train_network(examples, epochs=epochs, on_epoch=lambda _: progress.advance(task))
    network_file, ranking_file = out / NETWORK, out / RANKING
    trained.save(network_file)

    raw = [RawDocument(document.id, document.text) for document in experts]
    analysed = analyse(raw, cases=CASES, network=Network.load(network_file))
    save_ranking(train_ranking(experts, analysed), ranking_file)
    typer.echo(f"{network_file}\n{ranking_file}")
