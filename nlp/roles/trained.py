"""Use a trained role model."""

import json
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from nlp.problems import InputError, Problem
from nlp.questions.records import Kind
from nlp.questions.wording import PARTICLES
from nlp.resolver.records import Argument
from nlp.roles.cards import NOT_A_ROLE_MODEL, read_card
from nlp.roles.examples import Example
from nlp.roles.inputs import Reader
from nlp.roles.morphemes import analyse
from nlp.roles.networks import Network
from nlp.roles.settings import Model
from nlp.roles.svm import Svm
from nlp.roles.vectors import Vectors
from nlp.training.encoders import Encoder
from nlp.training.hardware import autocast
from nlp.training.tokenization import Tokenization

_WEIGHTS, _VOCABULARY = "roles.safetensors", "features.json"
_AT_ONCE = 128
# The words that stand for an argument which is not in the text.
_STAND_INS = {Kind.AUTHOR: "私", Kind.READER: "あなた", Kind.UNSPECIFIED: "人"}


class Labeller:
    """A trained model with its reader, which gives examples their roles."""

    def __init__(
        self, reader: Reader, model: torch.nn.Module, roles: Sequence[str], voices: Sequence[str]
    ) -> None:
        self.reader, self.model, self.roles, self.voices = reader, model, list(roles), list(voices)

    @classmethod
    def load(cls, folder: Path) -> "Labeller":
        card = read_card(folder)
        settings = card.settings
        try:
            encoder = Encoder(folder) if settings.model == Model.TRANSFORMER else None
            reader = Reader(
                settings,
                json.loads((folder / _VOCABULARY).read_bytes()),
                Vectors.load(folder) if settings.needs_vectors else None,
                encoder,
                card.tokenization or (_format_1_tokenization(encoder) if encoder else None),
            )
            weights = load_file(folder / _WEIGHTS)
            model: torch.nn.Module
            if settings.model == Model.SVM:
                model = Svm(len(reader.vocabulary), weights)
            else:
                model = Network(reader, len(card.roles))
                model.load_state_dict(weights, strict=False)
            if weights.keys() != _own_weights(model).keys():
                raise ValueError("the weights are another model's")
        except (KeyError, OSError, RuntimeError, SafetensorError, ValueError) as error:
            raise InputError(Problem(NOT_A_ROLE_MODEL, file=str(folder))) from error
        return cls(reader, model.eval(), card.roles, card.voices)

    def save_weights(self, folder: Path) -> None:
        for part in (self.reader.encoder, self.reader.vectors):
            if part:
                part.save(folder)
        vocabulary = json.dumps(self.reader.vocabulary, ensure_ascii=False)
        (folder / _VOCABULARY).write_text(vocabulary, encoding="utf-8")
        save_file(_own_weights(self.model), folder / _WEIGHTS)

    @torch.no_grad()
    def predict(self, examples: Sequence[Example]) -> list[str | None]:
        """Each example's role, or None if the model was not taught its predicate's voice."""
        found: list[str | None] = [None] * len(examples)
        pairs = [analyse(example) for example in examples]
        known = [index for index, pair in enumerate(pairs) if pair.voice in self.voices]
        known.sort(key=lambda index: len(examples[index].argument + examples[index].predicate))
        for start in range(0, len(known), _AT_ONCE):
            batch = known[start : start + _AT_ONCE]
            with autocast():
                scores = self.model([self.reader.read(pairs[index]) for index in batch])
            for index, role in zip(batch, scores.argmax(1).tolist(), strict=True):
                found[index] = self.roles[role]
        return found

    def label_arguments(self, text: str, arguments: Sequence[Argument]) -> list[str | None]:
        """The role of each argument that a resolver found in the text, as `predict` gives it."""
        return self.predict([to_example(text, argument) for argument in arguments])


def to_example(text: str, argument: Argument) -> Example:
    """A resolver's argument as an example, with its case's particle in place of any other."""
    kind, start, end, _ = argument.option
    noun = argument.unspecified_type or _STAND_INS.get(kind) or text[start:end]
    return Example(text[slice(*argument.predicate)], noun + PARTICLES[argument.case])


def _format_1_tokenization(encoder: Encoder) -> Tokenization:
    """How a model whose card records no tokenization read its examples."""
    opening, closing = encoder.tokenizer.cls_token_id or 0, encoder.tokenizer.sep_token_id or 0
    return Tokenization([opening], [closing], encoder.tokenizer.unk_token_id, divides_words=False)


def _own_weights(model: torch.nn.Module) -> dict[str, torch.Tensor]:
    """The model's weights less the encoder's, which are saved apart."""
    weights = model.state_dict().items()
    return {name: weight.contiguous() for name, weight in weights if ".encoder." not in name}
