"""Turn analysed examples into the numbers that a model reads."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import torch

from nlp.roles import lexicon
from nlp.roles.morphemes import ACTIVE, Morphemes, Pair
from nlp.roles.settings import Feature, Order, Settings
from nlp.roles.vectors import Vectors, pieces
from nlp.training.encoders import Encoder, Tokens
from nlp.training.tokenization import Tokenization

_LONGEST_PART = 30  # tokens of an argument or a predicate
_NOTHING = torch.zeros(0)


class Input(NamedTuple):
    """One example as numbers. The parts that the settings do not ask for are empty."""

    bag: list[int]  # the features that are present, of bow, two and lex
    dense: torch.Tensor  # phsk and dv
    sequence: list[torch.Tensor]  # the morphemes' vectors, in the settings' order
    case: str
    tokens: Tokens  # the argument and the predicate, between the encoder's special tokens
    edges: tuple[int, int, int]  # where the argument starts, the predicate starts, and it ends


class Reader:
    """Turns an analysed example into the `Input` that its settings ask for."""

    def __init__(
        self,
        settings: Settings,
        vocabulary: Sequence[str],
        vectors: Vectors | None,
        encoder: Encoder | None,
        tokenization: Tokenization | None,
    ) -> None:
        self.settings, self.vocabulary = settings, vocabulary
        self.vectors, self.encoder, self.tokenization = vectors, encoder, tokenization
        self._numbers = {name: number for number, name in enumerate(vocabulary)}

    @property
    def word_width(self) -> int:
        return self.vectors.width if self.vectors else 0

    @property
    def dense_width(self) -> int:
        features = self.settings.features or ()
        return self.word_width * (2 * (Feature.PHSK in features) + (Feature.DV in features))

    def read(self, pair: Pair) -> Input:
        features, order = self.settings.features or (), self.settings.order
        names = named_features(pair, features)
        bag = [self._numbers[name] for name in names if name in self._numbers]
        dense = [_NOTHING]
        if Feature.PHSK in features:
            dense += [self._mean(pair.noun[-1:]), self._mean(pair.stem)]
        if Feature.DV in features:
            dense.append(self._mean(words_of(pair)))
        sequence = self._vectors(ordered(pair, order)) if order else []
        return Input(bag, torch.cat(dense), sequence, pair.case, *self._tokens(pair))

    def _vectors(self, morphemes: Morphemes) -> list[torch.Tensor]:
        return [self.vectors.of(word.surface) for word in morphemes] if self.vectors else []

    def _mean(self, morphemes: Morphemes) -> torch.Tensor:
        return torch.stack(self._vectors(morphemes)).mean(0)

    def _tokens(self, pair: Pair) -> tuple[Tokens, tuple[int, int, int]]:
        if not (self.encoder and self.tokenization):
            return (), (0, 0, 0)
        opening, closing, _, divides_words = self.tokenization
        room = min(_LONGEST_PART, (self.encoder.longest - len(opening) - len(closing)) // 2)
        # Tense and politeness do not change a role, and a voice does.
        parts = pair.argument, pair.lemma if pair.voice == ACTIVE else pair.predicate
        separator = " " if divides_words else ""
        argument, predicate = (
            pieces(self.encoder.tokenizer, separator.join(word.surface for word in part))
            for part in parts
        )
        argument, predicate = argument[-room:], predicate[:room]
        middle = len(opening) + len(argument)
        edges = len(opening), middle, middle + len(predicate)
        return (*opening, *argument, *predicate, *closing), edges


def words_of(pair: Pair) -> Morphemes:
    return pair.argument + pair.lemma + pair.predicate


def ordered(pair: Pair, order: Order) -> Morphemes:
    return {
        Order.V1: pair.argument + pair.lemma,
        Order.V2: pair.lemma + pair.argument,
        Order.V3: pair.predicate + pair.argument,
        Order.V4: pair.predicate + pair.lemma + pair.argument,
    }[order]


def named_features(pair: Pair, features: Sequence[Feature]) -> list[str]:
    names = []
    if Feature.BOW in features:
        names += [f"bow {word.surface}" for word in words_of(pair)]
    if Feature.TWO in features:
        names += [f"two {word.surface}" for word in pair.argument[-2:]]
    if Feature.LEX in features:
        names += lexicon.describe(pair)
    return list(dict.fromkeys(names))


def make_vocabulary(pairs: Iterable[Pair], features: Sequence[Feature]) -> list[str]:
    counts = Counter(name for pair in pairs for name in named_features(pair, features))
    least = 2 if Feature.LEX in features else 1  # half of lex's features occur only once
    return [name for name, count in counts.items() if count >= least]
