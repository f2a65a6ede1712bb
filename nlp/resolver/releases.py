"""Read a release's questions, and the accepted ones as labels."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from nlp.document import CASES, RawDocument
from nlp.formats.files.archives import read_files
from nlp.problems import InputError, Problem, gettext_noop
from nlp.questions.records import Kind
from nlp.resolver.records import MALFORMED, Asked
from nlp.versions import refuse_newer_format

NOT_A_RELEASE = gettext_noop(
    "This is not one release: it should hold one questions.jsonl. "
    "Name the zip file as it was downloaded, or its unpacked folder."
)
DAMAGED_QUESTION = gettext_noop(
    "This line is not a question as a release has them. Download the release again."
)
DAMAGED_MANIFEST = gettext_noop("This is not a release's description. Download the release again.")

NEWEST_FORMAT = 2


class Release(NamedTuple):
    """A release as it was downloaded."""

    manifest: dict[str, Any]  # release.json
    records: list[dict[str, Any]]  # the lines of questions.jsonl


class Label(NamedTuple):
    """An accepted question."""

    question: Asked
    accepted: list[int]
    votes: list[int]
    unspecified_type: str
    source: str  # crowd, reviewer or simulation
    split: str
    document_id: str = ""

    @property
    def document(self) -> RawDocument:
        return self.question.document._replace(id=self.document_id)


def read_release(path: Path) -> Release:
    """Read a zipped or unpacked release, and check that each question's parts fit together."""
    files = read_files(path, lambda name: name.endswith(("/questions.jsonl", "/release.json")))
    names = [name for name in files if name.endswith("/questions.jsonl")]
    if len(names) != 1:
        raise InputError(Problem(NOT_A_RELEASE, file=str(path)))
    manifest_name = names[0].removesuffix("questions.jsonl") + "release.json"
    try:
        manifest = dict(json.loads("".join(files.get(manifest_name, "{}"))))
        found = int(manifest.get("format", 1))
    except MALFORMED as error:
        raise InputError(Problem(DAMAGED_MANIFEST, file=f"{path}{manifest_name}")) from error
    written_by = str(manifest.get("darega"))
    refuse_newer_format(found=found, newest=NEWEST_FORMAT, written_by=written_by, file=str(path))
    records = []
    for number, line in enumerate(files[names[0]], 1):
        try:
            if line.strip():
                records.append(_checked(json.loads(line)))
        except MALFORMED as error:
            raise InputError(Problem(DAMAGED_QUESTION, {}, f"{path}{names[0]}", number)) from error
    return Release(manifest, records)


def read_labels(path: Path, threshold: float | None = None) -> list[Label]:
    """The questions that are accepted at the threshold, or else at the release's own."""
    labels = (_label(record, threshold) for record in read_release(path).records)
    return [label for label in labels if label.accepted]


def _label(record: dict[str, Any], threshold: float | None) -> Label:
    accepted = [int(option) for option in record["accepted"]]
    if threshold is not None and record["source"] != "reviewer":
        strengths = record["strengths"] if record["status"] in ("accepted", "undecided") else []
        accepted = [int(option) for option, strength in strengths if strength >= threshold]
    question, votes = Asked.from_record(record), [int(count) for count in record["votes"]]
    kind = next((option["type"] for option in record["options"] if "type" in option), "")
    about = record["source"], record["split"], str(record["document"])
    return Label(question, accepted, votes, kind, *about)


def _checked(record: dict[str, Any]) -> dict[str, Any]:
    question, accepted, votes, *_ = _label(record, None)
    spans = [question.predicate, *(o[1:3] for o in question.options if o.kind == Kind.PHRASE)]
    if not (
        question.case in CASES
        and question.text.strip()
        and len(votes) == len(question.options)
        and all(index in range(len(votes)) for index in accepted + _label(record, 0).accepted)
        and all(0 <= start < end <= len(question.text) for start, end in spans)
        and all(0 <= turn.start <= turn.end <= len(question.text) for turn in question.turns)
    ):
        raise ValueError("the question's parts do not fit together")
    return record
