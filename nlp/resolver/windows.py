"""Cut a document into windows of tokens that the encoder reads at once."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nlp.document import Document, Phrase
from nlp.resolver.features import describe_pairs, describe_phrases

WINDOW_TOKENS = 256
SAMPLE = "私 は 昨日 、 駅 の 近く で 新しい 本 を 買い ました 。"


class Window(NamedTuple):
    tokens: tuple[int, ...]
    phrases: range  # of the document, that it shows
    own: range  # those whose arguments are sought here; the others are context
    positions: NDArray[np.intp]  # each phrase's first and last token
    sentences: NDArray[np.intp]
    phrase_features: NDArray[np.int16]
    pair_features: NDArray[np.uint8]


class _Token(NamedTuple):
    id: int
    start: int
    end: int


class Windower:
    def __init__(self, tokenizer: Any, longest: int) -> None:
        self._tokenizer = tokenizer
        self._opening = [] if tokenizer.cls_token_id is None else [tokenizer.cls_token_id]
        self._closing = [] if tokenizer.sep_token_id is None else [tokenizer.sep_token_id]
        self._room = min(longest, WINDOW_TOKENS) - 2
        self._word_ids = lru_cache(2**16)(self._ids)
        # A vocabulary that was made from divided words needs no more tokens for them.
        divided, joined = self._ids(SAMPLE), self._ids(SAMPLE.replace(" ", ""))
        self.divides_words = not tokenizer.is_fast or len(divided) <= len(joined)

    def windows(self, document: Document) -> Iterator[Window]:
        """Every phrase is the own phrase of exactly one window."""
        phrases = document.phrases
        if not phrases:
            return
        pieces = list(self._pieces(document))
        offsets = [0, *accumulate(len(ids) for ids, _, _ in pieces)]
        features = describe_phrases(phrases)
        for shown, own in _divide(phrases, offsets, self._room):
            part = slice(shown.start, shown.stop)
            tokens = (*self._opening, *(i for ids, _, _ in pieces[part] for i in ids))
            starts = np.array(offsets[part]) - offsets[shown.start] + len(self._opening)
            positions = starts[:, None] + [(first, last) for _, first, last in pieces[part]]
            yield Window(
                (*tokens, *self._closing) or (self._tokenizer.unk_token_id,),
                shown,
                own,
                positions.clip(0, max(len(tokens) - 1, 0)),
                np.array([phrase.sentence for phrase in phrases[part]]),
                features[part],
                describe_pairs(phrases[part], shown.start),
            )

    def _pieces(self, document: Document) -> Iterator[tuple[list[int], int, int]]:
        """Each phrase's tokens, and where among them its first and last words are.

        A token that straddles two phrases belongs to the first, so a place may be -1.
        """
        tokens = self._tokens(document)
        starts, ends = [token.start for token in tokens], [token.end for token in tokens]
        begin, most = 0, self._room // 4
        for phrase in document.phrases:
            words = [m for m in phrase.morphemes if m.pos != "特殊"] or phrase.morphemes
            end = bisect_left(starts, phrase.end)
            ids = [token.id for token in tokens[begin:end]]
            first = bisect_right(ends, words[0].start) - begin
            last = bisect_left(starts, words[-1].end) - 1 - begin
            if len(ids) > most:  # an address or a row of marks: its ends say enough
                ids, first, last = ids[: most // 2] + ids[-(most // 2) :], 0, most // 2 * 2 - 1
            yield ids, first, last
            begin = end

    def _tokens(self, document: Document) -> list[_Token]:
        if self.divides_words:
            return [
                _Token(token, word.start, word.end)
                for phrase in document.phrases
                for word in phrase.morphemes
                for token in self._word_ids(word.surface)
            ]
        found = self._tokenizer(
            document.text[: document.phrases[-1].end],
            add_special_tokens=False,
            split_special_tokens=True,
            return_offsets_mapping=True,
        )
        pairs = zip(found.input_ids, found.offset_mapping, strict=True)
        tokens = [_Token(token, start, end) for token, (start, end) in pairs]
        # SentencePiece's opening mark claims the first character too; it is no word's token.
        if len(tokens) > 1 and tokens[0].start == tokens[1].start:
            tokens[0] = tokens[0]._replace(end=tokens[0].start)
        return tokens

    def _ids(self, text: str) -> list[int]:
        found = self._tokenizer(text, add_special_tokens=False, split_special_tokens=True)
        return list(found.input_ids)


def _divide(
    phrases: Sequence[Phrase], offsets: Sequence[int], room: int
) -> Iterator[tuple[range, range]]:
    """After the first, a window is up to half context. It ends with a sentence where it can."""
    start = 0
    while start < len(phrases):
        first = max(bisect_left(offsets, offsets[start] - room // 2), start - room // 2)
        end = min(bisect_right(offsets, offsets[first] + room) - 1, first + room)
        if end < len(phrases):
            breaks = (
                i for i in range(end, start, -1) if phrases[i].sentence > phrases[i - 1].sentence
            )
            end = next(breaks, end)
        yield range(first, end), range(start, end)
        start = end
