"""The frame around every command that needs the database."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ImproperlyConfigured, ValidationError
from django.db import OperationalError

from annotation.config import schema, startup


@contextmanager
def opened(*, migrate: bool) -> Iterator[None]:
    """Load Django and upgrade the database, and turn refusals into messages with no traceback."""
    try:
        startup.load()
        if migrate and schema.upgrade():
            from annotation.services.voting.screening import judge_waiting  # it needs Django

            judge_waiting()
        yield
    except ValidationError as error:
        fields = error.message_dict if hasattr(error, "error_dict") else {"__all__": error.messages}
        sys.exit(
            "\n".join(
                f"Error: {message}" if field == "__all__" else f"Error in {field}: {message}"
                for field, messages in fields.items()
                for message in messages
            )
        )
    except OperationalError as error:
        sys.exit(f"Error: the database cannot be used. {error}")
    except ImproperlyConfigured as error:
        sys.exit(f"Error: {error}")
