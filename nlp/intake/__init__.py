"""From files as people have them to documents with their questions."""

from nlp.formats.plain import UNITS
from nlp.formats.records import FileProblem, FileReport, Note
from nlp.intake.pipeline import intake, intake_documents
from nlp.intake.records import ANALYSERS, Entry, IntakeOptions, Source
from nlp.intake.report import SKIPPED, is_fault
from nlp.intake.screening import DUPLICATE, EMPTY, NOT_JAPANESE

__all__ = [
    "ANALYSERS",
    "DUPLICATE",
    "EMPTY",
    "NOT_JAPANESE",
    "SKIPPED",
    "UNITS",
    "Entry",
    "FileProblem",
    "FileReport",
    "IntakeOptions",
    "Note",
    "Source",
    "intake",
    "intake_documents",
    "is_fault",
]
