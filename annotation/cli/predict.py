"""`darega predict`: the arguments that the built-in resolver or a trained one finds."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from annotation.cli import intake_options as given
from annotation.cli.raw_documents import RawDocuments
from annotation.cli.records import print_records
from nlp.intake import IntakeOptions
from nlp.processes import use_one_blas_thread
from nlp.resolver.records import to_records

if TYPE_CHECKING:
    from nlp.resolver.trained import Resolver

app = typer.Typer(add_completion=False)

Model = Annotated[
    str, typer.Argument(metavar="MODEL", help="builtin, or the folder that darega train wrote.")
]


@app.command()
def predict(
    context: typer.Context,
    model: Model,
    files: given.Files,
    sentences: Annotated[
        str, typer.Option(metavar="N|all", help="Resolve this many sentences of each document.")
    ] = "all",
    unit: given.Unit = None,
    text_column: given.TextColumn = None,
    header_row: given.HeaderRow = None,
    title_column: given.TitleColumn = None,
    dialogue: given.Dialogue = None,
    speaker_column: given.SpeakerColumn = None,
    dialogue_column: given.DialogueColumn = None,
) -> None:
    """Print each predicate's arguments, as JSON Lines."""
    count = given.parse_sentences(sentences)
    use_one_blas_thread()  # before NumPy loads
    resolver = load_resolver(model)
    documents = RawDocuments(files, IntakeOptions(**given.reading_options(context)))
    read = written = 0
    for document, found in resolver.predict_each(documents, sentences=count):
        print_records(to_records(document, found))
        read, written = read + 1, written + len(found)
    sys.stdout.flush()
    print(f"Documents: {read}. Arguments: {written}.", file=sys.stderr)
    if documents.has_faults or not read:
        raise typer.Exit(1)


def load_resolver(model: str) -> "Resolver":
    """Load the model that a user named, and say what they should know about it."""
    from nlp.resolver.cards import folder_of, read_card
    from nlp.resolver.trained import Resolver

    folder = folder_of(model)
    card, resolver = read_card(folder), Resolver.load(folder)
    if card.simulated:
        print("This model learned from simulated workers' labels.", file=sys.stderr)
    if not card.exported:
        from nlp.training.hardware import device_name

        print(f"Running on {device_name()}.", file=sys.stderr)
    return resolver
