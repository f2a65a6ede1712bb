import json
import os
import re
import subprocess

import pytest
from typer.testing import CliRunner

from annotation.cli.analyser import app
from benchmarks.servers import DAREGA
from nlp.analysis.builtin import analyse
from nlp.analysis.network import Network
from nlp.analysis.training import recipe, teacher
from nlp.analysis.training.models import Sizes
from nlp.analysis.weights import SHIPPED
from nlp.document import RawDocument
from nlp.problems import InputError
from tests.nlp.formats.knp_samples import wind
from tests.nlp.tiny_models import write_encoder


def tagged(name):
    knp = wind(name, features=f'<rel type="ガ" target="風" sid="{name}-1" id="0"/>')
    return re.sub("<(?!rel).*?>", "", knp)


@pytest.fixture(autouse=True)
def quick_recipe(monkeypatch):
    """A corpus of two sentences gives one step an epoch, so each step must count."""
    quick = {
        "LEARNING_RATE": 0.02,
        "DROPOUT": 0,
        "TEACHER_EPOCHS": 40,
        "TEACHER_RATE": 0.03,
    }
    for name, value in quick.items():
        monkeypatch.setattr(recipe, name, value)
    small = Sizes(16, 16, 16, 16, 16)
    monkeypatch.setattr(recipe, "Sizes", lambda: small)
    for name, value in {"SIZES": small, "DROPOUT": 0}.items():
        monkeypatch.setattr(teacher, name, value)


@pytest.fixture
def corpus(tmp_path):
    for folder in ("knp", "id"):
        (tmp_path / folder).mkdir()
    names = [f"d{number}" for number in range(24)]
    for name in names:
        (tmp_path / "knp" / f"{name}.knp").write_text(tagged(name), encoding="utf-8")
    (tmp_path / "id" / "train.id").write_text("\n".join(names))
    return tmp_path


def train(corpus, out, *options, epochs=1):
    arguments = ["train", corpus, "--out", out, "--epochs", epochs, *options]
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def test_learns_what_the_corpus_shows(corpus):
    train(corpus, corpus / "out", epochs=40)
    assert omitted_by(corpus / "out", "風が吹く。木を揺らす。") == [(), (), (), ("ガ",)]
    ranking = json.loads((corpus / "out" / "ranking.json").read_text(encoding="utf-8"))["ガ"]
    assert ranking["word 風"] > 0 > ranking["word 木"]


def omitted_by(weights, text):
    network = Network.load(weights / "network.npz")
    return [p.omitted for p in analyse([RawDocument("d", text)], network=network)[0].phrases]


def test_learns_from_marks_of_the_train_split_alone(corpus):
    def marked(omitted, split):
        predicates = [{"start": 2, "end": 4, "omitted": omitted}]
        return json.dumps({"text": "雪を見る。", "predicates": predicates, "split": split}) + "\n"

    (corpus / "marks.jsonl").write_text(marked(False, "train") * 12 + marked(True, "dev") * 40)
    train(corpus, corpus / "out", "--marked", corpus / "marks.jsonl", epochs=60)
    assert omitted_by(corpus / "out", "木を揺らす。雪を見る。") == [(), ("ガ",), (), ()]


def test_a_mark_outside_its_text_is_refused(corpus):
    record = {"text": "見る。", "predicates": [{"start": 2, "end": 9, "omitted": True}]}
    (corpus / "marks.jsonl").write_text(json.dumps(record))
    with pytest.raises(InputError, match=r"marks\.jsonl:1"):
        train(corpus, corpus / "out", "--marked", corpus / "marks.jsonl")


def test_learns_from_a_teacher(corpus):
    write_encoder(corpus / "encoder")
    (corpus / "more.txt").write_text("A：風が吹くね\nB：木を揺らすよ\nA：うん", encoding="utf-8")
    options = ["--teacher", corpus / "encoder", "--unlabelled", corpus / "more.txt"]
    train(corpus, corpus / "out", *options, epochs=40)
    assert omitted_by(corpus / "out", "風が吹く。木を揺らす。") == [(), (), (), ("ガ",)]


def test_going_on_from_weights_keeps_what_they_know(corpus, monkeypatch):
    monkeypatch.setattr(recipe, "Sizes", Sizes)
    train(corpus, corpus / "out", "--base", SHIPPED)
    text = "医師が駅で友達に会った。すぐに帰った。"
    assert omitted_by(corpus / "out", text) == omitted_by(SHIPPED, text)
    assert (corpus / "out" / "network.npz").read_bytes() != (SHIPPED / "network.npz").read_bytes()


def test_unlabelled_text_needs_a_teacher(corpus):
    result = train(corpus, corpus / "out", "--unlabelled", corpus / "id" / "train.id")
    assert (result.exit_code, (corpus / "out").exists()) == (2, False)


def test_the_variable_chooses_the_weights(corpus):
    def ask(weights):
        environment = os.environ | {"DAREGA_ANALYSER": str(weights)}
        command = [DAREGA, "questions", corpus / "text.txt"]
        return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")

    (corpus / "text.txt").write_text("昨日は駅で本を買いました。家で読みました。", encoding="utf-8")
    train(corpus, corpus / "out")
    own, shipped, missing = ask(corpus / "out"), ask(""), ask(corpus / "nowhere")
    assert (own.returncode, shipped.returncode, missing.returncode) == (0, 0, 1)
    assert own.stdout != shipped.stdout
    assert "DAREGA_ANALYSER" in missing.stderr


def test_training_twice_gives_the_same_files(corpus):
    first, second = (train(corpus, corpus / name).stdout.split() for name in "ab")
    assert len(first) == 2
    for a, b in zip(first, second, strict=True):
        assert (corpus / a).read_bytes() == (corpus / b).read_bytes()


def test_a_damaged_document_is_named_and_left_out(corpus):
    (corpus / "knp" / "d3.knp").write_text(tagged("d3").replace("EOS", "?", 1), encoding="utf-8")
    result = train(corpus, corpus / "out")
    assert result.exit_code == 0
    assert "d3.knp:10" in result.stderr


@pytest.mark.parametrize(
    ("listed", "message"),
    [(None, "no list of train documents"), ("d99", "d99 is listed"), ("", "No training document")],
)
def test_a_folder_that_is_no_corpus_is_refused(corpus, listed, message):
    (corpus / "id" / "train.id").unlink()
    if listed is not None:
        (corpus / "id" / "train.id").write_text(listed)
    with pytest.raises(InputError, match=message):
        train(corpus, corpus / "out")
