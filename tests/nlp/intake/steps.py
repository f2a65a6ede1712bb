"""Read files in memory without analysing them, for the readers' tests."""

import io
import zipfile

from openpyxl import Workbook

from nlp.formats.records import FileReport, Found
from nlp.intake import IntakeOptions, Source
from nlp.intake.reading import read_sources
from nlp.problems import Problem


class Read:
    """What the readers give for files, each given as its name and its text or bytes."""

    def __init__(self, files, **options):
        sources = [
            Source(content if isinstance(content, bytes) else content.encode(), name)
            for name, content in files.items()
        ]
        items = [item for item, _ in read_sources(sources, IntakeOptions(**options))]
        self.found, self.reports, self.problems = (
            [item for item in items if isinstance(item, kind)]
            for kind in (Found, FileReport, Problem)
        )
        self.texts = [found.text for found in self.found]
        self.templates = [problem.template for problem in self.problems]


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def workbook(*sheets, hidden=()):
    book, data = Workbook(), io.BytesIO()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"s{number}")
        sheet.sheet_state = "hidden" if number in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()
