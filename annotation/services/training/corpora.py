"""Keeping the labelled files that models are trained on."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import ProtectedError
from django.utils.translation import gettext as _

from annotation.models import Campaign, Corpus, Job, Release, Task
from annotation.selectors.training import may_change
from annotation.services.jobs import lifecycle
from nlp.problems import InputError


def upload_corpus(
    *, campaign: Campaign, user: User, task: Task, name: str, content: IO[bytes]
) -> Corpus:
    corpus = Corpus(campaign=campaign, user=user, task=task, name=name)
    corpus.path.parent.mkdir(exist_ok=True)
    try:
        with corpus.path.open("wb") as copy:
            shutil.copyfileobj(content, copy)
        with transaction.atomic():
            corpus.job = lifecycle.queue(campaign=campaign, kind=Job.Kind.CORPUS)
            corpus.save()
    except BaseException:
        corpus.path.unlink(missing_ok=True)
        raise
    return corpus


def check_corpus(job: Job) -> None:
    """Read it as a training would, so that a fault is told now and not after a wait."""
    # Here, so that web processes and other commands do not load the readers.
    from nlp.formats.corpora import read_corpus
    from nlp.roles.examples import read_examples

    corpus = job.corpus
    with naming_files([corpus]):
        if corpus.task == Task.ROLES:
            examples = read_examples(corpus.path)
            counts = {"examples": len(examples), "roles": len({x.role for x in examples})}
        else:
            train, dev, test, problems = read_corpus(corpus.path)
            if problems and not train:
                raise InputError(problems[0])
            counts = {"train": len(train), "dev": len(dev), "test": len(test)}
            counts["damaged"] = len(problems)
    with transaction.atomic():
        lifecycle.finish(job)
        Corpus.objects.filter(id=corpus.id).update(counts=counts)


def remove_corpus(*, corpus: Corpus, user: User) -> None:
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
def naming_files(stored: list[Corpus | Release]) -> Iterator[None]:
    """Let a fault name a file as its user knows it, and not by its place on the server."""
    try:
        yield
    except InputError as error:
        file = error.problem.file
        for thing in stored:
            file = file.replace(str(thing.path), thing.name)
        raise InputError(error.problem._replace(file=file)) from error
