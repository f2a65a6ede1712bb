"""`darega questions`: the questions that files would give, with no database."""

import sys
from typing import Annotated

import typer

from annotation.cli import intake_options as given
from annotation.cli.records import print_records
from nlp.intake import Entry, IntakeOptions, intake
from nlp.intake.report import Report
from nlp.processes import use_one_blas_thread

app = typer.Typer(add_completion=False)


@app.command()
def questions(
    context: typer.Context,
    files: given.Files,
    cases: given.Cases = "ガ",
    sentences: Annotated[
        str | None,
        typer.Option(
            metavar="N|all",
            help="Ask about this many sentences of each raw document. "
            "If not given: 3, or all of a dialogue.",
        ),
    ] = None,
    following: given.Following = 0,
    unit: given.Unit = None,
    text_column: given.TextColumn = None,
    header_row: given.HeaderRow = None,
    title_column: given.TitleColumn = None,
    dialogue: given.Dialogue = None,
    speaker_column: given.SpeakerColumn = None,
    dialogue_column: given.DialogueColumn = None,
    analyser: given.Analyser = "builtin",
) -> None:
    """Print the questions that the files would give, as JSON Lines."""
    use_one_blas_thread()
    options = IntakeOptions(
        sentences=given.parse_sentences("3" if sentences is None else sentences),
        cut_dialogues=sentences is not None,
        cases=given.parse_cases(cases),
        following=following,
        analyser=analyser,
        **given.reading_options(context),
    )
    report = Report()
    for item in intake(given.sources(files), options, with_knp=False):
        report.add(item)
        if isinstance(item, Entry):
            print_records(question.to_record(item.id, item.text) for question in item.questions)
    sys.stdout.flush()
    report.close()
    given.conclude(report, unit)
