"""Score a resolver, or another system's arguments, on experts' documents or a crowd's labels."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from nlp.document import Document, RawDocument
from nlp.formats.corpora import read_corpus
from nlp.formats.files.archives import read_files
from nlp.formats.files.encoding import read_lines
from nlp.problems import InputError, Problem, gettext_noop
from nlp.questions.records import Kind
from nlp.resolver.cards import Scores
from nlp.resolver.experts import Annotation
from nlp.resolver.records import MALFORMED, Argument
from nlp.resolver.releases import Label, read_labels
from nlp.resolver.scoring import score_arguments, score_labels
from nlp.resolver.trained import Resolver
from nlp.turns import Participants

NOTHING_TO_SCORE = gettext_noop(
    "There are no documents or accepted questions in the split %(split)s. Choose another split."
)
NOT_AN_ARGUMENT = gettext_noop(
    "This line is not an argument record. It needs one JSON object with a document, a case (ガ, ヲ "
    "or ニ), a predicate and an argument, as darega predict writes them."
)
OTHER_OFFSETS = gettext_noop(
    "These offsets do not fit the text of the document %(id)s. Count code points from its start, "
    "with nothing between its words or sentences."
)
OTHER_DOCUMENTS = gettext_noop(
    "No record names a document of this split, such as %(id)s. Check the ids and the split."
)

SPLITS = ("train", "dev", "test")


class HeldOut(NamedTuple):
    """A split to score on: the experts' documents if there are any, or else the crowd's labels."""

    documents: list[Document]
    labels: list[Label]

    @property
    def texts(self) -> list[RawDocument]:
        """What a system is given."""
        labelled = dict.fromkeys(label.document for label in self.labels)
        return [document.raw for document in self.documents] or list(labelled)

    def score(self, arguments: Mapping[RawDocument, Sequence[Argument]]) -> Scores:
        """The scores of the arguments that a system found in each text; none for an empty split."""
        if self.documents:
            return score_arguments((Annotation(d), arguments[d.raw]) for d in self.documents)
        return score_labels((label, arguments[label.document]) for label in self.labels)


def score_resolver(resolver: Resolver, held_out: HeldOut) -> Scores:
    return held_out.score(dict(resolver.predict_each(held_out.texts)))


def read_split(path: Path, split: str | None) -> tuple[str, HeldOut, list[Problem]]:
    """A split of a corpus or a release, with its name and the documents that could not be read.

    `split` may be "all". By default it is test, or dev where there is no test.
    """
    is_release = bool(read_files(path, lambda name: name.endswith("/questions.jsonl")))
    labels = read_labels(path) if is_release else []
    for name in [split] if split else ["test", "dev"]:
        parts = SPLITS if name == "all" else (name,)
        if is_release:
            held_out, problems = HeldOut([], [x for x in labels if x.split in parts]), []
        else:
            corpus = read_corpus(path, parts)
            held_out = HeldOut(corpus.train + corpus.dev + corpus.test, [])
            problems = corpus.problems
        if held_out.texts:
            return name, held_out, problems
    raise InputError(Problem(NOTHING_TO_SCORE, {"split": split or "test"}, str(path)))


def read_arguments(path: Path, texts: Sequence[RawDocument]) -> dict[RawDocument, list[Argument]]:
    """Each text's arguments in a file of records. Those of other documents are passed over."""
    by_id, found = {document.id: document.text for document in texts}, defaultdict(list)
    participants = {document.id: Participants(document.turns) for document in texts}
    with path.open("rb") as stream:
        lines = list(read_lines(stream, str(path)))
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
            name = str(record["document"])
            argument = Argument.from_record(record, participants.get(name, Participants(())))
        except MALFORMED as error:
            raise InputError(Problem(NOT_AN_ARGUMENT, {}, str(path), number)) from error
        if name in by_id:
            is_phrase = argument.option.kind == Kind.PHRASE
            spans = [record["predicate"], *([record["argument"]] if is_phrase else [])]
            if not all(_fits(span, by_id[name]) for span in spans):
                raise InputError(Problem(OTHER_OFFSETS, {"id": name}, str(path), number))
            found[name].append(argument)
    if not found:
        raise InputError(Problem(OTHER_DOCUMENTS, {"id": texts[0].id}, str(path)))
    return {document: found[document.id] for document in texts}


def _fits(span: Mapping[str, Any], text: str) -> bool:
    start, end = int(span["start"]), int(span["end"])
    return 0 <= start < end <= len(text) and span.get("text", text[start:end]) == text[start:end]
