"""Showing a new token or invitation link after a redirect, though its secret is stored nowhere.

The secret is derived from a random ticket in the next page's address and from the browser's CSRF
cookie. So a reload or a double click shows the same one, and the address alone reveals nothing.
"""

from datetime import timedelta

from django.conf import settings
from django.core.signing import BadSignature, TimestampSigner
from django.http import HttpRequest, HttpResponseRedirect
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_encode

from annotation.models.tokens import new_token

SHOWN_FOR = timedelta(minutes=10)


def new_secret(request: HttpRequest) -> tuple[str, HttpResponseRedirect]:
    """A secret, and the redirect to this same page at which `secret_to_show` returns it."""
    ticket = new_token()
    address = f"{request.path}?made={_signer(request).sign(ticket)}"
    return _derived(request, ticket), HttpResponseRedirect(address)


def secret_to_show(request: HttpRequest) -> str:
    """The secret that was just made at this address, or nothing. Check that it is still in use."""
    try:
        return _derived(request, _signer(request).unsign(request.GET.get("made", ""), SHOWN_FOR))
    except BadSignature:
        return ""


def _signer(request: HttpRequest) -> TimestampSigner:
    return TimestampSigner(salt=f"{request.user.pk} {request.path}")


def _derived(request: HttpRequest, ticket: str) -> str:
    cookie = request.COOKIES.get(settings.CSRF_COOKIE_NAME, "")
    digest = salted_hmac("secret", f"{ticket} {cookie}", algorithm="sha256").digest()
    return urlsafe_base64_encode(digest)
