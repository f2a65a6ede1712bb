"""The arguments and options of every command that reads documents."""

import os
import re
import sys
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from nlp.document import CASES
from nlp.formats.files.encoding import readable
from nlp.intake import ANALYSERS, UNITS, Source
from nlp.intake.records import READING_OPTIONS
from nlp.intake.report import Report

_CASE_NAMES = {
    name: case
    for case, names in zip(CASES, ("ガ が ga", "ヲ を wo o", "ニ に ni"), strict=True)
    for name in names.split()
}


def _one_of(choices: Sequence[str], value: str) -> str:
    if value.lower() not in choices:
        raise typer.BadParameter(f"choose one of {', '.join(choices)}.")
    return value.lower()


Files = Annotated[
    list[Path],
    typer.Argument(
        metavar="FILE...",
        help="Text, JSON Lines, CSV, TSV, Excel, HTML or KNP files; "
        "folders or archives of them; - for standard input.",
        show_default=False,
    ),
]
Sentences = Annotated[
    str,
    typer.Option(metavar="N|all", help="Ask about this many sentences of each raw document."),
]
Cases = Annotated[str, typer.Option(metavar="ガ,ヲ,ニ", help="The cases to ask about.")]
Following = Annotated[
    int, typer.Option(min=0, help="Show this many sentences after the predicate's.")
]
Unit = Annotated[
    str | None,
    typer.Option(
        metavar="|".join(UNITS),
        parser=lambda value: _one_of(UNITS, value),
        help="What one document of a plain-text file is. Assumed from each file if not given.",
    ),
]
TextColumn = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The column or JSON field of the text; or a column number."),
]
HeaderRow = Annotated[
    int | None,
    typer.Option(min=0, metavar="N", help="The row of a table's header, or 0 if it has none."),
]
TitleColumn = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="A column to show above the text, and to ask nothing about."),
]
KeepColumns = Annotated[
    list[str] | None,
    typer.Option(
        "--keep-column",
        metavar="NAME",
        help="A column that goes into releases with its document. Repeat it for more.",
    ),
]
Dialogue = Annotated[
    bool | None,
    typer.Option(help="Whether the text is dialogue. Judged from its speakers if not given."),
]
SpeakerColumn = Annotated[
    str | None, typer.Option(metavar="NAME", help="The column of the speakers, if rows are turns.")
]
DialogueColumn = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The column that tells one dialogue's turns from another's."),
]
Analyser = Annotated[
    str,
    typer.Option(
        metavar="|".join(ANALYSERS),
        parser=lambda value: _one_of(ANALYSERS, value),
        help="The built-in analyser, or an installed Juman++ and KNP.",
    ),
]


def sources(files: Sequence[Path]) -> list[Source]:
    """The files, each under the name that was typed. `-` is standard input."""
    return [
        Source(sys.stdin.buffer.read(), "stdin")
        if str(path) == "-"
        else Source(path, readable(os.fsencode(path)))
        for path in files
    ]


def reading_options(context: typer.Context) -> dict[str, Any]:
    """Those of the command's options that say how to read files, and were given."""
    values = {name: context.params.get(name) for name in READING_OPTIONS}
    return {name: value for name, value in values.items() if value not in (None, (), [])}


def parse_sentences(value: str) -> int | None:
    if value.lower() == "all":
        return None
    if not value.isdecimal() or int(value) < 1:
        raise typer.BadParameter("give a number from 1 up, or all.", param_hint="--sentences")
    return int(value)


def parse_cases(value: str) -> tuple[str, ...]:
    names = re.findall(r"[a-z]+|[^\s,、格]", unicodedata.normalize("NFKC", value).lower())
    if not names or not all(name in _CASE_NAMES for name in names):
        raise typer.BadParameter(f"choose among {','.join(CASES)}.", param_hint="--cases")
    return tuple(case for case in CASES if case in map(_CASE_NAMES.get, names))


def conclude(report: Report, unit: str | None) -> None:
    """Print the report, and fail if a whole file was lost or nothing was read."""
    print(*report.lines(unit_was_given=bool(unit)), sep="\n", file=sys.stderr)
    if report.has_failed:
        raise typer.Exit(1)
