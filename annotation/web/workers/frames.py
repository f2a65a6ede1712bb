"""Pages that are the same for every worker, but for one slot. Each is rendered once a process."""

from collections.abc import Hashable
from functools import lru_cache

from django.http import HttpRequest, HttpResponse, QueryDict
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import get_language

_SLOT = SafeString("<slot>")  # text from users is escaped, so it can never read like this


def framed(
    request: HttpRequest, template: str, slot: str = "", *, status: int = 200, **context: Hashable
) -> HttpResponse:
    """`slot` is HTML, for the template's `{{ slot }}`. The context holds plain values only."""
    page = _frame(template, get_language(), request.META.get("QUERY_STRING", ""), **context)
    return HttpResponse(page.replace(_SLOT, slot), status=status)


@lru_cache(maxsize=256)
def _frame(template: str, language: str, query: str, **context: Hashable) -> str:
    request = {"GET": QueryDict(query)}  # for the link to the other language
    return render_to_string(template, context | {"slot": _SLOT, "request": request})
