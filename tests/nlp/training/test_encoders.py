import json

import pytest
import torch
from transformers import XLMRobertaTokenizer

from nlp.problems import InputError
from nlp.training import encoders
from nlp.training.encoders import Encoder
from nlp.training.hardware import device, is_gpu
from nlp.training.pruning import narrow_feed_forward
from nlp.training.tokenization import infer_tokenization
from tests.nlp.tiny_models import write_encoder

TEXTS = [(5, 6, 7, 8, 9), (9, 8, 7)]


def loaded(folder):
    return Encoder(folder).to(device())


@pytest.mark.parametrize("architecture", ["bert", "xlm-roberta", "deberta-v2"])
@pytest.mark.parametrize(("room", "passes"), [(10**6, 1), (0, 2)])
def test_frozen_layers_run_once_if_there_is_room_and_change_nothing(
    architecture, room, passes, tmp_path, monkeypatch
):
    monkeypatch.setattr(encoders, "KEPT_BYTES", room)
    encoder, calls = loaded(write_encoder(tmp_path, architecture)), []
    whole = encoder(TEXTS)
    encoder.prepare(layers=2, frozen=1, dropout=0)
    lower, upper = encoder.model.encoder.layer
    lower.output.register_forward_hook(lambda *_: calls.append(1))
    encoder.train()
    for states in (encoder(TEXTS), encoder(TEXTS[::-1]).flip(0)):
        for row, text in enumerate(TEXTS):
            assert torch.allclose(states[row, : len(text)], whole[row, : len(text)], atol=0.02)
    assert len(calls) == (2 if is_gpu() else passes)  # a GPU keeps no states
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


@pytest.mark.parametrize(
    "architecture", ["bert", "bert-japanese", "xlm-roberta", "deberta-v2", "modernbert", "electra"]
)
def test_every_architecture_is_saved_at_a_depth_that_was_cut(architecture, tmp_path):
    encoder = loaded(write_encoder(tmp_path / "whole", architecture, layers=4))
    encoder.prepare(layers=3, frozen=1, dropout=0)
    encoder.save(tmp_path / "cut")
    cut = loaded(tmp_path / "cut")
    assert cut.depth == 3
    assert torch.allclose(cut(TEXTS[:1])[0, :5], encoder(TEXTS[:1])[0, :5], atol=0.03)


def test_an_encoder_that_could_not_be_loaded_again_fails_before_training(tmp_path):
    encoder = loaded(write_encoder(tmp_path))
    encoder.model.config.intermediate_size += 1
    with pytest.raises(InputError, match="could not be saved"):
        encoder.prepare(layers=2, frozen=0, dropout=0)


def test_special_tokens_are_those_that_the_tokenizer_adds(tmp_path):
    encoder = loaded(write_encoder(tmp_path, "modernbert"))
    opening, closing, *_ = encoder.tokenization
    assert encoder.tokenizer.convert_ids_to_tokens([*opening, *closing]) == ["<bos>", "<eos>"]


def test_pieces_that_start_words_show_a_vocabulary_of_divided_words():
    def tokenizer_of(pieces):
        marks = [(mark, 0.0) for mark in ("<s>", "<pad>", "</s>", "<unk>", "<mask>")]
        return XLMRobertaTokenizer(vocab=marks + [(piece, -1.0) for piece in ["▁", *pieces]])

    assert infer_tokenization(tokenizer_of(["▁犬", "▁猫", "犬", "猫"])).divides_words
    assert not infer_tokenization(tokenizer_of(["▁犬", "鳥", "犬", "猫"])).divides_words


def test_other_languages_are_dropped_and_japanese_and_english_read_as_before(tmp_path):
    text = "先生が café で the book を買った(´Д`)"
    foreign = [f"{a}{b}{a}" for a in "бвгджз한국ไท" for b in "бвгджз한국ไท"]
    own = [*set(text) - {" "}, "▁the", "▁book", "▁café", "先生"]
    whole = loaded(write_encoder(tmp_path / "whole", "xlm-roberta", more=foreign + own))
    cut = loaded(tmp_path / "whole")
    cut.prepare(layers=2, frozen=0, dropout=0)
    cut.save(tmp_path / "cut")
    cut = loaded(tmp_path / "cut")
    assert len(cut.tokenizer) == len(whole.tokenizer) - len(foreign)
    assert cut.tokenizer.tokenize(text) == whole.tokenizer.tokenize(text)
    before, after = (e([tuple(e.tokenizer(text).input_ids)]) for e in (whole, cut))
    assert torch.allclose(before, after, atol=0.03)


def test_pruning_drops_the_neurons_that_do_nothing(tmp_path):
    encoder = loaded(write_encoder(tmp_path)).requires_grad_(False)
    for layer in encoder.model.encoder.layer:
        layer.intermediate.dense.weight[::2] = 0
        layer.intermediate.dense.bias[::2] = 1
    before = encoder(TEXTS)
    narrow_feed_forward(encoder, 32, TEXTS)
    assert encoder.model.encoder.layer[0].output.dense.weight.shape == (32, 32)
    assert torch.allclose(encoder(TEXTS), before, atol=1e-4)
    with pytest.raises(InputError, match="cannot be narrowed"):
        narrow_feed_forward(encoder, 33, TEXTS)
