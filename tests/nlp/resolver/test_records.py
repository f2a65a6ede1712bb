"""Whom an argument record's author and reader mean."""

import json
import re

import pytest

from darega import Resolved
from nlp.document import RawDocument
from nlp.intake.pipeline import as_found
from nlp.questions.records import Kind, Option, Span
from nlp.resolver.evaluation import read_arguments
from nlp.resolver.records import Argument, to_records

TWO = "母：渡す。\n息子：渡す。"
THREE = f"{TWO}\n父：渡す。"
PROSE = "渡す。渡す。"


def handing_over(text):
    """A document, and for each 渡す the arguments “I, to you”."""
    document = as_found(RawDocument("d", text), dialogue=text != PROSE).raw
    return document, [
        Argument(case, Span(*verb.span()), Option(kind), "", 1.0, True, verb.start())
        for verb in re.finditer("渡す", text)
        for case, kind in (("ガ", Kind.AUTHOR), ("ニ", Kind.READER))
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (TWO, [("author", "母"), ("reader", "息子"), ("reader", "息子"), ("author", "母")]),
        (THREE, [o for name in ("母", "息子", "父") for o in (("author", name), ("reader",))]),
        (PROSE, [("author",), ("reader",)] * 2),
    ],
)
def test_the_first_of_two_speakers_is_the_author_throughout(text, expected):
    records = to_records(*handing_over(text))
    assert [tuple(record["argument"].values()) for record in records] == expected


@pytest.mark.parametrize("text", [TWO, THREE, PROSE])
def test_records_are_scored_as_the_arguments_that_they_were(text, tmp_path):
    document, arguments = handing_over(text)
    lines = map(json.dumps, to_records(document, arguments))
    (tmp_path / "found.jsonl").write_text("\n".join(lines))
    read = read_arguments(tmp_path / "found.jsonl", [document])
    assert read == {document: [argument._replace(blank=None) for argument in arguments]}


def test_a_dialogue_is_filled_in_with_its_speakers_names():
    resolved = Resolved(TWO, to_records(*handing_over(TWO)))
    assert resolved.filled == "母：（母が）（息子に）渡す。\n息子：（息子が）（母に）渡す。"
    assert [str(found.argument) for found in resolved] == ["母", "息子", "息子", "母"]
    assert "<td><ins>（息子）</ins></td>" in resolved._repr_html_()
