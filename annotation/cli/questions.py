"""`darega questions`: the questions that files would give, with no database."""

import json
import sys

import typer

from annotation.cli import intake_options as given
from nlp.intake import Entry, IntakeOptions, intake
from nlp.intake.report import Report
from nlp.processes import use_one_blas_thread

app = typer.Typer(add_completion=False)

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


@app.command()
def questions(
    files: given.Files,
    cases: given.Cases = "ガ",
    sentences: given.Sentences = "3",
    following: given.Following = 0,
    unit: given.Unit = None,
    text_column: given.TextColumn = None,
    analyser: given.Analyser = "builtin",
) -> None:
    """Print the questions that the files would give, as JSON Lines."""
    use_one_blas_thread()
    options = IntakeOptions(
        sentences=given.parse_sentences(sentences),
        cases=given.parse_cases(cases),
        following=following,
        unit=unit,
        text_column=text_column,
        analyser=analyser,
    )
    report = Report()
    for item in intake(given.sources(files), options, with_knp=False):
        report.add(item)
        if isinstance(item, Entry):
            records = (question.to_record(item.id, item.text) for question in item.questions)
            sys.stdout.buffer.write("".join(f"{_encode(r)}\n" for r in records).encode())
    sys.stdout.flush()
    report.close()
    given.conclude(report, unit)
