"""A Hugging Face encoder, whose lower layers can be frozen and then run only once for a text."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError
from torch.nn.functional import pad
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.utils import logging

from nlp.problems import InputError, Problem, gettext_noop
from nlp.training.hardware import device, has_native_bf16, is_gpu
from nlp.training.loop import Group
from nlp.training.tokenization import Token, Tokenization, infer_tokenization
from nlp.training.vocabulary import cut_vocabulary

UNLOADABLE = gettext_noop(
    "The encoder cannot be loaded. Name a Hugging Face encoder that needs no code of its own, "
    "or a folder that holds one. The cause: %(reason)s"
)
UNSUITABLE = gettext_noop(
    "A model with this encoder could not be saved and loaded again, so none is trained. "
    "Use all of its layers, or another encoder. The cause: %(reason)s"
)
FEW_LAYERS = gettext_noop("The encoder has only %(layers)s layers. Use or freeze fewer of them.")

Tokens = tuple[int, ...]

KEPT_BYTES = 2 * 2**30  # texts beyond this go through the frozen layers every time
_LOADING_FAULTS = ImportError, KeyError, OSError, RuntimeError, SafetensorError, ValueError
LENGTH_STEP = 4  # each new shape of a batch makes the processor's kernels compile again


class _Reached(Exception):
    """Ends a pass at the first layer that learns, and carries that layer's input."""


