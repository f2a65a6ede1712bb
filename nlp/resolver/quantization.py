"""Layers with 8-bit weights. They only stand for ONNX Runtime's operators in a traced graph."""

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding

# Without VNNI, x86 adds pairs of products in 16 bits, which full 8-bit weights would overflow.
_MATRIX_LIMIT, _TABLE_LIMIT = 63, 127
_WIDE = 512  # narrower states gain little from a scale for each token, and it slows them by a sixth
_LEAST_PEAK = 1e-8


class Int8Linear(nn.Module):
    """Stands for a linear layer in the graph, as ONNX Runtime's fused 8-bit product."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        rounded, scales = _rounded(linear.weight, _MATRIX_LIMIT)
        self.columns, self.scales = nn.Buffer(rounded.T.contiguous()), nn.Buffer(scales)
        self.bias = linear.bias

    def forward(self, states: Tensor) -> Tensor:
        if len(self.columns) < _WIDE:
            return self._product(states, self.bias)
        # The product rounds all states on one scale, which a few tokens' huge ones would coarsen.
        peaks = states.abs().amax(-1, keepdim=True).clamp(min=_LEAST_PEAK)
        product = self._product(states / peaks, None) * peaks
        return product if self.bias is None else product + self.bias

    def _product(self, states: Tensor, bias: Tensor | None) -> Tensor:
        return torch.onnx.ops.symbolic(
            "com.microsoft::DynamicQuantizeMatMul",
            (states, self.columns, self.scales, None, bias),
            dtype=states.dtype,
            shape=(*states.shape[:-1], len(self.scales)),
            version=1,
        )


class Int8Embedding(nn.Module):
    """Stands for a table of embeddings in the graph."""

    def __init__(self, table: nn.Embedding) -> None:
        super().__init__()
        rounded, scales = _rounded(table.weight, _TABLE_LIMIT)
        self.rows, self.scales = nn.Buffer(rounded), nn.Buffer(scales[:, None])

    def forward(self, ids: Tensor) -> Tensor:
        return embedding(ids, self.rows).float() * embedding(ids, self.scales)


def _rounded(matrix: Tensor, limit: int) -> tuple[Tensor, Tensor]:
    """Each row as whole numbers up to `limit`, and the scale that brings it back."""
    scales = matrix.detach().abs().amax(1).clamp(min=_LEAST_PEAK) / limit
    return (matrix.detach() / scales[:, None]).round().to(torch.int8), scales
