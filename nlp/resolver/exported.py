"""Run an exported network, such as the built-in one, on ONNX Runtime and without torch."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from nlp.problems import InputError, Problem
from nlp.resolver.cards import NOT_A_MODEL, Card
from nlp.resolver.choices import Choices
from nlp.resolver.windows import Window, Windower
from nlp.training.tokenization import Token

# Unless it is told before it loads, ONNX Runtime reports its use to Microsoft.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
import onnxruntime

READER, SCORER, TOKENIZER = "reader.onnx", "scorer.onnx", "tokenizer.json"


class ExportedNetwork:
    """Does what `network.Network` does for a resolver, from the graphs that `exporting` wrote."""

    def __init__(self, folder: Path, card: Card) -> None:
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
            self._reader, self._scorer = _session(folder / READER), _session(folder / SCORER)
            longest = int(self._reader.get_modelmeta().custom_metadata_map["longest"])
        except Exception as error:  # neither library has a narrower class for a damaged file
            raise InputError(Problem(NOT_A_MODEL, file=str(folder))) from error
        if card.tokenization is None:
            raise InputError(Problem(NOT_A_MODEL, file=str(folder)))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # "</s>" in a user's text is text
        self._windower = Windower(self._tokenize, card.tokenization, longest)

    def windower(self) -> Windower:
        return self._windower

    def batches(self, windows: Sequence[Window]) -> Iterator[list[int]]:
        """Each window alone: 8-bit states share a scale, so its neighbours would change it."""
        return ([index] for index in range(len(windows)))

    def read(self, windows: Sequence[Window]) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        (window,) = windows
        inputs = {
            "tokens": np.array([window.tokens], np.int64),
            "positions": window.positions[None].astype(np.int64),
            "features": window.phrase_features[None].astype(np.int64),
        }
        phrases, logits = self._reader.run(None, inputs)
        return phrases, logits > 0

    def score(self, phrases: NDArray[np.float32], choices: Choices) -> NDArray[np.float32]:
        (scores,) = self._scorer.run(None, {"phrases": phrases, **choices._asdict()})
        probabilities: NDArray[np.float32] = np.exp(scores)
        return probabilities

    def _tokenize(self, text: str) -> list[Token]:
        found = self._tokenizer.encode(text, add_special_tokens=False)
        return [Token(token, *span) for token, span in zip(found.ids, found.offsets, strict=True)]


def _session(graph: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # on one window, more threads mostly wait for each other
    return onnxruntime.InferenceSession(
        graph,
        options,
        providers=["CPUExecutionProvider"],
        disabled_optimizers=["SkipLayerNormFusion"],  # four times slower than what it replaces
    )
