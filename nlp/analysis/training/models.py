"""The network of `nlp.analysis.network` in torch, where it can learn."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, embedding_bag

from nlp.analysis import network
from nlp.analysis.lstm import Floats
from nlp.analysis.network import Network, Vocabulary
from nlp.analysis.training.batches import Answers, Batch, Lesson
from nlp.analysis.training.examples import RELATIONS
from nlp.document import CASES

# A feature seen n times is hidden with probability RARITY / (RARITY + n), as new words hide it.
RARITY = 3.0
FEATURE_DROPOUT = 0.05
PLACE_WEIGHT = 2.0
_IMPOSSIBLE = -1e4


class Sizes(NamedTuple):
    """The defaults are as large as the analyser's speed allows."""

    embedding: int = 96
    word_state: int = 64
    phrase_state: int = 80
    pair: int = 96
    hidden: int = 128


class Parser(nn.Module):
    def __init__(
        self, vocabulary: Vocabulary, counts: np.ndarray, sizes: Sizes, dropout: float
    ) -> None:
        super().__init__()
        word, phrase = 2 * sizes.word_state, 2 * sizes.phrase_state
        self.vocabulary = vocabulary
        self.kept = nn.Buffer(
            torch.tensor((1 - FEATURE_DROPOUT) * counts / (RARITY + counts)).float()
        )
        self.distances = nn.Buffer(torch.tensor(network.DISTANCES))
        self.dropout = nn.Dropout(dropout)
        self.embedding = nn.Parameter(0.02 * torch.randn(len(vocabulary), sizes.embedding))
        self.turn = nn.Parameter(torch.zeros(sizes.embedding))
        self.distance = nn.Parameter(0.1 * torch.randn(2 * (network.DISTANCES[-1] + 1), sizes.pair))
        self.word_lstm = _BiLstm(sizes.embedding, sizes.word_state)
        self.phrase_lstms = nn.ModuleList(
            _BiLstm(phrase, sizes.phrase_state) for _ in range(network.PHRASE_LAYERS)
        )
        shapes = {
            "boundary hidden": (word, 48),
            "boundary": (48, 3),
            "phrase": (2 * word + sizes.embedding, phrase),
            "child": (phrase, sizes.pair),
            "head": (phrase, sizes.pair),
            "pair": (sizes.pair, 1 + 2 * len(RELATIONS)),
            "judge": (phrase + 2 * sizes.pair, sizes.hidden),
            "link": (sizes.hidden, len(network.LINKS)),
            "place": (sizes.hidden, network.PLACES * len(CASES)),
        }
        self.layers = nn.ModuleDict({name: nn.Linear(*shape) for name, shape in shapes.items()})

    def embed(self, batch: Batch) -> Tensor:
        rows = batch.rows
        if self.training:
            rows = rows * (torch.rand(rows.shape, device=rows.device) < self.kept[rows])
        sums = embedding_bag(rows.flatten(0, 1), self.embedding, mode="sum")
        return sums.view(*rows.shape[:2], -1) + batch.in_turn[:, None, None] * self.turn

    def forward(self, batch: Batch, starts_phrase: Tensor | None = None) -> tuple[Tensor, Answers]:
        """Which words start phrases, as given or else as judged, and the scores of all answers."""
        layers, embedded = self.layers, self.embed(batch).float()
        # The rest is small, and would lose more by short numbers than it gained.
        with torch.autocast(embedded.device.type, enabled=False):
            words = self.dropout(self.word_lstm(self.dropout(embedded), batch.lengths))
            boundaries = layers["boundary"](layers["boundary hidden"](words).relu())
            if starts_phrase is None:
                is_word = _within(batch.lengths, words.shape[1])
                starts_phrase = (boundaries.argmax(-1) != network.INSIDE) & is_word
                starts_phrase[:, 0] = True
            states = self._read_phrases(embedded, words, starts_phrase, batch.lengths)
            judged = self._judge(self.dropout(states), starts_phrase.sum(1))
            return starts_phrase, Answers(boundaries, *judged)

    def _read_phrases(
        self, embedded: Tensor, words: Tensor, starts_phrase: Tensor, lengths: Tensor
    ) -> Tensor:
        counts, offsets = starts_phrase.sum(1), torch.arange(words.shape[1], device=words.device)
        # Past a sentence's last phrase, the starts are its length.
        starts = torch.where(starts_phrase, offsets, lengths[:, None]).sort().values
        starts = torch.cat([starts[:, : int(counts.max())], lengths[:, None]], 1)
        firsts, lasts = starts[:, :-1].clamp(max=words.shape[1] - 1), starts[:, 1:] - 1
        edges = [_take(words, firsts), _take(words, lasts), self.dropout(_take(embedded, firsts))]
        states: Tensor = self.layers["phrase"](torch.cat(edges, -1))
        for lstm in self.phrase_lstms:
            states = states + lstm(self.dropout(states), counts)
        return states

    def _judge(self, states: Tensor, counts: Tensor) -> tuple[Tensor, ...]:
        layers, numbers = self.layers, torch.arange(states.shape[1], device=states.device)
        apart = (numbers - numbers[:, None]).clamp(0, len(self.distances) - 1)
        ends_sentence = (numbers == counts[:, None] - 1)[:, :, None]
        by_distance = torch.unflatten(self.distance, 0, (-1, 2))[self.distances[apart]]
        together = layers["child"](states)[:, :, None] + layers["head"](states)[:, None]
        together += torch.where(ends_sentence[:, None], by_distance[:, :, 1], by_distance[:, :, 0])
        together = together.relu()
        scores, is_pair = layers["pair"](together), _pairs(counts, states.shape[1])
        heads = scores[..., 0].masked_fill(~is_pair, _IMPOSSIBLE)

        probabilities = heads.softmax(-1)
        likely = is_pair & (probabilities > network.FAINTEST_HEAD)
        said = together * (probabilities * likely)[..., None]
        heard = torch.cat([states, said.sum(1), said.sum(2)], -1)
        hidden = self.dropout(layers["judge"](heard).relu())
        places = layers["place"](hidden).unflatten(-1, (len(CASES), network.PLACES))
        halves = places[:, :, 0].tensor_split([network.OMITTED_IN_TEXT], -1)
        subjects = torch.stack([half.logsumexp(-1) for half in halves], -1)
        return heads, scores[..., 1:], layers["link"](hidden), places, subjects

    def loss(self, lesson: Lesson) -> Tensor:
        """The cross-entropy of all the answers that are known, for each word of the lesson."""
        starts_phrase, scores = self(lesson.batch, lesson.starts_phrase)
        known = lesson.answers
        has_tree = known.boundaries[:, 0].any(-1)[:, None, None]
        is_pair = _pairs(starts_phrase.sum(1), known.heads.shape[1]) & has_tree
        total = binary_cross_entropy_with_logits(
            scores.relations, known.relations.float(), is_pair[..., None].float(), reduction="sum"
        )
        weights = {"boundaries": 1, "heads": 1, "links": 1}
        for name, weight in (weights | {"places": PLACE_WEIGHT, "subjects": PLACE_WEIGHT}).items():
            surprise = -getattr(scores, name).log_softmax(-1) * getattr(known, name)
            total = total + weight * surprise.sum()
        return total / lesson.batch.lengths.sum()

    @torch.no_grad()
    def teach(self, batch: Batch) -> Lesson:
        """A lesson whose answers are this model's probabilities."""
        starts_phrase, scores = self(batch)
        counts, phrases = starts_phrase.sum(1), scores.heads.shape[1]
        is_word = _within(batch.lengths, starts_phrase.shape[1])[..., None]
        is_phrase = _within(counts, phrases)[..., None]
        answers = (
            scores.boundaries.softmax(-1) * is_word,
            scores.heads.softmax(-1) * _pairs(counts, phrases),
            scores.relations.sigmoid(),
            scores.links.softmax(-1) * is_phrase,
            scores.places.softmax(-1) * is_phrase[..., None],
            scores.subjects.softmax(-1) * is_phrase,
        )
        return Lesson(batch, starts_phrase, Answers(*(answer.half() for answer in answers)))

    def to_network(self) -> Network:
        weights = {"embedding": self.embedding, "turn": self.turn, "distance": self.distance}
        arrays = {name: _array(tensor) for name, tensor in weights.items()}
        for name, layer in self.layers.items():
            assert isinstance(layer, nn.Linear)
            arrays[name] = np.vstack([_array(layer.weight).T, _array(layer.bias)])
        arrays |= {name: lstm.to_array() for name, lstm in self._lstms().items()}
        return Network(self.vocabulary, arrays)

    def start_from(self, base: Network) -> None:
        """Take a network's weights. Features that it lacks start as its unknown one."""
        rows = np.searchsorted(base.vocabulary, self.vocabulary, side="right") - 1
        rows[base.vocabulary[rows] != self.vocabulary] = 0
        _fill(self.embedding, base.weights["embedding"][rows])
        _fill(self.turn, base.weights["turn"])
        _fill(self.distance, base.weights["distance"])
        for name, layer in self.layers.items():
            assert isinstance(layer, nn.Linear)
            _fill(layer.weight, base.weights[name][:-1].T)
            _fill(layer.bias, base.weights[name][-1])
        for name, lstm in self._lstms().items():
            lstm.from_array(base.weights[name])

    def _lstms(self) -> dict[str, "_BiLstm"]:
        names = ["word lstm", *(f"phrase lstm {layer}" for layer in range(network.PHRASE_LAYERS))]
        lstms = [module for module in self.modules() if isinstance(module, _BiLstm)]
        return dict(zip(names, lstms, strict=True))


