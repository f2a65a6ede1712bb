"""Distil a large resolver into a small one, on labelled and unlabelled text.

Both read the same tokens. Beside any labels, the student learns the teacher's probabilities
(Hinton et al. 2015) and its vector of each phrase.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, kl_div, mse_loss
from transformers import AutoTokenizer

from nlp.document import RawDocument
from nlp.problems import InputError, Problem, gettext_noop
from nlp.resolver.candidates import find_candidates, in_batches
from nlp.resolver.cards import read_card
from nlp.resolver.choices import Slots, case_slots, joined, make_choices, stacked
from nlp.resolver.loss import Example, label_loss, make_example, mean_where
from nlp.resolver.network import Network, on_device
from nlp.resolver.trained import Resolver
from nlp.resolver.windows import Window, Windower
from nlp.training.hardware import device

OTHER_VOCABULARY = gettext_noop(
    "The teacher lacks some of the encoder's tokens. Choose an encoder of the teacher's family, "
    "such as the multilingual MiniLM for XLM-R."
)

_TEMPERATURE = 2.0
_VECTOR_WEIGHT = 4.0


class Reading(NamedTuple):
    """What the teacher made of one window."""

    vectors: NDArray[np.float16]  # a row for each phrase
    is_predicate: NDArray[np.bool_]
    slots: Slots  # each case of each predicate
    probabilities: NDArray[np.float32]  # for each slot and candidate


class Teacher:
    """A trained resolver, exported or not, and the loss of a student against it.

    It reads each window once and keeps the result, since it is slower than its student.
    """

    def __init__(self, folder: Path, student: Network, sample: Window) -> None:
        self.card = read_card(folder)
        self._student, self._network = student, Resolver.load(folder).network
        own = student.encoder.tokenizer.get_vocab()
        theirs = AutoTokenizer.from_pretrained(folder).get_vocab()
        if own.keys() - theirs.keys():
            raise InputError(Problem(OTHER_VOCABULARY, file=str(folder)))
        self._token_ids = {index: theirs[piece] for piece, index in own.items()}
        self._readings: dict[tuple[tuple[int, ...], bytes], Reading] = {}
        # It learns with the student, and is then thrown away.
        width = self._read(sample).vectors.shape[1]
        self.projection = nn.Linear(student.scorer.phrase_width, width).to(device())

    def loss_of(self, batch: Sequence[Example]) -> Tensor:
        windows = [example.window for example in batch]
        readings = self._readings_of(windows)
        phrases, logits = self._student(windows)
        is_phrase = on_device(stacked([np.ones(len(w.phrases), bool) for w in windows]))
        is_predicate = on_device(stacked([reading.is_predicate for reading in readings]))
        predicate_losses = binary_cross_entropy_with_logits(
            logits, is_predicate.float(), reduction="none"
        )
        return (
            label_loss(self._student, batch, phrases, logits)
            + mean_where(is_phrase, predicate_losses)
            + self._argument_loss(windows, readings, phrases)
            + _VECTOR_WEIGHT * self._vector_loss(readings, phrases[is_phrase])
        )

    def _readings_of(self, windows: Sequence[Window]) -> list[Reading]:
        keys = [(window.tokens, window.phrase_features.tobytes()) for window in windows]
        new = {key: w for key, w in zip(keys, windows, strict=True) if key not in self._readings}
        # An exported network reads a window on one core, where torch would use them all.
        with ThreadPoolExecutor(torch.get_num_threads() if self.card.exported else 1) as pool:
            self._readings.update(zip(new, pool.map(self._read, new.values()), strict=True))
        return [self._readings[key] for key in keys]

    def _read(self, window: Window) -> Reading:
        window = window._replace(tokens=tuple(self._token_ids[token] for token in window.tokens))
        phrases, (is_predicate,) = self._network.read([window])
        slots = case_slots(np.flatnonzero(is_predicate), self.card.cases)
        choices = make_choices([window], [slots])
        probabilities = np.zeros(choices.allowed.shape, np.float32)
        if len(slots):
            probabilities = self._network.score(phrases, choices)
        vectors = torch.as_tensor(phrases[0]).half().numpy(force=True)
        return Reading(vectors, is_predicate, slots, probabilities)

    def _argument_loss(
        self, windows: Sequence[Window], readings: Sequence[Reading], phrases: Tensor
    ) -> Tensor:
        """The KL divergence of the softened probabilities, for each case of each predicate."""
        choices = make_choices(windows, [reading.slots for reading in readings])
        if not len(choices.rows):
            return phrases.new_zeros(())
        found = self._student.log_probabilities(phrases, choices)
        wanted = on_device(joined([reading.probabilities for reading in readings], found.shape[1]))
        return _TEMPERATURE**2 * kl_div(
            (found / _TEMPERATURE).log_softmax(-1),
            (wanted.log() / _TEMPERATURE).softmax(-1),
            reduction="batchmean",
        )

    def _vector_loss(self, readings: Sequence[Reading], phrases: Tensor) -> Tensor:
        """The squared error against the teacher's vectors, each dimension standardised."""
        wanted = on_device(np.concatenate([reading.vectors for reading in readings])).float()
        wanted = (wanted - wanted.mean(0)) / (wanted.std(0, correction=0) + 1e-3)
        return mse_loss(self.projection(phrases).float(), wanted)


def unlabelled_examples(texts: Sequence[RawDocument], windower: Windower) -> list[Example]:
    """One window of each text, so that long articles do not drown short posts."""
    rng = Random(0)
    return [
        make_example(rng.choice(list(windower.windows(found.document))))
        for batch in in_batches(texts)
        for found in find_candidates(batch)
        if found.mentions
    ]
