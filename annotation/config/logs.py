"""Logs name the page that failed, but not the secret in its address."""

import logging
import re

_SECRET = re.compile(r"(?<=/)[\w-]{22}(?=/)", re.ASCII)


class SecretHidingFormatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        return f"{self.formatTime(record)} {record.levelname} {_SECRET.sub('…', record.message)}"
