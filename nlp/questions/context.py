"""Choose the part of a document that a worker reads with a question."""

import re
from bisect import bisect_right
from itertools import groupby
from operator import attrgetter

from nlp.analysis.markup import LEGEND
from nlp.analysis.sentences import find_sentences
from nlp.document import Document
from nlp.questions.records import Span

# Before the predicate's sentence come as many as fit in this many characters, and at least two.
LONGEST_CONTEXT, FEWEST_SENTENCES = 300, 2
_VISIBLE = re.compile(r"\S")


class Context:
    """`following` sentences are shown after a predicate's, even where they were not analysed."""

    def __init__(self, document: Document, following: int = 0) -> None:
        groups = (list(group) for _, group in groupby(document.phrases, attrgetter("sentence")))
        self._sentences = [Span(phrases[0].start, phrases[-1].end) for phrases in groups]
        if following and self._sentences:
            cut = self._sentences[-1].end
            self._sentences += [s for s in find_sentences(document.raw) if s.start >= cut][
                :following
            ]
        self._document, self._following = document, following
        self._turn_starts = [turn.start for turn in document.turns]

    def first_sentence(self, sentence: int) -> int:
        """The earliest that is shown with a predicate of this one."""
        sentences, text, first = self._sentences, self._document.text, sentence
        while first and text.find(LEGEND, sentences[first - 1].end, sentences[first].start) < 0:
            earlier = sentences[first - 1]
            title_end = self._document.title_end
            # A title has an allowance of its own, so that long sentences do not crowd it out.
            end = title_end if earlier.start < title_end else sentences[sentence].start
            if end - earlier.start > LONGEST_CONTEXT and sentence - first >= FEWEST_SENTENCES:
                break
            first -= 1
        return first

    def shown(self, sentence: int) -> Span:
        start = self._sentences[self.first_sentence(sentence)].start
        last = self._sentences[min(sentence + self._following, len(self._sentences) - 1)]
        return Span(self._with_speaker(start), last.end)

    def _with_speaker(self, start: int) -> int:
        """Where a turn's first sentence is shown, so is the name before it."""
        text, turns = self._document.text, self._document.turns
        number = bisect_right(self._turn_starts, start) - 1
        if number < 0 or _VISIBLE.search(text, turns[number].start, start):
            return start
        return text.rfind("\n", 0, turns[number].start) + 1
