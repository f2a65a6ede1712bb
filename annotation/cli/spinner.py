"""A terminal spinner, for long work whose progress is not known."""

import sys
from contextlib import AbstractContextManager, nullcontext


def working(description: str) -> AbstractContextManager[object]:
    """A spinner, if someone is watching."""
    if not sys.stderr.isatty():
        return nullcontext()
    from rich.console import Console

    return Console(stderr=True).status(description)
