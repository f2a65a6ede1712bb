"""A parser that also reads with a pretrained encoder: too slow to ship, but good to learn from."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from nlp.analysis.lstm import Indexes
from nlp.analysis.network import Vocabulary
from nlp.analysis.training.batches import Batch
from nlp.analysis.training.examples import Example
from nlp.analysis.training.models import Parser, Sizes
from nlp.training.encoders import Encoder, Tokens

SIZES = Sizes(embedding=192, word_state=128, phrase_state=128, pair=128, hidden=192)
DROPOUT = 0.2


class Teacher(Parser):
    """It reads the encoder's middle layer, which knows most about syntax, and never changes it."""

    def __init__(self, encoder: Encoder, vocabulary: Vocabulary, counts: np.ndarray) -> None:
        super().__init__(vocabulary, counts, SIZES, DROPOUT)
        # It will label words that it never trained on, and those should add no noise.
        nn.init.zeros_(self.embedding)
        self.standardise = nn.BatchNorm1d(encoder.width, affine=False)
        self.projection = nn.Linear(encoder.width, SIZES.embedding)
        encoder.prepare(layers=(encoder.depth + 1) // 2, frozen=0, dropout=0)
        self.encoder = encoder.requires_grad_(False)
        self._states: dict[tuple[str, ...], Tensor] = {}

    def embed(self, batch: Batch) -> Tensor:
        """A word's features, with the encoder's state of it."""
        states = self._states_of(batch.examples)
        words = self.projection(self.standardise(torch.cat(states).float()))
        by_sentence = list(words.split([len(own) for own in states]))
        return super().embed(batch) + pad_sequence(by_sentence, batch_first=True)

    def _states_of(self, examples: Sequence[Example]) -> list[Tensor]:
        """Each sentence's words' states. Those that it trains on are worked out only once."""
        sentences = [tuple(word.surface for word in example.words) for example in examples]
        new = [sentence for sentence in dict.fromkeys(sentences) if sentence not in self._states]
        found = dict(zip(new, self._encode(new), strict=True)) if new else {}
        if self.training:
            self._states |= found
        return [found[s] if s in found else self._states[s] for s in sentences]

    def _encode(self, sentences: Sequence[Sequence[str]]) -> list[Tensor]:
        """For each word, the mean state of the tokens that hold its first and last letter."""
        encoded: dict[int, Tensor] = {}
        tokenised = [_tokenise(self.encoder, words) for words in sentences]
        by_length = sorted(range(len(sentences)), key=lambda index: len(tokenised[index][0]))
        for indexes in np.array_split(by_length, min(len(sentences), 3)):  # to pad less
            states = self.encoder([tokenised[index][0] for index in indexes])
            for index, own in zip(indexes, states, strict=True):
                encoded[index] = own[torch.from_numpy(tokenised[index][1])].mean(1).half()
        return [encoded[index] for index in range(len(sentences))]


def _tokenise(encoder: Encoder, words: Sequence[str]) -> tuple[Tokens, Indexes]:
    """A sentence's tokens, and for each word, where its first and last one are."""
    found = encoder.tokenizer(
        "".join(words), return_offsets_mapping=True, truncation=True, max_length=encoder.longest
    )
    token_ends = np.maximum.accumulate([end for _, end in found["offset_mapping"]])
    cuts = np.cumsum([0, *map(len, words)])
    places = token_ends.searchsorted(np.column_stack([cuts[:-1], cuts[1:] - 1]), "right")
    return tuple(found["input_ids"]), places.clip(max=len(token_ends) - 1)
