"""Read the accepted questions of a release."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from nlp.document import CASES
from nlp.formats.files.archives import read_files
from nlp.problems import InputError, Problem, gettext_noop
from nlp.questions.records import Kind
from nlp.resolver.records import Asked

NOT_A_RELEASE = gettext_noop(
    "This is not one release: it should hold one questions.jsonl. "
    "Name the zip file as it was downloaded, or its unpacked folder."
)
DAMAGED_QUESTION = gettext_noop(
    "This line is not a question as a release has them. Download the release again."
)


class Label(NamedTuple):
    question: Asked
    accepted: list[int]
    votes: list[int]
    unspecified_type: str
    source: str  # crowd, reviewer or simulation
    split: str


def read_labels(release: Path, threshold: float | None = None) -> list[Label]:
    """The questions that are accepted at the threshold, or else at the release's own."""
    files = read_files(release, lambda name: name.endswith("/questions.jsonl"))
    if len(files) != 1:
        raise InputError(Problem(NOT_A_RELEASE, file=str(release)))
    ((name, lines),) = files.items()
    labels = []
    for number, line in enumerate(lines, 1):
        try:
            label = _label(json.loads(line), threshold) if line.strip() else None
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise InputError(Problem(DAMAGED_QUESTION, {}, f"{release}{name}", number)) from error
        if label:
            labels.append(label)
    return labels


def _label(record: dict[str, Any], threshold: float | None) -> Label | None:
    accepted = record["accepted"]
    if threshold is not None and record["source"] != "reviewer":
        strengths = record["strengths"] if record["status"] in ("accepted", "undecided") else []
        accepted = [option for option, strength in strengths if strength >= threshold]
    if not accepted:
        return None
    question, votes = Asked.from_record(record), [int(count) for count in record["votes"]]
    spans = [question.predicate, *(o[1:3] for o in question.options if o.kind == Kind.PHRASE)]
    if not (
        question.case in CASES
        and question.text.strip()
        and len(votes) == len(question.options)
        and all(index in range(len(votes)) for index in accepted)
        and all(0 <= start < end <= len(question.text) for start, end in spans)
    ):
        raise ValueError("the question's parts do not fit together")
    kind = next((option["type"] for option in record["options"] if "type" in option), "")
    return Label(question, accepted, votes, kind, record["source"], record["split"])
