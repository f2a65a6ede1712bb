"""The web server. Waitress takes a request in whole before it gives it a thread.

A phone that loses its signal in the middle of a submission therefore holds up nobody.
"""

import gc
import socket
from collections.abc import Mapping
from importlib import import_module

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections
from django.http import parse_cookie
from django.urls import reverse
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser, ParsingError
from waitress.server import create_server

from annotation.selectors.accounts import api_token_for
from nlp.formats import limits

LARGEST_UPLOAD = 4 * limits.FILE_BYTES
LARGEST_FROM_STRANGERS = settings.FILE_UPLOAD_MAX_MEMORY_SIZE
_SMALL_RESPONSE = 2**20


class _GuardedParser(HTTPRequestParser):
    """Refuses a stranger's large request at its header, before any of it is put on the disk."""

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        may_be_large = self.chunked or self.content_length > LARGEST_FROM_STRANGERS
        if may_be_large and not _is_member(self.headers):
            raise ParsingError("Log in, or send a valid API token, before you upload this much.")


class _GuardedChannel(HTTPChannel):
    parser_class = _GuardedParser

    def writable(self) -> bool:
        """Leave a small response to the thread that is sending it, which says when it is done.

        The main loop would spin until then, at a tenth of the CPU that a worker's page takes.
        """
        if self.requests and self.total_outbufs_len < _SMALL_RESPONSE:
            return False
        return bool(super().writable())


def serve(listener: socket.socket) -> None:
    """Answer requests on the socket, which other processes may share, until interrupted."""
    server = create_server(
        WSGIHandler(),
        sockets=[listener],
        threads=8,
        backlog=2048,
        connection_limit=900,  # a process may usually have 1,024 files open
        asyncore_use_poll=True,
        channel_timeout=60,  # seconds of silence after which a connection is closed
        inbuf_overflow=LARGEST_FROM_STRANGERS + 1,  # less than this stays in memory
        max_request_body_size=LARGEST_UPLOAD,
        recv_bytes=65536,
        # A tunnel on this machine says that it took the request by HTTPS.
        trusted_proxy="127.0.0.1",
        trusted_proxy_headers={"x-forwarded-proto"},
        clear_untrusted_proxy_headers=False,  # the settings decide which others to believe
        ident=None,
    )
    server.channel_class = _GuardedChannel  # type: ignore[union-attr]
    reverse("campaigns")  # loads the pages now, and not for the first visitor
    gc.freeze()
    server.run()


def _is_member(headers: Mapping[str, str]) -> bool:
    close_old_connections()
    scheme, _, token = headers.get("AUTHORIZATION", "").partition(" ")
    if scheme.lower() == "bearer":
        return api_token_for(token.strip()) is not None
    key = parse_cookie(headers.get("COOKIE", "")).get(settings.SESSION_COOKIE_NAME)
    return SESSION_KEY in import_module(settings.SESSION_ENGINE).SessionStore(key)