class Encoder(torch.nn.Module):
    """A pretrained model with its tokenizer."""

    def __init__(self, name: str | Path, *, with_weights: bool = True) -> None:
        super().__init__()
        logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        try:
            config = AutoConfig.from_pretrained(name, trust_remote_code=False)
            self.tokenizer: Any = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            # Without its vocabulary, Transformers quietly makes a tokenizer that knows no word.
            if len(self.tokenizer) <= len(self.tokenizer.all_special_ids) + 1:
                raise ValueError("the tokenizer has no vocabulary")
            if config.is_encoder_decoder:
                raise ValueError("it has a decoder too")
            options: dict[str, Any] = {
                "trust_remote_code": False,
                "dtype": torch.float32,
                # On short texts, the processor's fused attention is slower than the plain one.
                "attn_implementation": None if is_gpu() else "eager",
            }
            self.model: Any = (
                AutoModel.from_pretrained(name, config=config, **options)
                if with_weights
                else AutoModel.from_config(config, **options)  # type: ignore[no-untyped-call]
            )
        except _LOADING_FAULTS as error:
            raise InputError(Problem(UNLOADABLE, first_line(error), str(name))) from error
        self._name = str(name)
        self.frozen = 0  # how many of the lowest layers do not learn
        self._kept: dict[Tokens, torch.Tensor] = {}
        self._kept_bytes = 0
        self._returns_tuples = False

    @cached_property
    def tokenization(self) -> Tokenization:
        return infer_tokenization(self.tokenizer)

    @property
    def width(self) -> int:
        return int(self.model.config.hidden_size)

    @property
    def depth(self) -> int:
        return len(self._layers)

    @property
    def longest(self) -> int:
        """The most tokens that it reads at once. RoBERTa keeps two positions for padding."""
        positions = getattr(self.model.config, "max_position_embeddings", 512) - 2
        return int(positions - positions % LENGTH_STEP)

    @property
    def _layers(self) -> torch.nn.ModuleList:
        """Empty where the layers are not one list, as in ALBERT; then all of it learns."""
        lists = (m for m in self.model.modules() if isinstance(m, torch.nn.ModuleList))
        count = self.model.config.num_hidden_layers
        return next((found for found in lists if len(found) == count), torch.nn.ModuleList())

    def tokenize(self, text: str) -> list[Token]:
        """A text's tokens, without special ones. Those of a slow tokenizer have no offsets."""
        found = self.tokenizer(
            text,
            add_special_tokens=False,
            split_special_tokens=True,
            return_offsets_mapping=self.tokenizer.is_fast,
        )
        spans = found.get("offset_mapping") or [(0, 0)] * len(found.input_ids)
        return [Token(token, *span) for token, span in zip(found.input_ids, spans, strict=True)]

    def prepare(
        self, *, layers: int, frozen: int, dropout: float, small_vocabulary: bool = False
    ) -> None:
        """Keep the lowest `layers`, and freeze the embeddings and the lowest `frozen`.

        Other languages' tokens are dropped, so tokenize only after this.
        """
        if not frozen <= layers <= self.depth or frozen == layers > 0:
            raise InputError(Problem(FEW_LAYERS, {"layers": min(layers, self.depth)}))
        if layers:
            del self._layers[layers:]
            self.model.config.num_hidden_layers = layers
            if getattr(self.model.config, "layer_types", None):
                self.model.config.layer_types = self.model.config.layer_types[:layers]
        self._cut_vocabulary(small_vocabulary)
        self._check_saving()
        self.frozen = frozen
        self.model.requires_grad_(not layers)
        self.model.get_input_embeddings().requires_grad_(False)
        learning = self._layers[frozen:].requires_grad_(True)
        for module in self.model.modules():
            if isinstance(module, torch.nn.Dropout):
                module.p = 0.0
        for module in learning.modules():
            if isinstance(module, torch.nn.Dropout):
                module.p = dropout

    def groups(self, learning_rate: float, decay: float) -> list[Group]:
        """The weights that learn. Each layer's rate is `decay` times that of the one above."""
        parts = list(self._layers)[self.frozen :] or [self.model]
        return [
            Group([w for w in part.parameters() if w.requires_grad], learning_rate * decay**below)
            for below, part in enumerate(reversed(parts))
        ]

    def save(self, folder: Path) -> None:
        """Write a Hugging Face folder. Its weights are float16, which halves it."""
        weights = self.model.state_dict().items()
        halved = {name: w.half() if w.is_floating_point() else w for name, w in weights}
        self.model.save_pretrained(folder, state_dict=halved)
        self.tokenizer.save_pretrained(folder)

    def forward(self, texts: Sequence[Tokens]) -> torch.Tensor:
        """The last layer's states: text, token, width."""
        inputs = self._inputs(texts)
        skipping: AbstractContextManager[None] = nullcontext()
        if self.frozen and not is_gpu():  # a GPU runs them sooner than it could fetch their states
            lower = pad_sequence(self._lower_states(texts), batch_first=True)
            missing = inputs["input_ids"].shape[1] - lower.shape[1]
            skipping = self._starting_from(pad(lower.float(), (0, 0, 0, missing)))
        with skipping:
            states: torch.Tensor = self.model(**inputs).last_hidden_state
        return states

    def _cut_vocabulary(self, small: bool) -> None:
        if cut := cut_vocabulary(self.tokenizer, small=small):
            self.tokenizer, rows = cut
            table = self.model.get_input_embeddings()
            table.weight = torch.nn.Parameter(table.weight.detach()[rows])
            table.num_embeddings = self.model.config.vocab_size = len(rows)

    def _check_saving(self) -> None:
        """Fail now, rather than after the training, if the cut encoder's settings are refused."""
        try:
            with TemporaryDirectory() as folder, torch.device("meta"):
                self.model.config.save_pretrained(folder)
                config = AutoConfig.from_pretrained(folder)
                rebuilt = AutoModel.from_config(config)  # type: ignore[no-untyped-call]
            rebuilt.load_state_dict(self.model.state_dict(), assign=True)
        except Exception as error:  # each architecture validates its settings in its own way
            raise InputError(Problem(UNSUITABLE, first_line(error), self._name)) from error

    def _inputs(self, texts: Sequence[Tokens]) -> dict[str, torch.Tensor]:
        length, filler = padded_length(max(map(len, texts))), self.tokenizer.pad_token_id or 0
        mask = np.arange(length) < np.array([len(text) for text in texts])[:, None]
        ids = np.full(mask.shape, filler)
        ids[mask] = np.concatenate(texts)
        return {
            "input_ids": torch.from_numpy(ids).to(device()),
            "attention_mask": torch.from_numpy(mask).to(device(), torch.int64),
        }

    def _lower_states(self, texts: Sequence[Tokens]) -> list[torch.Tensor]:
        """What the frozen layers make of each text, from memory if they have seen it before."""
        new = [text for text in dict.fromkeys(texts) if text not in self._kept]
        found = dict(zip(new, self._run_frozen(new), strict=True)) if new else {}
        for text, states in found.items():
            if self._kept_bytes + states.nbytes <= KEPT_BYTES:
                self._kept[text] = states.clone()
                self._kept_bytes += states.nbytes
        return [found[text] if text in found else self._kept[text] for text in texts]

    def _run_frozen(self, texts: Sequence[Tokens]) -> list[torch.Tensor]:
        found: list[torch.Tensor] = []

        def note(layer: torch.nn.Module, inputs: object, output: object) -> None:
            self._returns_tuples = isinstance(output, tuple)

        def stop(layer: torch.nn.Module, inputs: tuple[torch.Tensor, ...]) -> None:
            states = inputs[0].to(torch.bfloat16 if has_native_bf16() else torch.float32)
            found.extend(row[: len(text)] for row, text in zip(states, texts, strict=True))
            raise _Reached

        with (
            self._layers[0].register_forward_hook(note),
            self._layers[self.frozen].register_forward_pre_hook(stop),
            torch.no_grad(),
            suppress(_Reached),
        ):
            self.model(**self._inputs(texts))
        return found

    @contextmanager
    def _starting_from(self, states: torch.Tensor) -> Iterator[None]:
        """Skip the frozen layers, and leave masks and positions to the model's own code."""
        frozen = list(self._layers)[: self.frozen]
        output = (states, None) if self._returns_tuples else states
        for layer in frozen:
            layer.forward = lambda *_, **__: output
        # DeBERTa convolves after its first layer, so that one's output cannot be relied on.
        first = self._layers[self.frozen]
        try:
            with first.register_forward_pre_hook(lambda _, inputs: (states, *inputs[1:])):
                yield
        finally:
            for layer in frozen:
                del layer.forward


def first_line(error: Exception) -> dict[str, str]:
    """A library's error, as the `reason` of a message."""
    return {"reason": str(error).strip().partition("\n")[0]}


def padded_length(length: int) -> int:
    return length + -length % LENGTH_STEP