class _BiLstm(nn.Module):
    """Two one-way LSTMs over padded rows, which is several times quicker than packing them."""

    def __init__(self, width: int, size: int) -> None:
        super().__init__()
        self.forwards, self.backwards = (nn.LSTM(width, size, batch_first=True) for _ in range(2))

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        offsets = torch.arange(inputs.shape[1], device=inputs.device)
        mirrored = (lengths[:, None] - 1 - offsets) % inputs.shape[1]
        backwards = _take(self.backwards(_take(inputs, mirrored))[0], mirrored)
        return torch.cat([self.forwards(inputs)[0], backwards], -1)

    def to_array(self) -> Floats:
        """The weights as `bilstm` takes them, whose gates are sigmoid(2x) and not sigmoid(x)."""
        directions = []
        for lstm in (self.forwards, self.backwards):
            by_input, by_state, *biases = map(_array, lstm.parameters())
            stacked = np.column_stack([by_input, by_state, biases[0] + biases[1]]).T
            entry, forget, candidate, output = np.hsplit(stacked, 4)
            directions.append([entry / 2, forget / 2, output / 2, candidate])
        return np.array(directions, np.float32)

    def from_array(self, weights: Floats) -> None:
        for lstm, gates in zip((self.forwards, self.backwards), weights, strict=True):
            entry, forget, output, candidate = gates
            stacked = np.hstack([2 * entry, 2 * forget, candidate, 2 * output]).T
            by_input, by_state, bias = np.hsplit(stacked, [lstm.input_size, -1])
            parts = (by_input, by_state, bias[:, 0] / 2, bias[:, 0] / 2)
            for parameter, part in zip(lstm.parameters(), parts, strict=True):
                _fill(parameter, part)


def _within(lengths: Tensor, width: int) -> Tensor:
    return torch.arange(width, device=lengths.device) < lengths[:, None]


def _pairs(counts: Tensor, width: int) -> Tensor:
    """For each sentence, child and head, whether the head is a later phrase of the sentence."""
    return _within(counts, width)[:, None].expand(-1, width, -1).triu(1)


def _take(states: Tensor, offsets: Tensor) -> Tensor:
    return states.gather(1, offsets[..., None].expand(-1, -1, states.shape[-1]))


def _array(tensor: Tensor) -> Floats:
    return tensor.numpy(force=True)


def _fill(parameter: Tensor, values: Floats) -> None:
    parameter.detach().copy_(torch.tensor(values))
