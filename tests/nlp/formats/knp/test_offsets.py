from hypothesis import given, settings

from nlp.analysis.builtin import analyse
from nlp.document import RawDocument, Turn
from nlp.formats.knp.offsets import phrase_at
from nlp.formats.knp.writer import to_knp
from tests.nlp.messy_text import messy_text

# The second speaker's name is also the first thing that they say.
DIALOGUE = RawDocument(
    "d", "Aさん：本を買った。読んだ？\nはい：はい\nAさん：よかった。",
    (Turn("Aさん", 4, 14), Turn("はい", 18, 20), Turn("Aさん", 25, 30)),
)  # fmt: skip


@settings(max_examples=40)
@given(messy_text)
def test_the_knp_lines_alone_lead_back_to_the_analysers_phrases(text):
    (document,) = analyse([RawDocument("d", text)])
    knp = to_knp(document)
    for index, phrase in enumerate(document.phrases):
        for offset in (phrase.start, phrase.end - 1):
            assert phrase_at(knp, text, offset) == index or not text[offset].isprintable()


def test_speakers_names_belong_to_no_phrase():
    (document,) = analyse([DIALOGUE])
    expected = {n: i for i, p in enumerate(document.phrases) for n in range(p.start, p.end)}
    knp, text = to_knp(document), DIALOGUE.text
    found = [phrase_at(knp, text, offset, DIALOGUE.turns) for offset in range(len(text))]
    assert found == [expected.get(offset) for offset in range(len(text))]
