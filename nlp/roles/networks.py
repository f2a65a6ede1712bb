"""The networks. Each is a body that gives a hidden state, under an output layer."""

from collections.abc import Sequence
from itertools import accumulate

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, pad
from torch.nn.utils.rnn import pack_sequence, pad_packed_sequence, pad_sequence

from nlp.roles.inputs import Input, Reader
from nlp.roles.settings import Model
from nlp.training.encoders import Encoder
from nlp.training.hardware import device

HIDDEN = 256
_DROPOUT = 0.5
_WINDOWS, _FILTERS = (3, 4, 5), 128
_CASES = ("が", "を", "に", "と", "から", "で")
_COMPANION_HIDDEN, _COMPANION_DROPOUT = 128, 0.3

Batch = Sequence[Input]


class FeatureLayer(nn.Module):
    """A linear layer over the features, which looks up the few of the bag that are present."""

    def __init__(self, reader: Reader, width: int, dropped: float = 0.0) -> None:
        super().__init__()
        self.bag = nn.EmbeddingBag(len(reader.vocabulary) or 1, width, mode="sum")
        self.dense = nn.Parameter(torch.empty(reader.dense_width, width))
        self.bias = nn.Parameter(torch.zeros(width))
        for weight in (self.bag.weight, self.dense):
            nn.init.normal_(weight, std=0.01)
        self._dropped = dropped

    def forward(self, batch: Batch) -> Tensor:
        numbers = _integers([number for item in batch for number in item.bag])
        starts = _integers([0, *accumulate(len(item.bag) for item in batch[:-1])])
        kept = dropout(torch.ones(len(numbers), device=device()), self._dropped, self.training)
        dense = torch.stack([item.dense for item in batch]).to(device())
        summed: Tensor = self.bag(numbers, starts, kept)
        return summed + dense @ self.dense + self.bias


class Convolution(nn.Module):
    def __init__(self, reader: Reader) -> None:
        super().__init__()
        self.filters = nn.ModuleList(nn.Linear(h * reader.word_width, _FILTERS) for h in _WINDOWS)

    def forward(self, batch: Batch) -> Tensor:
        words = pad_sequence(_sequences(batch), batch_first=True)
        words = pad(words, (0, 0, 0, max(max(_WINDOWS) - words.shape[1], 0)))
        lengths, pooled = _integers([len(item.sequence) for item in batch]), []
        for window, filters in zip(_WINDOWS, self.filters, strict=True):
            found = filters(words.unfold(1, window, 1).flatten(2)).relu()
            # An input that is shorter than the window fills it with zeros, once.
            inside = _positions(found) <= (lengths - window).clamp(min=0)[:, None]
            pooled.append((found * inside[..., None]).amax(1))
        return torch.cat(pooled, 1)


class Recurrence(nn.Module):
    """A GRU's last state, or the largest of a bidirectional one's states."""

    def __init__(self, reader: Reader, both_ways: bool) -> None:
        super().__init__()
        self.gru = nn.GRU(reader.word_width, HIDDEN, bidirectional=both_ways)

    def forward(self, batch: Batch) -> Tensor:
        states, last = self.gru(pack_sequence(_sequences(batch), enforce_sorted=False))
        if self.gru.bidirectional:
            return pad_packed_sequence(states, padding_value=-1)[0].amax(0)  # no state is lower
        state: Tensor = last[0]
        return state


class Transformer(nn.Module):
    """The mean state of the argument's tokens, beside that of the predicate's.

    They are repeated in a place of their case's own, which gives each case its own output weights.
    """

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, batch: Batch) -> Tensor:
        states: Tensor = self.encoder([item.tokens for item in batch])
        edges = _integers([item.edges for item in batch])[..., None]
        inside = (
            (edges[:, :2] <= _positions(states)) & (_positions(states) < edges[:, 1:])
        ).float()
        means = (inside / inside.sum(2, keepdim=True) @ states).flatten(1)
        places = _integers([[1, *(item.case == case for case in _CASES)] for item in batch])
        return (places[..., None] * means[:, None]).flatten(1)


class Classifier(nn.Module):
    """A body under an output layer. Given a reader, its features feed that layer too."""

    def __init__(self, body: nn.Module, width: int, reader: Reader | None = None) -> None:
        super().__init__()
        self.body, self._width, self._reader = body, width, reader

    def replace_output(self, roles: int) -> None:
        self.output = nn.Linear(self._width, roles)
        self.beside = FeatureLayer(self._reader, roles) if self._reader else None

    def forward(self, batch: Batch) -> Tensor:
        scores: Tensor = self.output(self.body(batch))
        return scores + self.beside(batch) if self.beside else scores


class Network(nn.Module):
    """One classifier, or a transformer and a three-layer network that each learn alone."""

    def __init__(self, reader: Reader, roles: int) -> None:
        super().__init__()
        self.classifiers = _classifiers(reader)
        self.members = nn.ModuleList(self.classifiers)
        self.replace_output(roles)

    def replace_output(self, roles: int) -> None:
        for classifier in self.classifiers:
            classifier.replace_output(roles)
        self.to(device())

    def forward(self, batch: Batch) -> Tensor:
        """The classifiers' mean log probability, by example and role."""
        scores = torch.stack([member(batch).float() for member in self.members])
        return scores.log_softmax(2).mean(0)


def _classifiers(reader: Reader) -> list[Classifier]:
    model, beside = reader.settings.model, reader if reader.settings.features else None
    if reader.encoder:
        width = 2 * reader.encoder.width * (1 + len(_CASES))
        transformer = Classifier(Transformer(reader.encoder), width)
        if not beside:
            return [transformer]
        share = _COMPANION_DROPOUT
        return [transformer, _three_layers(reader, _COMPANION_HIDDEN, share, share)]
    if model == Model.THREE_LAYER:
        return [_three_layers(reader, HIDDEN, 0.0, _DROPOUT)]
    if model == Model.CNN:
        return [Classifier(Convolution(reader), len(_WINDOWS) * _FILTERS, beside)]
    both_ways = model == Model.BIGRU
    return [Classifier(Recurrence(reader, both_ways), HIDDEN * (1 + both_ways), beside)]


def _three_layers(reader: Reader, width: int, before: float, after: float) -> Classifier:
    body = nn.Sequential(FeatureLayer(reader, width, before), nn.ReLU(), nn.Dropout(after))
    return Classifier(body, width)


def _sequences(batch: Batch) -> list[Tensor]:
    words = torch.stack([word for item in batch for word in item.sequence]).to(device())
    return list(words.split_with_sizes([len(item.sequence) for item in batch]))


def _integers(numbers: Sequence[object]) -> Tensor:
    return torch.tensor(numbers, dtype=torch.long, device=device())


def _positions(states: Tensor) -> Tensor:
    return torch.arange(states.shape[1], device=device())
