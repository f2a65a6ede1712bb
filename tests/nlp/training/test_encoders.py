import json

import pytest
import torch

from nlp.problems import InputError
from nlp.training import encoders
from nlp.training.encoders import Encoder
from tests.nlp.tiny_models import write_encoder

TEXTS = [(5, 6, 7, 8, 9), (9, 8, 7)]


@pytest.mark.parametrize("architecture", ["bert", "xlm-roberta", "deberta-v2"])
@pytest.mark.parametrize(("room", "passes"), [(10**6, 1), (0, 2)])
def test_frozen_layers_run_once_if_there_is_room_and_change_nothing(
    architecture, room, passes, tmp_path, monkeypatch
):
    monkeypatch.setattr(encoders, "KEPT_BYTES", room)
    encoder, calls = Encoder(write_encoder(tmp_path, architecture)), []
    whole = encoder(TEXTS)
    encoder.prepare(layers=2, frozen=1, dropout=0)
    lower, upper = encoder.model.encoder.layer
    lower.output.register_forward_hook(lambda *_: calls.append(1))
    encoder.train()
    for states in (encoder(TEXTS), encoder(TEXTS[::-1]).flip(0)):
        for row, text in enumerate(TEXTS):
            assert torch.allclose(states[row, : len(text)], whole[row, : len(text)], atol=0.02)
    assert len(calls) == passes
    assert {w for group in encoder.groups(1, 1) for w in group.weights} == set(upper.parameters())


def test_a_model_s_own_code_is_never_run(tmp_path):
    auto_map = {"AutoConfig": "own.Config", "AutoModel": "own.Model"}
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": auto_map}))
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(InputError, match="cannot be loaded"):
        Encoder(tmp_path)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("lost", ["model.safetensors", "tokenizer.json", "config.json"])
def test_a_folder_that_lacks_a_file_is_refused(lost, tmp_path):
    (write_encoder(tmp_path, "xlm-roberta") / lost).unlink()
    with pytest.raises(InputError, match="cannot be loaded"):
        Encoder(tmp_path)
