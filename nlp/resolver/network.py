"""The network in torch: an encoder, and the paper's scorer with the analyser's features added.

A candidate's score is vᵀ tanh(W h_pred + U h_arg + features of the pair).
"""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn.functional import pad

from nlp.problems import InputError, Problem
from nlp.resolver.candidates import FIRST_PHRASE, RELATIONS
from nlp.resolver.cards import NOT_A_MODEL, Card
from nlp.resolver.choices import Choices, stacked
from nlp.resolver.features import PAIR_FEATURES, PHRASE_FEATURES, TURN_FEATURES
from nlp.resolver.windows import Window, Windower
from nlp.training.checkpoints import CPU_BATCH_TOKENS
from nlp.training.encoders import Encoder, padded_length
from nlp.training.hardware import autocast, device, is_gpu
from nlp.training.tokenization import format_1_tokenization

IMPOSSIBLE = -1e4
_FEATURE_WIDTH = 128
_GPU_PREDICTION_TOKENS = 8192
_SCORER = "scorer.safetensors"


class Scorer(nn.Module):
    """Scores candidates from the encoder's states, with tensors alone so that it exports."""

    def __init__(self, encoder_width: int) -> None:
        super().__init__()
        self.width = width = max(encoder_width // 3, 32)
        self.phrase_width = phrase_width = 2 * encoder_width + _FEATURE_WIDTH
        self.features = nn.Embedding(PHRASE_FEATURES, _FEATURE_WIDTH)
        nn.init.normal_(self.features.weight, std=0.1)
        self.dropout = nn.Dropout(0.1)
        self.as_predicate = nn.Linear(phrase_width, len(RELATIONS) * width)
        self.as_argument = nn.Linear(phrase_width, len(RELATIONS) * width)
        self.outside = nn.Parameter(torch.randn(len(RELATIONS), FIRST_PHRASE, width) * 0.5)
        self.pairs = nn.Parameter(torch.randn(len(RELATIONS), PAIR_FEATURES, width) * 0.2)
        self.v = nn.Parameter(torch.randn(len(RELATIONS), width, 1) * width**-0.5)
        self.is_predicate = nn.Linear(phrase_width, 1)
        # Last and zero, because models and checkpoints of format 1 lack it.
        self.turns = nn.Embedding(len(RELATIONS), TURN_FEATURES * width)
        nn.init.zeros_(self.turns.weight)

    def read(self, states: Tensor, positions: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        """Each phrase's vector (first token, last token, features), and its predicate logit."""
        windows = torch.arange(states.shape[0], device=states.device)[:, None, None]
        ends = states[windows, positions].flatten(2)
        phrases = self.dropout(torch.cat([ends, self.features(features).sum(2)], -1))
        return phrases, self.is_predicate(phrases)[..., 0].float()

    def forward(
        self, phrases: Tensor, rows: Tensor, pair_features: Tensor, allowed: Tensor
    ) -> Tensor:
        """The log probability of each candidate of each of the `Choices`."""
        window, phrase, relation = rows[:, 0], rows[:, 1], rows[:, 2]
        count, size = phrases.shape[:2]
        by_relation = (count, size, len(RELATIONS), self.width)
        predicates = self.as_predicate(phrases).view(by_relation).flatten(0, 2)
        flat_index = (window * size + phrase) * len(RELATIONS) + relation
        predicates = predicates.index_select(0, flat_index)
        inside = self.as_argument(phrases).view(by_relation).transpose(1, 2).flatten(0, 1)
        inside = inside.index_select(0, window * len(RELATIONS) + relation)
        outside = self.outside.index_select(0, relation).to(inside.dtype)
        arguments = torch.cat([outside, inside], 1)

        one_hot = inside.new_zeros(rows.shape[0], size, PAIR_FEATURES + TURN_FEATURES)
        one_hot = pad(one_hot.scatter(2, pair_features.long(), 1.0), (0, 0, FIRST_PHRASE, 0))
        turns = self.turns(relation).unflatten(1, (TURN_FEATURES, self.width))
        weights = torch.cat([self.pairs.index_select(0, relation), turns], 1).to(inside.dtype)
        hidden = torch.baddbmm(arguments + predicates[:, None], one_hot, weights).tanh()
        scores = (hidden @ self.v.index_select(0, relation)).squeeze(-1).float()
        return torch.where(allowed, scores, IMPOSSIBLE).log_softmax(-1)


class Network(nn.Module):
    """The encoder with its scorer. `read` and `score` are what `trained.Resolver` calls."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder, self.scorer = encoder, Scorer(encoder.width)
        self.to(device())

    @classmethod
    def load(cls, folder: Path, card: Card) -> "Network":
        """Load a trained model. An exported one's weights come back with their rounding."""
        network = cls(Encoder(folder, with_weights=not card.exported))
        encoder, scorer = network.encoder, network.scorer
        encoder.tokenization = card.tokenization or format_1_tokenization(encoder.tokenizer)
        try:
            if card.exported:
                from nlp.resolver.exporting import restore_weights  # which imports this module

                restore_weights(network, folder)
            else:
                no_turns = {"turns.weight": scorer.turns.weight}
                scorer.load_state_dict(no_turns | load_file(folder / _SCORER))
        except (OSError, RuntimeError, SafetensorError) as error:
            raise InputError(Problem(NOT_A_MODEL, file=str(folder))) from error
        return network.eval()

    def save(self, folder: Path) -> None:
        self.encoder.save(folder)
        save_file(self.scorer.state_dict(), folder / _SCORER)

    def windower(self) -> Windower:
        return Windower(self.encoder.tokenize, self.encoder.tokenization, self.encoder.longest)

    def forward(self, windows: Sequence[Window]) -> tuple[Tensor, Tensor]:
        """The phrases' vectors, and each phrase's logit as a predicate."""
        states = self.encoder([window.tokens for window in windows])
        positions = on_device(stacked([window.positions for window in windows]))
        features = on_device(stacked([window.phrase_features for window in windows])).long()
        return self.scorer.read(states, positions, features)

    def log_probabilities(self, phrases: Tensor, choices: Choices) -> Tensor:
        inputs = {name: on_device(array) for name, array in choices._asdict().items()}
        scores: Tensor = self.scorer(phrases, **inputs)
        return scores

    def batches(self, windows: Sequence[Window]) -> Iterator[list[int]]:
        return batches(windows, _GPU_PREDICTION_TOKENS if is_gpu() else CPU_BATCH_TOKENS)

    def read(self, windows: Sequence[Window]) -> tuple[Tensor, NDArray[np.bool_]]:
        with torch.no_grad(), autocast():
            phrases, logits = self(windows)
        return phrases, (logits > 0).cpu().numpy()

    def score(self, phrases: Tensor, choices: Choices) -> NDArray[np.float32]:
        with torch.no_grad(), autocast():
            return self.log_probabilities(phrases, choices).exp().cpu().numpy()


def batches(
    windows: Sequence[Window], tokens: int, rng: random.Random | None = None
) -> Iterator[list[int]]:
    """The windows' indexes in batches of `tokens`. Like lengths go together, to pad little."""
    order = list(range(len(windows)))
    if rng:
        rng.shuffle(order)
    lengths = [padded_length(len(window.tokens)) for window in windows]
    batch: list[int] = []
    for index in sorted(order, key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > tokens:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def on_device(array: NDArray[Any]) -> Tensor:
    return torch.from_numpy(array).to(device())
