"""Remembering the form that a user sent last, so that a double click acts once."""

import time
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from annotation.models.people import Submission

# The same form is a new request so long after the first has ended. It is short, because someone
# who goes back and presses again means it: votes may have come in, or a colleague undone the first.
MEMORY = timedelta(seconds=10)
PATIENCE = timedelta(minutes=2)  # for a first one that has not ended; its process may have died
POLL_SECONDS = 0.1


def begin(*, user: User, digest: str) -> Submission:
    """A new submission to act on, or the finished one (it has a `location`) that this repeats.

    Only the user's last form can be repeated. If that is being handled at this moment, wait for
    its outcome.
    """
    while True:
        now = timezone.now()
        over = ~Q(location="") & (~Q(digest=digest) | Q(updated__lt=now - MEMORY))
        with transaction.atomic():
            user.submissions.filter(over | Q(updated__lt=now - PATIENCE)).delete()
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
