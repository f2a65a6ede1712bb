"""Export a trained resolver to ONNX with 8-bit weights, and take those weights back into torch."""

import logging
import warnings
from pathlib import Path
from typing import Any

import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor, nn
from torch.export import Dim

from nlp.document import CASES, RawDocument
from nlp.problems import InputError, Problem, gettext_noop
from nlp.resolver.candidates import find_candidates
from nlp.resolver.cards import Card, read_card
from nlp.resolver.choices import Choices, case_slots, make_choices
from nlp.resolver.exported import READER, SCORER, TOKENIZER, ExportedNetwork
from nlp.resolver.network import Network
from nlp.resolver.quantization import Int8Embedding, Int8Linear
from nlp.resolver.windows import Window
from nlp.training.encoders import first_line
from nlp.training.folders import claimed

UNEXPORTABLE = gettext_noop(
    "This model's encoder cannot be exported, so use the model as it is. The cause: %(reason)s"
)
MERGED_WEIGHTS = gettext_noop(
    "The export merged some of this model's weights, so it cannot be trained further. "
    "Name the model that it was exported from."
)

_TRACED_TEXT = "先生が本を買った。すぐに帰った。"
_OPSET = 23  # the first that has Attention
# In these, every token attends to every other, so a window that is read alone needs no mask.
_BUILT_LIKE_BERT = ("bert", "electra", "roberta", "xlm-roberta")


class _FusedAttention(nn.Module):
    """Stands for BERT's self-attention in the graph, as one node that reads the heads in place."""

    def __init__(self, attention: Any) -> None:
        super().__init__()
        self.query, self.key, self.value = attention.query, attention.key, attention.value
        self.heads = attention.num_attention_heads

    def forward(self, states: Tensor, *_: object, **_masks: object) -> tuple[Tensor, None]:
        inputs = self.query(states), self.key(states), self.value(states)
        outputs = torch.onnx.ops.attention(*inputs, q_num_heads=self.heads, kv_num_heads=self.heads)
        return outputs[0], None


class _Reader(nn.Module):
    """The first graph: one window's tokens to its phrases' vectors and logits as predicates."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.encoder, self.scorer = network.encoder, network.scorer

    def forward(self, tokens: Tensor, positions: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        states = self.encoder.model(input_ids=tokens).last_hidden_state
        return self.scorer.read(states, positions, features)


def export(model: Path, out: Path) -> Card:
    """Write a copy of a model that runs without torch, in about half the bytes."""
    card = read_card(model)
    with claimed(out, resume=False):
        network = Network.load(model, card).cpu()
        encoder = network.encoder
        card = card._replace(exported=True, tokenization=encoder.tokenization)
        try:
            if not encoder.tokenizer.is_fast:
                raise ValueError("its tokenizer runs only inside Transformers")
            _write_graphs(network, out)
        except (torch.onnx.OnnxExporterError, ValueError) as error:
            raise InputError(Problem(UNEXPORTABLE, first_line(error), str(model))) from error
        encoder.model.config.save_pretrained(out)
        encoder.tokenizer.save_pretrained(out)
        encoder.tokenizer.backend_tokenizer.save(str(out / TOKENIZER), pretty=False)
        ExportedNetwork(out, card)  # a folder gets its card only if ONNX Runtime takes it
        card.write(out)
    return card


def restore_weights(network: Network, folder: Path) -> None:
    """Fill a network with an exported model's weights, which the graphs hold by their names."""
    saved = {
        prefix + tensor.name: torch.tensor(to_array(tensor))
        for graph, prefix in ((READER, ""), (SCORER, "scorer."))
        for tensor in onnx.load(folder / graph).graph.initializer
    }
    for name, weight in network.named_parameters():
        module = name.rpartition(".")[0]
        if name in saved:
            weight.data.copy_(saved[name])
        elif f"{module}.columns" in saved and weight.ndim == 2:
            weight.data.copy_((saved[f"{module}.columns"] * saved[f"{module}.scales"]).T)
        elif f"{module}.rows" in saved:
            weight.data.copy_(saved[f"{module}.rows"] * saved[f"{module}.scales"])
        elif ".pooler." not in name:  # no resolver uses it
            raise InputError(Problem(MERGED_WEIGHTS, file=str(folder)))


def _write_graphs(network: Network, out: Path) -> None:
    (document,) = find_candidates([RawDocument("", _TRACED_TEXT)])
    window = next(network.windower().windows(document.document))
    choices = make_choices([window], [case_slots(window.sentences[:4], CASES)])
    phrases = torch.zeros(1, len(window.phrases), network.scorer.phrase_width)
    _replace_attention(network.encoder.model)
    _quantize(network)

    any_size = Dim.DYNAMIC
    reader = _graph(_Reader(network), _reader_inputs(window), [{1: any_size}] * 3)
    onnx.helper.set_model_props(reader, {"longest": str(network.encoder.longest)})
    onnx.save(reader, out / READER)
    inputs = dict(zip(Choices._fields, map(torch.from_numpy, choices), strict=True))
    sizes = [{1: any_size}, {0: any_size}, *[{0: any_size, 1: any_size}] * 2]
    onnx.save(_graph(network.scorer, {"phrases": phrases, **inputs}, sizes), out / SCORER)


def _reader_inputs(window: Window) -> dict[str, Tensor]:
    return {
        "tokens": torch.tensor([window.tokens]),
        "positions": torch.from_numpy(window.positions[None]).long(),
        "features": torch.from_numpy(window.phrase_features[None]).long(),
    }


def _graph(
    module: nn.Module, inputs: dict[str, Tensor], sizes: list[dict[int, object]]
) -> onnx.ModelProto:
    # The exporter warns of optional packages and of its own internals.
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        program = torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            input_names=list(inputs),
            dynamic_shapes=sizes,
            opset_version=_OPSET,
            verbose=False,
        )
    assert program is not None  # it is None only from the older exporter
    graph: onnx.ModelProto = program.model_proto
    # Its notes for debugging hold stack traces, with this machine's paths.
    del graph.graph.metadata_props[:]
    for node in graph.graph.node:
        del node.metadata_props[:]
    return graph


def _replace_attention(model: Any) -> None:
    """Fuse the encoder's attention if it is BERT's. Any other is traced step by step."""
    model.set_attn_implementation("eager")
    if model.config.model_type in _BUILT_LIKE_BERT:
        for layer in model.encoder.layer:
            layer.attention.self = _FusedAttention(layer.attention.self)


def _quantize(network: Network) -> None:
    """Replace the linear layers and the large tables. The network is then fit only for tracing."""
    model = network.encoder.model
    model.set_input_embeddings(Int8Embedding(model.get_input_embeddings()))
    network.set_submodule("scorer.features", Int8Embedding(network.scorer.features))
    for name, module in list(network.named_modules()):
        if isinstance(module, nn.Linear):
            network.set_submodule(name, Int8Linear(module))
