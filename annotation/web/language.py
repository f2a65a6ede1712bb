"""Which language a page is in. `?lang=en` on any address chooses, and a cookie remembers."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import translation

WORKER_PAGES = "/w/"
A_YEAR = 365 * 24 * 3600

View = Callable[[HttpRequest], HttpResponse]


def choose_language(get_response: View) -> View:
    """The middleware that sets each request's language."""
    codes = dict(settings.LANGUAGES)

    def middleware(request: HttpRequest) -> HttpResponse:
        chosen = request.GET.get("lang")
        language = chosen if chosen in codes else request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME)
        if language not in codes:
            # Workers read Japanese, whatever their browser is set to.
            for_worker = request.path.startswith(WORKER_PAGES)
            language = "ja" if for_worker else translation.get_language_from_request(request)
        with translation.override(language):
            response = get_response(request)
        if chosen in codes:
            response.set_cookie(settings.LANGUAGE_COOKIE_NAME, chosen, A_YEAR, samesite="Lax")
        return response

    return middleware
