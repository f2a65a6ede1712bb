"""Remembering the form that a user sent last, so that a double click acts once."""

import time
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from annotation.models.people import Submission

MEMORY = timedelta(minutes=2)  # after this, the same form is a new request
POLL_SECONDS = 0.1


def begin(*, user: User, digest: str) -> Submission:
    """A new submission to act on, or the finished one (it has a `location`) that this repeats.

    If the same form is being handled at this moment, wait for its outcome.
    """
    while True:
        # Going back and pressing a button again is meant, if something else was done in between.
        superseded = ~Q(digest=digest) & ~Q(location="")
        with transaction.atomic():
            user.submissions.filter(superseded | Q(updated__lt=timezone.now() - MEMORY)).delete()
            submission, is_new = user.submissions.get_or_create(digest=digest)
        if is_new or submission.location:
            return submission
        time.sleep(POLL_SECONDS)


def finish(*, submission: Submission, location: str, messages: list[tuple[int, str]]) -> None:
    """Record the outcome that a repeat will be given."""
    Submission.objects.filter(id=submission.id).update(
        location=location, messages=messages, updated=timezone.now()
    )


def forget(*, submission: Submission) -> None:
    """Let the same form be handled again, since this attempt changed nothing."""
    submission.delete()
