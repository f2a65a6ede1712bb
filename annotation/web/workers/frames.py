"""Rendering workers' pages, which are the same for everyone but for one slot.

Each is rendered once a process, since a page's template costs more than its queries.
"""

from collections.abc import Callable, Hashable
from functools import lru_cache

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, QueryDict
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django.views.decorators.cache import cache_control
from django.views.decorators.csrf import csrf_exempt

_SLOT = SafeString("<slot>")  # text from users is escaped, so it can never read like this


def worker_page(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Open a view to people with no account, and keep it out of shared caches.

    It takes no CSRF token, which could go stale and cost an answer: a set's address is a secret,
    and starting one needs a cookie that other sites cannot make the browser send.
    """
    return login_not_required(csrf_exempt(cache_control(private=True, no_cache=True)(view)))


def framed(
    request: HttpRequest, template: str, slot: str = "", *, status: int = 200, **context: Hashable
) -> HttpResponse:
    """Render a page with the HTML `slot` at its `{{ slot }}`. The context holds plain values."""
    page = _frame(template, get_language(), request.META.get("QUERY_STRING", ""), **context)
    return HttpResponse(page.replace(_SLOT, slot), status=status)


@lru_cache(maxsize=256)
def _frame(template: str, language: str, query: str, **context: Hashable) -> str:
    request = {"GET": QueryDict(query)}  # for the link to the other language
    return render_to_string(template, context | {"slot": _SLOT, "request": request})
