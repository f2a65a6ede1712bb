"""The 8-bit layers, as ONNX Runtime runs them."""

import pytest
import torch

from nlp.resolver.quantization import Int8Linear


@pytest.mark.filterwarnings("ignore")  # the exporter warns of its own internals
@pytest.mark.parametrize("has_bias", [True, False])
def test_one_token_s_huge_state_does_not_blur_the_others(has_bias, monkeypatch):
    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "1")
    torch.manual_seed(0)
    linear, states = torch.nn.Linear(1024, 8, bias=has_bias), torch.randn(1, 5, 1024)
    states[0, 0, 0], states[0, 1] = 500, 0
    (found,) = torch.onnx.export(Int8Linear(linear).eval(), (states,), verbose=False)(states)
    assert torch.allclose(found[0, 1:], linear(states)[0, 1:], atol=0.05)
