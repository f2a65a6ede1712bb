"""Printing records as JSON Lines."""

import json
import sys
from collections.abc import Iterable

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def print_records(records: Iterable[object]) -> None:
    """Write a line for each to standard output, in UTF-8 whatever the terminal's encoding."""
    sys.stdout.buffer.write("".join(f"{_encode(record)}\n" for record in records).encode())
