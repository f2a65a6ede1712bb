"""From files as people have them to documents with their questions."""

from nlp.formats.plain import UNITS
from nlp.formats.records import Assumed, FileProblem
from nlp.intake.pipeline import intake
from nlp.intake.records import ANALYSERS, Entry, IntakeOptions, Source
from nlp.intake.report import SKIPPED
from nlp.intake.screening import DUPLICATE, EMPTY, NOT_JAPANESE

__all__ = [
    "ANALYSERS",
    "DUPLICATE",
    "EMPTY",
    "NOT_JAPANESE",
    "SKIPPED",
    "UNITS",
    "Assumed",
    "Entry",
    "FileProblem",
    "IntakeOptions",
    "Source",
    "intake",
]
