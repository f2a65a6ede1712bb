"""Middleware that makes a double click on any button behind the login act once.

A view needs only to end a successful POST with a redirect, which also makes a reload harmless.
Every rendering of a page has a CSRF token of its own, so two requests with the same fields come
from the same form on the same page. The second gets the first one's redirect and messages.
"""

from collections.abc import Callable

from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.utils.crypto import salted_hmac
from django.utils.html import conditional_escape
from django.utils.safestring import SafeString

from annotation.models.people import Submission
from annotation.services import submissions
from annotation.web.managers.access import View

SUBMISSION = "darega.submission"  # the key in `request.META` between the two halves


class ActOnce:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = self.get_response(request)
        if submission := request.META.get(SUBMISSION):
            _record(request, submission, response)
        return response

    def process_view(self, request: HttpRequest, view: View, *_: object) -> HttpResponseBase | None:
        """Answer a repeat in the view's place. It runs after the CSRF and login checks."""
        is_public = not getattr(view, "login_required", True)
        if is_public or "csrfmiddlewaretoken" not in request.POST:
            return None
        assert isinstance(request.user, User)
        submission = submissions.begin(user=request.user, digest=_digest(request))
        if not submission.location:
            request.META[SUBMISSION] = submission
            return None
        # The browser has the first response's messages only if it waited for that response.
        known = _waiting_messages(request)
        for level, html in submission.messages:
            if (level, html) not in known:
                messages.add_message(request, level, SafeString(html))
        return HttpResponseRedirect(submission.location)


def _digest(request: HttpRequest) -> str:
    """What identifies a submission. It is keyed, because a field may hold a password."""
    files = [(file.name, file.size) for _, files in request.FILES.lists() for file in files]
    sent = (request.user.pk, request.get_full_path(), list(request.POST.lists()), files)
    return salted_hmac("submission", ascii(sent), algorithm="sha256").hexdigest()


def _record(request: HttpRequest, submission: Submission, response: HttpResponseBase) -> None:
    if isinstance(response, HttpResponseRedirect):
        said = _waiting_messages(request)
        if all(level != messages.ERROR for level, _ in said):
            submissions.finish(submission=submission, location=response.url, messages=said)
            return
    submissions.forget(submission=submission)


def _waiting_messages(request: HttpRequest) -> list[tuple[int, str]]:
    """The level and HTML of each message that the next page will show."""
    storage = messages.get_messages(request)
    waiting = list(storage)
    storage.used = False  # type: ignore[union-attr]
    for message in waiting:  # a lazy translation could not be stored any more
        message.message = conditional_escape(message.message)
    return [(message.level, message.message) for message in waiting]
