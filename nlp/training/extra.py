"""Check for the extra `train`, which training and all but exported models need."""

from importlib.util import find_spec

from nlp.problems import InputError, Problem, gettext_noop

MISSING_EXTRA = gettext_noop(
    "Models need PyTorch and Transformers, which are not installed. "
    "Run pip install '.[train]' in Darega's folder."
)


def has_extra() -> bool:
    return all(map(find_spec, ("torch", "transformers")))


def require_extra() -> None:
    if not has_extra():
        raise InputError(Problem(MISSING_EXTRA))
