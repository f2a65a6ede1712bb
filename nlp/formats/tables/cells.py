"""What a cell looks like: a known name of a column, a value such as a number, or prose."""

import re
from collections.abc import Iterable

TEXT_NAMES = {"text", "body", "content", "sentence", "本文", "テキスト", "文章", "文"}
ID_NAMES = {"id", "doc id", "docid", "document id", "文書id", "文書番号"}

_SENTENCE = re.compile(r"[ぁ-ん].*[。．！？!?]|[ぁ-ん].{19}", re.DOTALL)
_PROSE = re.compile(r"[ぁ-ん].*[。．！？!?]|[ぁ-ん][^ぁ-ん]+[ぁ-ん].{4}", re.DOTALL)
_CLAUSE = re.compile(r"(?:[をがにはへで].+|.{4})[たるすだいよねん]\s*\Z")
_KANA = re.compile("[ぁ-ヺ]")
_NUMBER = re.compile(r"[-+]?\d+(?:[.,]\d+)*")
_LOOKED_AT = 200  # characters of a cell


def has_kana(cell: str) -> bool:
    return _KANA.search(cell) is not None


def is_sentence(cell: str) -> bool:
    return _SENTENCE.search(cell[:_LOOKED_AT]) is not None


def is_utterance(cell: str) -> bool:
    """Whether a cell is a sentence, or ends as one does but lacks the full stop."""
    return is_sentence(cell) or _CLAUSE.search(cell[-_LOOKED_AT:]) is not None


def is_prose(column: Iterable[str]) -> bool:
    """Whether half a column's characters are Japanese prose. A stock answer counts only once."""
    cells = {cell.strip()[:_LOOKED_AT] for cell in column}
    prose = sum(len(cell) for cell in cells if _PROSE.search(cell))
    return prose > 0 and 2 * prose >= sum(map(len, cells))


def pattern(cell: str) -> str:
    """What ids, numbers or dates of one column share: `d12` gives `d0`. Words give nothing."""
    shape, numbers = _NUMBER.subn("0", cell.strip()[:_LOOKED_AT])
    return shape if numbers and not is_sentence(shape) else ""
