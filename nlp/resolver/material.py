"""Gather what a training learns from and what it is measured on."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from nlp.document import Document
from nlp.formats.corpora import read_corpus
from nlp.problems import InputError, Problem, gettext_noop
from nlp.resolver.candidates import find_candidates
from nlp.resolver.experts import Annotation
from nlp.resolver.labels import Lesson, crowd_lesson, expert_lesson
from nlp.resolver.releases import Label, read_labels
from nlp.resolver.settings import Settings

NO_EXPERT_TAGS = gettext_noop(
    "None of the training documents has an argument tag. "
    "Check id/train.id, and that the files under knp/ have <rel> tags."
)
ALL_HELD_OUT = gettext_noop(
    "Every training document is also a dev or test document. List other documents in id/train.id."
)
NO_CROWD_LABELS = gettext_noop(
    "The release has no accepted question to train on, apart from those kept for measuring. "
    "Lower the threshold, or publish a release with more labels."
)


class HeldOut(NamedTuple):
    """A dev or test split: the experts' documents if there are any, or else the crowd's labels."""

    documents: list[Document]
    labels: list[Label]


class Material(NamedTuple):
    expert: list[Lesson]
    crowd: list[Lesson]
    crowd_labels: list[Label]
    dev: HeldOut
    test: HeldOut
    problems: list[Problem]


def gather(settings: Settings, expert: Sequence[Path], crowd: Path | None) -> Material:
    """The first corpus gives the dev and test documents, whose texts are never trained on."""
    labels = read_labels(crowd, settings.threshold) if crowd else []
    corpora = [read_corpus(path) for path in expert]
    for path, corpus in zip(expert, corpora, strict=True):
        if not any(phrase.tags for document in corpus.train for phrase in document.phrases):
            raise InputError(next(iter(corpus.problems), Problem(NO_EXPERT_TAGS, file=str(path))))
    if corpora:
        dev, test = HeldOut(corpora[0].dev, []), HeldOut(corpora[0].test, [])
    else:
        dev, test = (HeldOut([], [x for x in labels if x.split == s]) for s in ("dev", "test"))
    held_out = {_letters(document.text) for document in dev.documents + test.documents}

    splits = ("train", "dev") if corpora else ("train",)
    labels = [x for x in labels if x.split in splits and _letters(x.question.text) not in held_out]
    if crowd and not labels:
        raise InputError(Problem(NO_CROWD_LABELS, file=str(crowd)))
    by_text = defaultdict(list)
    for label in labels:
        by_text[label.question.text].append(label)
    documents = [d for corpus in corpora for d in corpus.train if _letters(d.text) not in held_out]
    if corpora and not documents:
        raise InputError(Problem(ALL_HELD_OUT, file=str(expert[0])))
    analysed = find_candidates([document.text for document in documents])
    return Material(
        [
            expert_lesson(candidates, Annotation(document), settings.coreference)
            for candidates, document in zip(analysed, documents, strict=True)
        ],
        [
            crowd_lesson(candidates, by_text[candidates.document.text], settings.soft_targets)
            for candidates in find_candidates(list(by_text))
            if candidates.mentions
        ],
        labels,
        dev,
        test,
        [problem for corpus in corpora for problem in corpus.problems],
    )


def _letters(text: str) -> str:
    return "".join(text.split())
