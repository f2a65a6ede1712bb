"""`darega predict`: the arguments that a trained resolver finds."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from annotation.cli import intake_options as given
from nlp.document import RawDocument
from nlp.formats.records import Assumed, Found
from nlp.intake import DUPLICATE, SKIPPED, IntakeOptions
from nlp.intake.reading import read_sources
from nlp.intake.screening import Screen
from nlp.problems import Problem
from nlp.resolver.cards import read_card
from nlp.training.extra import require_extra

app = typer.Typer(add_completion=False)

_CHARACTERS_AT_ONCE = 30_000


@app.command()
def predict(
    model: Annotated[
        Path, typer.Argument(metavar="MODEL", help="The folder that darega train wrote.")
    ],
    files: given.Files,
    sentences: Annotated[
        str, typer.Option(metavar="N|all", help="Resolve this many sentences of each document.")
    ] = "all",
    unit: given.Unit = None,
    text_column: given.TextColumn = None,
) -> None:
    """Print each predicate's arguments, as JSON Lines."""
    require_extra()
    count = given.parse_sentences(sentences)
    if read_card(model).simulated:
        print("This model learned from simulated workers' labels.", file=sys.stderr)
    from nlp.resolver.trained import Resolver  # torch takes seconds to load

    resolver, faults = Resolver.load(model), list[Problem]()
    documents = _documents(files, IntakeOptions(unit=unit, text_column=text_column), faults)
    read = written = 0
    for batch in _batches(documents):
        read += len(batch)
        for document, found in zip(batch, resolver.predict(batch, sentences=count), strict=True):
            written += len(found)
            for argument in found:
                record = json.dumps(argument.to_record(*document), ensure_ascii=False)
                sys.stdout.buffer.write(f"{record}\n".encode())
    sys.stdout.flush()
    print(f"Documents: {read}. Arguments: {written}.", file=sys.stderr)
    if faults or not read:
        raise typer.Exit(1)


def _batches(documents: Iterator[RawDocument]) -> Iterator[list[RawDocument]]:
    batch, size = [], 0
    for document in documents:
        batch.append(document)
        if (size := size + len(document.text)) >= _CHARACTERS_AT_ONCE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _documents(
    files: Sequence[Path], options: IntakeOptions, faults: list[Problem]
) -> Iterator[RawDocument]:
    with closing(Screen(())) as screen:
        for found, _ in read_sources(given.sources(files), options):
            item = screen.admit(found) if isinstance(found, Found) else found
            if isinstance(item, Problem) and item.template == DUPLICATE:
                item = found  # nobody is paid to read it again, and its id expects an answer
            if isinstance(item, Found):
                yield RawDocument(item.id, item.text)
            elif isinstance(item, Assumed):
                note = f"Assumed one document per {item.unit}; --unit changes that."
                print(f"{item.file}: {note}", file=sys.stderr)
            else:
                print(item, file=sys.stderr)
                if item.template not in SKIPPED:
                    faults.append(item)
