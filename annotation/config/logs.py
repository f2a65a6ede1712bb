"""A log formatter that hides links, codes, tokens and participants' ids."""

import logging
import re

_SECRET = re.compile(
    r"""
    (?<=[/('])[\w-]{22}(?![\w.-])   # a link's token, in a path or in a database's error
    | \bdarega_[\w-]{43}            # an API token
    | \bDG[2-9A-Z]{10}\b            # a completion code
    | (?<=/\?)\S+                   # a query
    """,
    re.ASCII | re.VERBOSE,
)


class SecretHidingFormatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        return _SECRET.sub("…", super().format(record))
