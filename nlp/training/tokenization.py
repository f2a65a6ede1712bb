"""How an encoder expects its text: between which special tokens, and whether as divided words."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

SAMPLE = "私 は 昨日 、 駅 の 近く で 新しい 本 を 買い ました 。"

_JAPANESE_PIECE = re.compile(r"▁?[ぁ-ヿ一-鿿]+")
# Of the Japanese pieces, about half start a word in a vocabulary that was made from divided
# words, and at most a tenth in one that was made from raw text.
_WORD_START_SHARE = 0.3


class Token(NamedTuple):
    id: int
    start: int
    end: int


class Tokenization(NamedTuple):
    """A model's card keeps this, so that the model always reads text as it was trained to."""

    opening: Sequence[int]  # the special tokens before a text
    closing: Sequence[int]
    unknown: int
    divides_words: bool  # it takes the analyser's words one by one, rather than raw text


def infer_tokenization(tokenizer: Any) -> Tokenization:
    """Find out what a Transformers tokenizer adds to a text, and what text it was made from."""
    plain, marked = _ids(tokenizer, SAMPLE), list(tokenizer(SAMPLE).input_ids)
    start = next(i for i in range(len(marked)) if marked[i : i + len(plain)] == plain)
    pieces = [piece for piece in tokenizer.get_vocab() if _JAPANESE_PIECE.fullmatch(piece)]
    word_starts = sum(piece.startswith("▁") for piece in pieces)
    return Tokenization(
        marked[:start],
        marked[start + len(plain) :],
        tokenizer.unk_token_id or 0,
        word_starts > _WORD_START_SHARE * len(pieces) or _prefers_words(tokenizer),
    )


def format_1_tokenization(tokenizer: Any) -> Tokenization:
    """How a model whose card records no tokenization was trained."""
    return Tokenization(
        [] if tokenizer.cls_token_id is None else [tokenizer.cls_token_id],
        [] if tokenizer.sep_token_id is None else [tokenizer.sep_token_id],
        tokenizer.unk_token_id or 0,
        _prefers_words(tokenizer),
    )


def _prefers_words(tokenizer: Any) -> bool:
    """Whether it gives no offsets into raw text, or needs no more tokens for divided words."""
    divided, joined = _ids(tokenizer, SAMPLE), _ids(tokenizer, SAMPLE.replace(" ", ""))
    return not tokenizer.is_fast or len(divided) <= len(joined)


def _ids(tokenizer: Any, text: str) -> list[int]:
    return list(tokenizer(text, add_special_tokens=False).input_ids)
