"""Darega's version, and the check that every reader of a stored format makes."""

from nlp.problems import InputError, Problem, gettext_noop

VERSION = "0.2.0"

NEWER_FORMAT = gettext_noop(
    "Darega %(written_by)s wrote this in format %(found)s, but this is Darega %(version)s, which "
    "reads formats up to %(newest)s. Upgrade Darega."
)


def refuse_newer_format(*, found: int, newest: int, written_by: str, file: str) -> None:
    """Raise InputError if a release, backup or model has a later format than this code reads."""
    if found > newest:
        values: dict[str, str | int] = {
            "found": found,
            "newest": newest,
            "written_by": written_by,
            "version": VERSION,
        }
        raise InputError(Problem(NEWER_FORMAT, values, file))
