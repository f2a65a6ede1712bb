"""The paper's scorer, vᵀ tanh(W h_pred + U h_arg), with the analyser's features added in."""

import random
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from nlp.resolver.candidates import COREFERENCE, FIRST_PHRASE, RELATIONS
from nlp.resolver.features import PAIR_FEATURES, PHRASE_FEATURES
from nlp.resolver.windows import Window
from nlp.training.encoders import Encoder, padded_length
from nlp.training.hardware import device

BATCH_TOKENS = 512
IMPOSSIBLE = -1e4
_FEATURE_WIDTH = 128


class Row(NamedTuple):
    """One choice among candidates."""

    window: int  # within the batch
    phrase: int  # within the window
    relation: int


class Scorer(nn.Module):
    def __init__(self, encoder_width: int) -> None:
        super().__init__()
        self.width = width = max(encoder_width // 3, 32)
        phrase_width = 2 * encoder_width + _FEATURE_WIDTH
        self.features = nn.Embedding(PHRASE_FEATURES, _FEATURE_WIDTH)
        nn.init.normal_(self.features.weight, std=0.1)
        self.dropout = nn.Dropout(0.1)
        self.as_predicate = nn.Linear(phrase_width, len(RELATIONS) * width)
        self.as_argument = nn.Linear(phrase_width, len(RELATIONS) * width)
        self.outside = nn.Parameter(torch.randn(len(RELATIONS), FIRST_PHRASE, width) * 0.5)
        self.pairs = nn.Parameter(torch.randn(len(RELATIONS), PAIR_FEATURES, width) * 0.2)
        self.v = nn.Parameter(torch.randn(len(RELATIONS), width, 1) * width**-0.5)
        self.is_predicate = nn.Linear(phrase_width, 1)

    def read(self, states: torch.Tensor, windows: Sequence[Window]) -> torch.Tensor:
        """Each phrase as its first token, its last token and its features."""
        positions = _stacked([window.positions for window in windows])
        ends = states[torch.arange(len(windows))[:, None, None], positions].flatten(2)
        features = self.features(_stacked([window.phrase_features for window in windows])).sum(2)
        phrases: torch.Tensor = self.dropout(torch.cat([ends, features], -1))
        return phrases

    def forward(
        self, phrases: torch.Tensor, windows: Sequence[Window], rows: Sequence[Row]
    ) -> torch.Tensor:
        """The log probability of each row's candidates: those outside, then the window's."""
        window, phrase, relation = torch.tensor(rows, device=device()).T
        count, size = phrases.shape[:2]
        by_relation = (count, size, len(RELATIONS), self.width)
        predicates = self.as_predicate(phrases).view(by_relation)[window, phrase, relation]
        inside = self.as_argument(phrases).view(by_relation).transpose(1, 2)
        outside = self.outside.to(inside.dtype).expand(count, -1, -1, -1)
        arguments = torch.cat([outside, inside], 2).flatten(0, 1)
        arguments = arguments.index_select(0, window * len(RELATIONS) + relation)

        found = _stacked([windows[row.window].pair_features[row.phrase] for row in rows], size)
        pairs = inside.new_zeros(len(rows), FIRST_PHRASE + size, PAIR_FEATURES)
        pairs[:, FIRST_PHRASE:].scatter_(2, found, 1.0)
        weights = self.pairs.to(inside.dtype).index_select(0, relation)
        hidden = torch.baddbmm(arguments + predicates[:, None], pairs, weights).tanh()
        scores = (hidden @ self.v.index_select(0, relation)).squeeze(-1).float()
        allowed = _stacked([allowed_for(windows[w], p, r) for w, p, r in rows], scores.shape[1])
        return scores.masked_fill(allowed == 0, IMPOSSIBLE).log_softmax(-1)


class Network(nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder, self.scorer = encoder, Scorer(encoder.width)
        self.to(device())

    def read(self, windows: Sequence[Window]) -> torch.Tensor:
        return self.scorer.read(self.encoder([window.tokens for window in windows]), windows)


def allowed_for(window: Window, phrase: int, relation: int) -> NDArray[np.bool_]:
    """An argument comes by the end of its predicate's sentence; an antecedent comes earlier."""
    allowed = np.ones(FIRST_PHRASE + len(window.phrases), bool)
    allowed[FIRST_PHRASE:] = window.sentences <= window.sentences[phrase]
    own = FIRST_PHRASE + phrase
    allowed[own : None if RELATIONS[relation] == COREFERENCE else own + 1] = False
    return allowed


def batches(
    windows: Sequence[Window], shuffler: random.Random | None = None
) -> Iterator[list[int]]:
    """The windows' indexes, with those of like length together so that little is padding."""
    order = list(range(len(windows)))
    if shuffler:
        shuffler.shuffle(order)
    lengths = [padded_length(len(window.tokens)) for window in windows]
    batch: list[int] = []
    for index in sorted(order, key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def _stacked(arrays: Sequence[NDArray[Any]], length: int = 0) -> torch.Tensor:
    """Padded with zeros to the longest, or to `length`."""
    shape = (len(arrays), length or max(map(len, arrays)), *arrays[0].shape[1:])
    stacked = np.zeros(shape, np.int64)
    for row, array in zip(stacked, arrays, strict=True):
        row[: len(array)] = array
    return torch.from_numpy(stacked).to(device())
