"""How large an input may be. docs/input.md states these for users."""

from nlp.problems import Problem, gettext_noop

MEGABYTE = 1024 * 1024

FILE_BYTES = 4096 * MEGABYTE  # a file, or all that an archive unpacks to
LINE_CHARACTERS = 4_000_000
DOCUMENT_CHARACTERS = 200_000
SENTENCE_CHARACTERS = 2_000
KNP_DOCUMENT_CHARACTERS = 50_000_000  # KNP writes some hundred characters for each one of text

LONG_DOCUMENT = gettext_noop(
    "The document is longer than %(limit)s characters. Divide it into shorter documents."
)


def long_document(file: str, line: int | None) -> Problem:
    return Problem(LONG_DOCUMENT, {"limit": DOCUMENT_CHARACTERS}, file, line)
