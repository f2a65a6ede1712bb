from hypothesis import given, settings

from nlp.analysis.builtin import analyse
from nlp.document import RawDocument
from nlp.formats.knp.offsets import phrase_at
from nlp.formats.knp.writer import to_knp
from tests.nlp.messy_text import messy_text


@settings(max_examples=40)
@given(messy_text)
def test_the_knp_lines_alone_lead_back_to_the_analysers_phrases(text):
    (document,) = analyse([RawDocument("d", text)])
    knp = to_knp(document)
    for index, phrase in enumerate(document.phrases):
        for offset in (phrase.start, phrase.end - 1):
            assert phrase_at(knp, text, offset) == index or not text[offset].isprintable()
