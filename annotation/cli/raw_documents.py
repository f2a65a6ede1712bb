"""Read the documents in a command's files, unanalysed, and say what could not be read."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from annotation.cli import intake_options as given
from nlp.document import RawDocument
from nlp.formats.records import FileReport, Found
from nlp.intake import DUPLICATE, IntakeOptions, is_fault
from nlp.intake.reading import read_sources
from nlp.intake.screening import Screen
from nlp.problems import Problem


class RawDocuments:
    """Iterate over it once. Each problem goes to standard error as it is met."""

    def __init__(self, files: Sequence[Path], options: IntakeOptions) -> None:
        self._files, self._options = files, options
        self.has_faults = False

    def __iter__(self) -> Iterator[RawDocument]:
        with closing(Screen(())) as screen:
            for found, _ in read_sources(given.sources(self._files), self._options):
                item = screen.admit(found) if isinstance(found, Found) else found
                if isinstance(item, Problem) and item.template == DUPLICATE:
                    item = found  # nobody is paid to read it again, and its id expects an answer
                if isinstance(item, Found):
                    yield item.raw
                elif isinstance(item, FileReport):
                    if item.unit and not self._options.unit:
                        note = f"Assumed one document per {item.unit}; --unit changes that."
                        print(f"{item.file}: {note}", file=sys.stderr)
                else:
                    print(item, file=sys.stderr)
                    self.has_faults |= is_fault(item)
