"""Fuzz the KNP reader: it may refuse a document, but whatever it reads must be written back.

    python -m benchmarks.fuzz_knp SCRATCH FOLDER_OF_KNP_FILES -max_total_time=60

It needs `pip install atheris`.
"""

import sys

import atheris

with atheris.instrument_imports(include=["nlp"]):
    from nlp.document import CASES, Document
    from nlp.formats.knp.reader import read_knp
    from nlp.formats.knp.writer import retag
    from nlp.problems import InputError
    from nlp.questions.build import build_questions


def read(text: str) -> list[Document]:
    return [item for item in read_knp(text.split("\n"), "fuzz") if isinstance(item, Document)]


def try_input(data: bytes) -> None:
    try:
        documents = read(data.decode(errors="ignore"))
    except InputError:
        return
    for document in documents:
        build_questions(document, cases=CASES)
        assert [again.text for again in read(retag(document.knp, {}))] == [document.text]


if __name__ == "__main__":
    atheris.Setup(sys.argv, try_input)
    atheris.Fuzz()
