"""Models and checkpoints name their version, and outlive changes to the settings."""

import json
import os
import shutil
import stat
from typing import NamedTuple

import pytest
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from nlp.analysis.weights import fingerprint
from nlp.problems import InputError
from nlp.resolver.cards import read_card
from nlp.resolver.training import train
from nlp.training.checkpoints import identity_of
from nlp.training.folders import CARD, CHECKPOINT
from nlp.training.progress import Cancelled
from nlp.versions import VERSION
from tests.nlp.tiny_models import quick_settings


@pytest.fixture
def stopped(encoder, release, tmp_path):
    """The checkpoint of a training that was stopped, its notes, and a way to go on."""

    def go_on(**changes):
        steps, settings = [], quick_settings(encoder, epochs=1, **changes)
        train(settings, out=tmp_path, crowd=[release], resume=True, progress=steps.append)
        return steps[0].step

    def cancel(progress):
        raise Cancelled

    with pytest.raises(Cancelled):
        train(quick_settings(encoder, epochs=1), out=tmp_path, crowd=[release], progress=cancel)
    with safe_open(tmp_path / CHECKPOINT, "pt") as file:
        return tmp_path / CHECKPOINT, file.metadata(), go_on


def test_a_card_names_its_writer_and_a_later_format_is_refused(model, tmp_path):
    record = json.loads((model / CARD).read_text())
    assert (record["darega"], record["format"], record["analyser"]) == (VERSION, 2, fingerprint())
    (tmp_path / CARD).write_text(json.dumps({"format": 3, "darega": "9.0.0"}))
    with pytest.raises(InputError, match=r"Darega 9\.0\.0 wrote this in format 3"):
        read_card(tmp_path)


def test_settings_that_a_card_lacks_or_that_this_code_lacks_orphan_no_model(model, tmp_path):
    record = json.loads((shutil.copytree(model, tmp_path / "copy") / CARD).read_text())
    del record["settings"]["teacher"]
    record["settings"]["later"] = record["later"] = 1
    (tmp_path / "copy" / CARD).write_text(json.dumps(record))
    assert read_card(tmp_path / "copy") == read_card(model)


def test_a_new_setting_changes_a_checkpoint_s_identity_only_when_it_is_used():
    class Before(NamedTuple):
        epochs: int = 4

    class After(NamedTuple):
        later: bool = False
        epochs: int = 4

    identity = identity_of(Before(2), ["text"])
    assert identity == identity_of(After(epochs=2), ["text"])
    assert identity != identity_of(After(True, 2), ["text"])
    assert identity != identity_of(Before(2), ["other text"])


def test_a_checkpoint_of_a_later_format_is_refused(stopped):
    path, notes, go_on = stopped
    save_file(load_file(path), path.with_name("new"), notes | {"format": "3", "darega": "9.0.0"})
    path.with_name("new").replace(path)
    with pytest.raises(InputError, match="Upgrade Darega"):
        go_on()


def test_a_checkpoint_of_format_1_goes_on_if_it_fits(stopped):
    path, notes, go_on = stopped
    saved = load_file(path)
    turns = max(int(key.split(".")[0]) for key in saved)
    older = {key: tensor for key, tensor in saved.items() if not key.startswith(f"{turns}.")}
    save_file(older, path.with_name("new"), {"identity": "0" * 64, "position": notes["position"]})
    path.with_name("new").replace(path)
    with pytest.raises(InputError, match="other data or settings"):
        go_on(frozen_layers=0)
    assert go_on() == 2


@pytest.mark.parametrize(("umask", "mode"), [(0o022, 0o644), (0o077, 0o600)])
def test_a_model_s_files_follow_the_umask(encoder, release, tmp_path, umask, mode):
    before = os.umask(umask)
    try:
        train(quick_settings(encoder, epochs=1), out=tmp_path, crowd=[release])
    finally:
        os.umask(before)
    assert {stat.S_IMODE(file.stat().st_mode) for file in tmp_path.iterdir()} == {mode}
