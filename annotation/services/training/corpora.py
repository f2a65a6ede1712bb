"""Keeping the labelled files that models are trained on."""

import hashlib
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import ProtectedError
from django.utils.translation import gettext as _

from annotation.models import Campaign, Corpus, Job, Task
from annotation.selectors.training import may_change
from annotation.services.jobs import lifecycle
from nlp.problems import InputError, Problem

PROBLEMS_KEPT = 20  # of a corpus, to show


def upload_corpus(
    *, campaign: Campaign, user: User, task: Task, name: str, content: IO[bytes]
) -> Corpus:
    """Store a labelled file, and queue the job that checks it."""
    corpus = Corpus(campaign=campaign, user=user, task=task, name=name)
    with stored_copy(content, corpus.path), transaction.atomic():
        corpus.job = lifecycle.queue(campaign=campaign, kind=Job.Kind.CORPUS)
        corpus.save()
    return corpus


def check_corpus(job: Job) -> None:
    """Read a corpus as a training would, so that a fault is told now and not after a wait."""
    # Here, so that web processes and other commands do not load the readers.
    from nlp.formats.corpora import read_corpus
    from nlp.roles.examples import read_examples

    corpus = job.corpus
    names, problems = {corpus.path: corpus.name}, list[Problem]()
    with naming_files(names):
        if corpus.task == Task.ROLES:
            examples = read_examples(corpus.path)
            counts = {"examples": len(examples), "roles": len({x.role for x in examples})}
        else:
            train, dev, test, problems = read_corpus(corpus.path)
            if problems and not train:
                raise InputError(problems[0])
            counts = {"train": len(train), "dev": len(dev), "test": len(test)}
            counts["damaged"] = len(problems)
    with corpus.path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    kept = [_renamed(problem, names).to_record() for problem in problems[:PROBLEMS_KEPT]]
    with transaction.atomic():
        lifecycle.finish(job)
        Corpus.objects.filter(id=corpus.id).update(digest=digest, counts=counts, problems=kept)


def remove_corpus(*, corpus: Corpus, user: User) -> None:
    """Delete a corpus and its file, unless a model was trained on it."""
    if not may_change(corpus, user):
        raise PermissionDenied
    try:
        with transaction.atomic():
            corpus.delete()
            corpus.job.delete()
    except ProtectedError:
        raise ValidationError(_("A model uses this file. Remove the model first.")) from None
    corpus.path.unlink(missing_ok=True)


@contextmanager
def stored_copy(content: IO[bytes], path: Path) -> Iterator[None]:
    """Write an upload to the path, and remove it again if the block fails."""
    path.parent.mkdir(exist_ok=True)
    try:
        with path.open("wb") as copy:
            shutil.copyfileobj(content, copy)
        yield
    except BaseException:
        path.unlink(missing_ok=True)
        raise


@contextmanager
def naming_files(names: Mapping[Path, str]) -> Iterator[None]:
    """Let a fault name a file as its user knows it, and not by its place on the server."""
    try:
        yield
    except InputError as error:
        raise InputError(_renamed(error.problem, names)) from error


def _renamed(problem: Problem, names: Mapping[Path, str]) -> Problem:
    file = problem.file
    for path, name in names.items():
        file = file.replace(str(path), name)
    return problem._replace(file=file)
