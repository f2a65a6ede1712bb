"""From a place in a document's text to a phrase of its KNP lines."""

import re

from nlp.document import Document
from nlp.formats.knp.reader import read_knp

# The only characters that KNP lines may drop or spell differently.
_BLANK = re.compile(r"[\s\x00-\x1f\x7f-\x9f]")


def phrase_at(knp: str, text: str, offset: int) -> int | None:
    """The phrase that holds `text[offset]`, or None where the text was not analysed."""
    (document,) = read_knp(knp.split("\n"), "")
    assert isinstance(document, Document), document
    before = len(_BLANK.sub("", text[:offset]))
    for index, phrase in enumerate(document.phrases):
        before -= len(_BLANK.sub("", document.text[phrase.start : phrase.end]))
        if before < 0:
            return index
    return None
