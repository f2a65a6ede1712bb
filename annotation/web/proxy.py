"""What changes when HTTPS ends in front of Darega, at a reverse proxy or a tunnel."""

from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port

from annotation.web.language import View


def forwarded_address(request: HttpRequest) -> IPv4Address | IPv6Address | None:
    """The last address in X-Forwarded-For, which the proxy added; a client wrote any others.

    Raises ValueError if that is no address.
    """
    entries = request.META.get("HTTP_X_FORWARDED_FOR")
    return ip_address(entries.rpartition(",")[2].strip()) if entries else None


def use_forwarded_address(get_response: View) -> View:
    """Middleware that takes the forwarded address for the client's."""

    def middleware(request: HttpRequest) -> HttpResponse:
        with suppress(ValueError):
            if address := forwarded_address(request):
                request.META["REMOTE_ADDR"] = str(address)
        return get_response(request)

    return middleware


def allow_local_cookies(get_response: View) -> View:
    """Middleware that clears cookies' secure flag on plain http://127.0.0.1, beside a tunnel.

    A script there would otherwise never send them back.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        host, _ = split_domain_port(request.META.get("HTTP_HOST", ""))
        if host in settings.LOCAL_HOSTS and not request.is_secure():
            for cookie in response.cookies.values():
                cookie["secure"] = False
        return response

    return middleware
