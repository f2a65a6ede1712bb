"""Check for the extra `train`, which training and all but exported models need."""

from importlib.util import find_spec

from nlp.extras import missing_extra
from nlp.problems import InputError


def has_extra() -> bool:
    return all(map(find_spec, ("torch", "transformers")))


def require_extra() -> None:
    if not has_extra():
        raise InputError(missing_extra("train"))
