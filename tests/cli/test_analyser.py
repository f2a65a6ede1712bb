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
from nlp.document import RawDocument
from nlp.problems import InputError
from tests.nlp.formats.knp_samples import wind


def tagged(name):
    knp = wind(name, features=f'<rel type="ガ" target="風" sid="{name}-1" id="0"/>')
    return re.sub("<(?!rel).*?>", "", knp)


@pytest.fixture
def corpus(tmp_path):
    for folder in ("knp", "id"):
        (tmp_path / folder).mkdir()
    names = [f"d{number}" for number in range(24)]
    for name in names:
        (tmp_path / "knp" / f"{name}.knp").write_text(tagged(name), encoding="utf-8")
    (tmp_path / "id" / "train.id").write_text("\n".join(names))
    return tmp_path


def train(corpus, out, epochs=1):
    arguments = ["train", str(corpus), "--out", str(out), "--epochs", str(epochs)]
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_learns_what_the_corpus_shows(corpus):
    train(corpus, corpus / "out", epochs=40)
    network = Network.load(corpus / "out" / "network.npz")
    [document] = analyse([RawDocument("d", "風が吹く。木を揺らす。")], network=network)
    assert [phrase.omitted for phrase in document.phrases] == [(), (), (), ("ガ",)]
    ranking = json.loads((corpus / "out" / "ranking.json").read_text(encoding="utf-8"))["ガ"]
    assert ranking["word 風"] > 0 > ranking["word 木"]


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
