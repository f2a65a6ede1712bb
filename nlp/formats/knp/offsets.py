"""From a place in a document's text to a phrase of its KNP lines."""

import re
from collections.abc import Sequence
from itertools import groupby

from nlp.document import Turn
from nlp.formats.knp.layout import parts_of, places_in, words_in

# The only characters that a sentence's KNP lines may drop or spell differently.
_BLANK = re.compile(r"[\s\x00-\x1f\x7f-\x9f]")


def phrase_at(knp: str, text: str, offset: int, turns: Sequence[Turn] = ()) -> int | None:
    """The phrase that holds `text[offset]`, or None where the text was not analysed.

    The lines lack speakers' names and whatever else stands between sentences, so each sentence is
    looked for in the text.
    """
    for turn in turns:
        name = text.rfind("\n", 0, turn.start) + 1
        text = text[:name] + " " * (turn.start - name) + text[turn.start :]
    if _BLANK.match(text, offset):
        return None
    visible, wanted = _BLANK.sub("", text), len(_BLANK.sub("", text[:offset]))
    parts, position = parts_of(knp), 0
    for _, sentence in groupby(enumerate(places_in(parts)), lambda pair: pair[1].header):
        phrases = {
            index: _BLANK.sub("", "".join(word.surface for word in words_in(parts[place.part])))
            for index, place in sentence
        }
        position = visible.find("".join(phrases.values()), position)
        if not 0 <= position <= wanted:
            return None
        for index, words in phrases.items():
            position += len(words)
            if wanted < position:
                return index
    return None
