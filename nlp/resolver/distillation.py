"""Distil a large resolver into a small one, on labelled and unlabelled text.

Both read the same tokens. Beside any labels, the student learns the teacher's probabilities
(Hinton et al. 2015) and its last layer's states. Half the windows first have some words swapped
for others of their kind (Tang et al. 2019), so that many epochs do not repeat the same text.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, kl_div

from nlp.document import RawDocument
from nlp.problems import InputError, Problem, gettext_noop
from nlp.resolver.candidates import find_candidates, in_batches
from nlp.resolver.cards import read_card
from nlp.resolver.choices import case_slots, make_choices, stacked
from nlp.resolver.features import word_kinds
from nlp.resolver.loss import Example, label_loss, make_example, mean_where
from nlp.resolver.network import Network, on_device
from nlp.resolver.windows import Window, Windower
from nlp.training.hardware import device, has_native_bf16

OTHER_VOCABULARY = gettext_noop(
    "The teacher lacks some of the encoder's tokens. Choose an encoder of the teacher's family, "
    "such as the multilingual MiniLM for XLM-R."
)

_TEMPERATURE = 2.0
_STATE_WEIGHT = 1.0
_VARIED_WINDOWS, _SWAPPED_PHRASES = 0.5, 0.2
# A text gives about this many tokens to each epoch, so that long articles do not drown short posts.
_TOKENS_A_TEXT = 100


class Teacher:
    """A trained resolver, and the loss of a student against it."""

    def __init__(self, folder: Path, student: Network) -> None:
        self.card = read_card(folder)
        self._student, self._network = student, Network.load(folder, self.card)
        own, theirs = (n.encoder.tokenizer.get_vocab() for n in (student, self._network))
        if own.keys() - theirs.keys():
            raise InputError(Problem(OTHER_VOCABULARY, file=str(folder)))
        self._token_ids = {index: theirs[piece] for piece, index in own.items()}
        if has_native_bf16():
            self._network.bfloat16()  # quicker than autocast, and it learns nothing
        # It learns with the student, and is then thrown away.
        self.projection = nn.Linear(student.encoder.width, self._network.encoder.width)
        self.projection.to(device())

    def loss_of(self, batch: Sequence[Example]) -> Tensor:
        batch = _varied(batch, random.Random(torch.initial_seed()))
        windows = [example.window for example in batch]
        translated = [
            w._replace(tokens=tuple(map(self._token_ids.__getitem__, w.tokens))) for w in windows
        ]
        with torch.no_grad(), torch.autocast(device().type, enabled=False):
            their_states, their_phrases, their_logits = self._network(translated)
        states, phrases, logits = self._student(windows)

        is_phrase = stacked([np.ones(len(window.phrases), bool) for window in windows])
        predicate_losses = binary_cross_entropy_with_logits(
            logits, their_logits.sigmoid(), reduction="none"
        )
        is_predicate = is_phrase & (their_logits > 0).cpu().numpy()
        return (
            label_loss(self._student, batch, phrases, logits)
            + mean_where(on_device(is_phrase), predicate_losses)
            + self._argument_loss(windows, is_predicate, phrases, their_phrases)
            + _STATE_WEIGHT * self._state_loss(windows, states, their_states)
        )

    def _argument_loss(
        self, windows: Sequence[Window], is_predicate: np.ndarray, phrases: Tensor, theirs: Tensor
    ) -> Tensor:
        """The KL divergence of the softened probabilities, for each case of each predicate."""
        slots = [case_slots(np.flatnonzero(flags), self.card.cases) for flags in is_predicate]
        choices = make_choices(windows, slots)
        if not len(choices.rows):
            return phrases.new_zeros(())
        with torch.no_grad():
            target = (self._network.log_probabilities(theirs, choices) / _TEMPERATURE).softmax(-1)
        found = (self._student.log_probabilities(phrases, choices) / _TEMPERATURE).log_softmax(-1)
        return _TEMPERATURE**2 * kl_div(found, target, reduction="batchmean")

    def _state_loss(self, windows: Sequence[Window], states: Tensor, theirs: Tensor) -> Tensor:
        """The squared error against the teacher's states, each dimension standardised."""
        lengths = on_device(np.array([len(window.tokens) for window in windows]))
        is_token = torch.arange(states.shape[1], device=states.device) < lengths[:, None]
        wanted = theirs[is_token].float()
        wanted = (wanted - wanted.mean(0)) / (wanted.std(0, correction=0) + 1e-3)
        errors: Tensor = self.projection(states[is_token]).float() - wanted
        return errors.square().mean()


def unlabelled_examples(texts: Sequence[RawDocument], windower: Windower) -> list[list[Example]]:
    """The windows of each text that has any."""
    return [
        [make_example(window) for window in windower.windows(found.document)]
        for batch in in_batches(texts)
        for found in find_candidates(batch)
        if found.mentions
    ]


def sample_texts(texts: Sequence[list[Example]], rng: random.Random) -> Iterator[Example]:
    """One epoch's unlabelled windows: at most one from each text."""
    for examples in texts:
        example = rng.choice(examples)
        if rng.random() * len(example.window.tokens) < _TOKENS_A_TEXT:
            yield example


def _varied(batch: Sequence[Example], rng: random.Random) -> list[Example]:
    """The batch with some phrases' first tokens swapped. A changed window loses its labels."""
    firsts = [_first_tokens(example.window) for example in batch]
    by_kind = defaultdict(list)
    for example, own in zip(batch, firsts, strict=True):
        for kind, position in own:
            by_kind[kind].append(example.window.tokens[position])
    varied = list(batch)
    for index, own in enumerate(firsts):
        if rng.random() < _VARIED_WINDOWS:
            window = batch[index].window
            tokens = list(window.tokens)
            for kind, position in own:
                if rng.random() < _SWAPPED_PHRASES:
                    tokens[position] = rng.choice(by_kind[kind])
            varied[index] = make_example(window._replace(tokens=tuple(tokens)))
    return varied


def _first_tokens(window: Window) -> list[tuple[tuple[int, int], int]]:
    """Each phrase's kind of word, and the position of its first token."""
    kinds, positions = word_kinds(window.phrase_features), window.positions[:, 0].tolist()
    return list(zip(kinds, positions, strict=True))
