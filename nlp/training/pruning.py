"""Narrow an encoder's feed-forward layers, which take two thirds of its time."""

from collections.abc import Sequence
from contextlib import ExitStack

import torch
from torch import Tensor, nn

from nlp.problems import InputError, Problem, gettext_noop
from nlp.training.encoders import Encoder, Tokens

NOT_PRUNABLE = gettext_noop(
    "This encoder's feed-forward layers cannot be narrowed to %(width)s. "
    "Choose a width below their own, and an encoder that is built like BERT."
)


@torch.no_grad()
def narrow_feed_forward(encoder: Encoder, width: int, sample: Sequence[Tokens]) -> None:
    """Keep in each layer the `width` neurons whose output varies most over the sample.

    What the others gave on average goes into the next bias.
    """
    layers = [layer for layer in encoder.model.modules() if hasattr(layer, "intermediate")]
    if not layers or width > encoder.model.config.intermediate_size:
        raise InputError(Problem(NOT_PRUNABLE, {"width": width}))
    for layer, activations in zip(layers, _activations(encoder, layers, sample), strict=True):
        into, out_of = layer.intermediate.dense, layer.output.dense
        importance = activations.std(0) * out_of.weight.norm(dim=0)
        kept = importance.topk(width).indices.sort().values
        out_of.bias += out_of.weight @ activations.mean(0).index_fill(0, kept, 0)
        into.weight.data, into.bias.data = into.weight[kept], into.bias[kept]
        out_of.weight.data = out_of.weight[:, kept]
        into.out_features = out_of.in_features = width
    encoder.model.config.intermediate_size = width


def _activations(
    encoder: Encoder, layers: Sequence[nn.Module], sample: Sequence[Tokens]
) -> list[Tensor]:
    """For each layer, its neurons' output at each token of the sample."""
    seen: list[list[Tensor]] = [[] for _ in layers]
    with ExitStack() as hooks:
        for layer, own in zip(layers, seen, strict=True):
            hook = layer.get_submodule("intermediate").register_forward_hook(
                lambda _module, _inputs, output, own=own: own.append(output[0])
            )
            hooks.enter_context(hook)
        for tokens in sample:
            encoder.model.eval()(input_ids=torch.tensor([tokens], device=encoder.model.device))
    return [torch.cat(own) for own in seen]
