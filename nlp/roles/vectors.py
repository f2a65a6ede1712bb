"""Word vectors, from a word2vec or fastText file or from an encoder's input embeddings."""

import json
import struct
import unicodedata
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch.nn.functional import normalize
from transformers import AutoTokenizer

from nlp.extras import missing_extra
from nlp.formats.records import unopened
from nlp.problems import InputError, Problem, gettext_noop
from nlp.training.encoders import Encoder

NOT_VECTORS = gettext_noop(
    "This is not a file of word vectors. Name one in word2vec's text or binary format (.txt, "
    ".vec, .bin) or a fastText model (.bin), in UTF-8 and unpacked."
)
FOREIGN_VECTORS = gettext_noop(
    "The file has vectors for only %(known)s of the examples' %(words)s words. "
    "Name a file of Japanese word vectors, in UTF-8."
)

MOST_WORDS = 500_000  # the files list the commonest first
WIDTH = 200  # nwjc2vec's, to which an encoder's embeddings are reduced
_LENGTH = 3.0  # of every vector, so that the SVM's gamma means the same with any file
_LEAST_KNOWN = 0.1
_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
_MALFORMED = AssertionError, EOFError, NotImplementedError, TypeError, ValueError, struct.error
_TABLE, _WORDS, _TOKENIZER = "vectors.safetensors", "words.json", "vector-tokenizer"


class Vectors:
    """A table of vectors, with a row for each word of a file or each piece of a tokenizer."""

    def __init__(self, table: torch.Tensor, words: Sequence[str] = (), tokenizer: Any = None):
        self.table, self._words, self._tokenizer = table.half(), list(words), tokenizer
        self._rows = {word: row for row, word in reversed(list(enumerate(words)))}
        self.of: Callable[[str], torch.Tensor] = lru_cache(2**16)(self._look_up)

    @property
    def width(self) -> int:
        return self.table.shape[1]

    @classmethod
    def from_file(cls, path: Path, needed: Collection[str]) -> "Vectors":
        try:
            found = _read(path)
        except OSError as error:
            raise InputError(unopened(error, str(path))) from error
        except _MALFORMED as error:
            raise InputError(Problem(NOT_VECTORS, file=str(path))) from error
        table = normalize(torch.from_numpy(found.vectors[:MOST_WORDS]))
        if not table.isfinite().all():
            raise InputError(Problem(NOT_VECTORS, file=str(path)))
        words = [unicodedata.normalize("NFKC", str(w)) for w in found.index_to_key[:MOST_WORDS]]
        known = len(set(words).intersection(needed))
        if known < _LEAST_KNOWN * len(needed):
            counts = {"known": known, "words": len(needed)}
            raise InputError(Problem(FOREIGN_VECTORS, counts, str(path)))
        return cls(table, words)

    @classmethod
    def from_encoder(cls, name: str, needed: Collection[str]) -> "Vectors":
        """An encoder's input embeddings, reduced by PCA on the pieces of the needed words."""
        encoder = Encoder(name)
        table = encoder.model.get_input_embeddings().weight.detach()
        used = table[sorted({row for word in needed for row in pieces(encoder.tokenizer, word)})]
        centre = used.mean(0)
        axes = torch.linalg.eigh((used - centre).T @ (used - centre)).eigenvectors[:, -WIDTH:]
        return cls(table @ axes - centre @ axes, tokenizer=encoder.tokenizer)

    @classmethod
    def load(cls, folder: Path) -> "Vectors":
        table = load_file(folder / _TABLE)["table"]
        if (folder / _WORDS).exists():
            return cls(table, json.loads((folder / _WORDS).read_bytes()))
        (folder / _TOKENIZER).stat()  # or the path would be taken for a name on the hub
        tokenizer = AutoTokenizer.from_pretrained(folder / _TOKENIZER, trust_remote_code=False)
        return cls(table, tokenizer=tokenizer)

    def save(self, folder: Path) -> None:
        save_file({"table": self.table.contiguous()}, folder / _TABLE)
        if self._tokenizer is None:
            (folder / _WORDS).write_text(json.dumps(self._words), encoding="utf-8")
        else:
            self._tokenizer.save_pretrained(folder / _TOKENIZER)

    def _look_up(self, word: str) -> torch.Tensor:
        """The word's vector, scaled to a fixed length; zeros if the word is unknown."""
        if self._tokenizer is None:
            rows = [self._rows[word]] if word in self._rows else []
        else:
            rows = pieces(self._tokenizer, word)
        return normalize(self.table[rows].float().sum(0), dim=0) * _LENGTH


def pieces(tokenizer: Any, text: str) -> list[int]:
    """The text's token ids, at least one, less SentencePiece's bare mark for a space."""
    tokens = [token for token in tokenizer.tokenize(text) if token != "▁"]
    return list(tokenizer.convert_tokens_to_ids(tokens or [tokenizer.unk_token]))


def _read(path: Path) -> Any:
    try:
        from gensim.models import KeyedVectors, fasttext
    except ModuleNotFoundError:
        raise InputError(missing_extra("vectors")) from None

    with path.open("rb") as stream:
        start = stream.read(len(_FASTTEXT_MAGIC))
    name = str(path.resolve())  # gensim would fetch a name that looks like an address
    if start == _FASTTEXT_MAGIC:
        return fasttext.load_facebook_vectors(name)
    return KeyedVectors.load_word2vec_format(
        name, binary=path.suffix.lower() == ".bin", limit=MOST_WORDS, unicode_errors="replace"
    )
