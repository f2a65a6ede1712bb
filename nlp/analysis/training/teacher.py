"""A parser that also reads with a pretrained encoder: too slow to ship, but good to learn from."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from nlp.analysis.lstm import Indexes
from nlp.analysis.network import Vocabulary
from nlp.analysis.training.batches import Batch
from nlp.analysis.training.examples import Example
from nlp.analysis.training.models import Parser, Sizes
from nlp.training.encoders import Encoder, Tokens
from nlp.training.loop import Group

SIZES = Sizes(embedding=384, word_state=192, phrase_state=192, pair=192, hidden=256)
DROPOUT = 0.15
ENCODER_RATE, LAYER_DECAY, PARSER_RATE = 4e-5, 0.95, 1e-3


class Teacher(Parser):
    def __init__(self, encoder: Encoder, vocabulary: Vocabulary, counts: np.ndarray) -> None:
        super().__init__(vocabulary, counts, SIZES, DROPOUT)
        # It will label words that it never trained on, and those should add no noise.
        nn.init.zeros_(self.embedding)
        self.projection = nn.Linear(2 * encoder.width, SIZES.embedding)
        own = Group(list(self.parameters()), PARSER_RATE)
        encoder.prepare(layers=encoder.depth, frozen=0, dropout=0.1)
        self.encoder = encoder
        self.groups = [own, *encoder.groups(ENCODER_RATE, LAYER_DECAY)]

    def embed(self, batch: Batch) -> Tensor:
        """A word's features, with the states of the tokens that hold its first and last letter."""
        texts, tokens = _tokenise(self.encoder, batch.examples)
        states = self.encoder(texts)
        sentences = torch.arange(len(texts), device=states.device)[:, None, None]
        edges = states[sentences, torch.from_numpy(tokens).to(states.device)].flatten(2)
        projected: Tensor = self.projection(edges)
        return super().embed(batch) + projected


def _tokenise(encoder: Encoder, examples: Sequence[Example]) -> tuple[list[Tokens], Indexes]:
    """The sentences' tokens, and for each sentence and word, where its first and last one are."""
    texts = ["".join(word.surface for word in example.words) for example in examples]
    tokenised = encoder.tokenizer(
        texts, return_offsets_mapping=True, truncation=True, max_length=encoder.longest
    )
    places = np.zeros((len(examples), max(len(example.words) for example in examples), 2), np.intp)
    for row, example in enumerate(examples):
        token_ends = np.maximum.accumulate([end for _, end in tokenised["offset_mapping"][row]])
        cuts = np.cumsum([0, *(word.length for word in example.words)])
        found = token_ends.searchsorted(np.column_stack([cuts[:-1], cuts[1:] - 1]), "right")
        places[row, : len(found)] = found.clip(max=len(token_ends) - 1)
    return [tuple(ids) for ids in tokenised["input_ids"]], places
