"""Cut a document into windows of tokens that the encoder reads at once."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from operator import attrgetter
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nlp.document import Document, Morpheme, Phrase
from nlp.resolver.features import describe_pairs, describe_phrases
from nlp.training.tokenization import Token, Tokenization

WINDOW_TOKENS = 256
_SURROGATE = re.compile(r"[\ud800-\udfff]")  # half of an emoji, which tokenizers refuse


class Window(NamedTuple):
    """A stretch of a document, with all that the network is told about it."""

    tokens: tuple[int, ...]
    phrases: range  # of the document, that it shows
    own: range  # those whose arguments are sought here; the others are context
    positions: NDArray[np.intp]  # each phrase's first and last token
    sentences: NDArray[np.intp]
    phrase_features: NDArray[np.int16]
    pair_features: NDArray[np.uint8]


class Windower:
    """Makes the windows of one encoder, which reads at most `longest` tokens at once."""

    def __init__(
        self, tokenize: Callable[[str], list[Token]], tokenization: Tokenization, longest: int
    ) -> None:
        self._tokenize, self._tokenize_word = tokenize, lru_cache(2**16)(tokenize)
        self._opening, self._closing, self._unknown, self._divides_words = tokenization
        self._room = min(longest, WINDOW_TOKENS) - max(len(self._opening) + len(self._closing), 2)

    def windows(self, document: Document) -> Iterator[Window]:
        """A document's windows, in order. Every phrase is the own phrase of exactly one."""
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
                (*tokens, *self._closing) or (self._unknown,),
                shown,
                own,
                positions.clip(0, max(len(tokens) - 1, 0)),
                np.array([phrase.sentence for phrase in phrases[part]]),
                features[part],
                describe_pairs(phrases[part], shown.start, document.turns),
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

    def _tokens(self, document: Document) -> list[Token]:
        """The tokens up to the last phrase. Each turn has a letter in place of its speaker's name.

        A model then takes nothing from what a corpus happened to call its speakers.
        """
        end = document.phrases[-1].end
        words = [word for phrase in document.phrases for word in phrase.morphemes]
        if not document.turns:
            return self._tokens_in(document.text, words, 0, end)
        tokens = self._tokens_in(document.text, words, 0, min(document.title_end, end))
        letters: dict[str, str] = {}
        for turn in document.turns:
            if turn.start < end:
                letter = letters.setdefault(turn.speaker, ascii_uppercase[len(letters) % 26])
                mark = self._tokenize_word(f"{letter}:")
                tokens += [Token(token.id, turn.start, turn.start) for token in mark]
                tokens += self._tokens_in(document.text, words, turn.start, min(turn.end, end))
        return tokens

    def _tokens_in(self, text: str, words: list[Morpheme], start: int, end: int) -> list[Token]:
        first, last = (bisect_left(words, at, key=attrgetter("start")) for at in (start, end))
        if self._divides_words:
            return [
                Token(token.id, word.start, word.end)
                for word in words[first:last]
                for token in self._tokenize_word(word.surface)
            ]
        tokens = self._tokenize(_SURROGATE.sub("\ufffd", text[start:end]))
        if start:
            tokens = [Token(token.id, start + token.start, start + token.end) for token in tokens]
        tokens = _without_markup(tokens, text, words[first:last])
        # SentencePiece's opening mark claims the first character too; it is no word's token.
        if len(tokens) > 1 and tokens[0].start == tokens[1].start:
            tokens[0] = tokens[0]._replace(end=tokens[0].start)
        return tokens


def _without_markup(tokens: list[Token], text: str, words: list[Morpheme]) -> list[Token]:
    """Drop the tokens of what the analyser skipped, such as readings and HTML tags."""
    ends = [word.end for word in words]

    def is_read(token: Token) -> bool:
        index = bisect_right(ends, token.start)
        is_in_word = index < len(words) and words[index].start < token.end
        return is_in_word or not text[token.start : token.end].strip()

    return list(filter(is_read, tokens))


def _divide(
    phrases: Sequence[Phrase], offsets: Sequence[int], room: int
) -> Iterator[tuple[range, range]]:
    """The phrases that each window shows, and those that it owns.

    After the first, a window is up to half context. It ends with a sentence where it can.
    """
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
