"""Drop other languages' pieces from a multilingual vocabulary, which are most of its model.

A SentencePiece tokenizer chooses among the pieces that occur in the text. So a text gets the same
pieces as before, as long as none that occurs in it was dropped.
"""

import json
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from transformers import AutoTokenizer

_JAPANESE = "々-〇ぁ-ヿ㐀-鿿\uf900-\ufaff\U00020000-\U0003ffff"
_LATIN = "A-Za-zÀ-ÿĀāĒēĪīŌōŪūŒœ"  # with the accents of café and Tōkyō
_FOREIGN_LETTER = re.compile(rf"[^\W\d_{_JAPANESE}{_LATIN}]")
_ENGLISH = re.compile(r"[ -~]*[A-Za-z][ -~]*")
_COMMON_ENGLISH_PIECES = 2000
_WORTH_CUTTING = 0.9  # of the pieces; a Japanese encoder keeps more, and is left as it is


def cut_vocabulary(tokenizer: Any, *, small: bool) -> tuple[Any, list[int]] | None:
    """A smaller tokenizer with the old ids of its pieces, or None if there is little to drop.

    It divides any Japanese or English text as before. A `small` one does so only for the
    characters of Windows' Japanese code page, and spells rarer English words in shorter pieces.
    """
    if not tokenizer.is_fast:
        return None
    description = json.loads(tokenizer.backend_tokenizer.to_str())
    model = description["model"]
    if model["type"] != "Unigram" or model.get("byte_fallback"):
        return None
    # Special tokens at the start keep their ids, which the model and the tokenizer both name.
    kept = sorted(
        {token["id"] for token in description["added_tokens"]}
        | (_japanese_ids(model["vocab"]) if small else _japanese_and_latin_ids(model["vocab"]))
    )
    if len(kept) > _WORTH_CUTTING * len(tokenizer):
        return None
    new_ids = {old: new for new, old in enumerate(kept)}
    model["vocab"] = [model["vocab"][old] for old in kept if old < len(model["vocab"])]
    for token in description["added_tokens"]:
        token["id"] = new_ids[token["id"]]
    with TemporaryDirectory() as folder:
        tokenizer.save_pretrained(folder)
        Path(folder, "tokenizer.json").write_text(json.dumps(description), encoding="utf-8")
        return AutoTokenizer.from_pretrained(folder, trust_remote_code=False), kept


def _japanese_and_latin_ids(pieces: list[tuple[str, float]]) -> set[int]:
    """Face marks and formulas borrow any script's letters, and Greek and Cyrillic ones in pairs."""

    def is_kept(text: str) -> bool:
        return (
            len(text) <= 1
            or not _FOREIGN_LETTER.search(text)
            or (len(text) == 2 and _is_in_code_page(text))
        )

    return {index for index, (piece, _) in enumerate(pieces) if is_kept(piece.removeprefix("▁"))}


def _japanese_ids(pieces: list[tuple[str, float]]) -> set[int]:
    kept, english = set(), []
    for index, (piece, score) in enumerate(pieces):
        text = piece.removeprefix("▁")
        if len(text) <= 1:
            if _is_in_code_page(text) or not text.isalpha():  # emoji are no letters
                kept.add(index)
        elif _ENGLISH.fullmatch(text):
            english.append((-score, index))
        elif _is_in_code_page(text) and not _FOREIGN_LETTER.search(text):
            kept.add(index)
    return kept | {index for _, index in sorted(english)[:_COMMON_ENGLISH_PIECES]}


def _is_in_code_page(text: str) -> bool:
    return text.encode("cp932", "ignore").decode("cp932") == text
