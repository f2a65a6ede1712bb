"""Showing a service's refusal on the form that asked for it."""

from collections.abc import Iterator
from contextlib import contextmanager

from django import forms
from django.core.exceptions import ValidationError

from annotation.selectors.jobs import worded
from nlp.problems import InputError


@contextmanager
def showing_refusals(form: forms.BaseForm) -> Iterator[None]:
    """Put a service's refusal on the form, which keeps what was typed."""
    try:
        yield
    except InputError as error:
        form.add_error(None, worded(error.problem.to_record()))
    except ValidationError as refusal:
        form.add_error(None, refusal)
