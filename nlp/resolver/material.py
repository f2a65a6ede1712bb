"""Gather what a training learns from and what it is measured on."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from nlp.document import RawDocument
from nlp.formats.corpora import read_corpus
from nlp.problems import InputError, Problem, gettext_noop
from nlp.resolver.candidates import find_candidates
from nlp.resolver.evaluation import HeldOut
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


class Material(NamedTuple):
    """All the data of one training."""

    expert: list[Lesson]
    crowd: list[Lesson]
    crowd_labels: list[Label]
    texts: list[RawDocument]  # unlabelled, for a teacher to label
    dev: HeldOut
    test: HeldOut
    problems: list[Problem]


def gather(
    settings: Settings,
    expert: Sequence[Path],
    crowd: Sequence[Path] = (),
    texts: Sequence[RawDocument] = (),
) -> Material:
    """Read and analyse the corpora and releases.

    The first corpus gives the dev and test documents, or else the releases give their own.
    No text that is measured on is trained on, whichever source holds it.
    """
    labels = _merged_labels(crowd, settings.threshold)
    corpora = [read_corpus(path) for path in expert]
    for path, corpus in zip(expert, corpora, strict=True):
        if not any(phrase.tags for document in corpus.train for phrase in document.phrases):
            raise InputError(next(iter(corpus.problems), Problem(NO_EXPERT_TAGS, file=str(path))))
    if corpora:
        dev, test = HeldOut(corpora[0].dev, []), HeldOut(corpora[0].test, [])
    else:
        dev, test = (HeldOut([], [x for x in labels if x.split == s]) for s in ("dev", "test"))
    held_out = {_letters(document.text) for document in dev.documents + test.documents}
    held_out |= {_letters(label.question.text) for label in dev.labels + test.labels}

    splits = ("train", "dev") if corpora else ("train",)
    labels = [x for x in labels if x.split in splits and _letters(x.question.text) not in held_out]
    if crowd and not labels:
        raise InputError(Problem(NO_CROWD_LABELS, file=", ".join(map(str, crowd))))
    by_document = defaultdict(list)
    for label in labels:
        by_document[label.question.document].append(label)
    documents = [d for corpus in corpora for d in corpus.train if _letters(d.text) not in held_out]
    if corpora and not documents:
        raise InputError(Problem(ALL_HELD_OUT, file=str(expert[0])))
    analysed = find_candidates([document.raw for document in documents])
    return Material(
        [
            expert_lesson(candidates, Annotation(document), settings.coreference)
            for candidates, document in zip(analysed, documents, strict=True)
        ],
        [
            crowd_lesson(candidates, by_document[candidates.document.raw], settings.soft_targets)
            for candidates in find_candidates(list(by_document))
            if candidates.mentions
        ],
        labels,
        [document for document in texts if _letters(document.text) not in held_out],
        dev,
        test,
        [problem for corpus in corpora for problem in corpus.problems],
    )


def _merged_labels(releases: Sequence[Path], threshold: float | None) -> list[Label]:
    """A question that several releases hold, as two of one campaign do, counts once: the last."""
    labels = {}
    for release in releases:
        for label in read_labels(release, threshold):
            labels[label.question.text, label.question.case, label.question.predicate] = label
    return list(labels.values())


def _letters(text: str) -> str:
    return "".join(text.split())
