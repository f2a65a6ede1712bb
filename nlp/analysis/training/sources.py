"""Read the files that the analyser trains on besides expert corpora."""

from pathlib import Path
from typing import Any

from nlp.analysis.training.examples import Mark, MarkedDocument
from nlp.document import RawDocument
from nlp.formats.dialogue import find_turns
from nlp.formats.files.encoding import read_lines
from nlp.formats.jsonl import json_lines
from nlp.formats.records import Found
from nlp.intake import IntakeOptions, Source
from nlp.intake.reading import read_sources
from nlp.problems import InputError, Problem

NOT_MARKED = (
    'This line is not a JSON object with a "text" and its "predicates", '
    'each with a "start" and an "end" in that text and with "omitted" true or false.'
)
NO_TRAINING_LINE = 'This file has no line to train on. Give one whose "split" is train or missing.'


def read_marked(path: Path) -> list[MarkedDocument]:
    """The training documents of a JSON Lines file: those whose "split" is train or is missing."""
    documents = []
    with path.open("rb") as stream:
        for number, record in json_lines(read_lines(stream, str(path))):
            if not (isinstance(record, dict) and _is_marked(record)):
                raise InputError(Problem(NOT_MARKED, {}, str(path), number))
            if record.get("split", "train") == "train":
                raw = RawDocument(str(number), record["text"], find_turns(record["text"]))
                marks = [Mark(p["start"], p["end"], p["omitted"]) for p in record["predicates"]]
                documents.append(MarkedDocument(raw, marks))
    if not documents:
        raise InputError(Problem(NO_TRAINING_LINE, file=str(path)))
    return documents


def read_unlabelled(path: Path) -> tuple[list[RawDocument], list[Problem]]:
    """The documents of any file that a campaign could import, and what was left out."""
    items = [item for item, _ in read_sources([Source(path, str(path))], IntakeOptions())]
    documents = [item.raw for item in items if isinstance(item, Found)]
    return documents, [item for item in items if isinstance(item, Problem)]


def _is_marked(record: object) -> bool:
    match record:
        case {"text": str(text), "predicates": list(predicates)}:
            return all(_is_mark(predicate, text) for predicate in predicates)
    return False


def _is_mark(predicate: Any, text: str) -> bool:
    match predicate:
        case {"start": int(start), "end": int(end), "omitted": bool()}:
            return 0 <= start < end <= len(text)
    return False
