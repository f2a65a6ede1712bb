import json

import pytest
from typer.testing import CliRunner

from annotation.cli.roles import app
from nlp.roles import learning
from nlp.roles.cards import read_card
from nlp.roles.examples import Example
from nlp.roles.experiment import significance, variants
from nlp.roles.settings import PAPER_MODELS, Settings, checked
from nlp.roles.trials import Result


def run(*arguments, status=0):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


@pytest.fixture(scope="module")
def model(corpus, tmp_path_factory):
    out = tmp_path_factory.mktemp("model")
    options = ["--model", "3LNN", "--features", "two + BOW", "--epochs", 8, "--learning-rate", 0.02]
    printed = run("train", corpus.train, "--dev", corpus.dev, "--out", out, *options).stdout
    assert json.loads(printed)["dev"] == 1
    return out


def test_train_then_predict(model, tmp_path):
    assert read_card(model).settings.features == ("bow", "two")
    (tmp_path / "new.csv").write_text(
        "id,predicate,argument\na,驚いた,母が\nb,買われた,本が", "utf-8"
    )
    result = run("predict", model, tmp_path / "new.csv")
    assert list(map(json.loads, result.stdout.splitlines())) == [
        {"id": "a", "role": "経験者"},
        {"id": "b", "role": None},
    ]
    assert "no role: 1" in result.stderr


def test_an_unknown_feature_is_refused(corpus, tmp_path):
    result = run("train", corpus.train, "--out", tmp_path, "--features", "bag", status=2)
    assert "phsk" in result.stderr


def test_the_experiment_gives_every_table_and_trains_nothing_twice(
    model, corpus, tmp_path, monkeypatch
):
    monkeypatch.setattr(learning, "_LEAST_BATCHES", 1)  # one step an epoch
    command = ["experiment", corpus.train, "--dev", corpus.dev, "--test", corpus.dev]
    command += ["--source", corpus.source, "--vectors", corpus.vectors, "--out", tmp_path]
    command += ["--epochs", 1, "--sweep", 2, "--trained", model]
    first, again = run(*command), run(*command)
    assert (again.stdout, again.stderr) == (first.stdout, "")
    tables = [part.strip().splitlines()[4:] for part in first.stdout.split("## ")[1:]]
    assert list(map(len, tables)) == [7, 23, 4, 3, 4, 2, 9]
    assert tables[0][1].startswith("| svm | bow + phsk + two + dv | 1.000 | 1.000 |")
    assert "3lnn (bow + phsk + two + dv), 6 examples, after 1 source epochs" in first.stderr


def test_the_feature_table_has_the_papers_rows():
    rows = {m: [checked(s).input_name for s in variants(Settings(m))] for m in PAPER_MODELS}
    assert rows["svm"] == ["bow", "bow + phsk", "bow + phsk + two", "bow + phsk + two + dv"]
    assert rows["cnn"] == ["v1", "v1 + bow", "v1 + bow + phsk", "v1 + bow + phsk + two"]
    assert rows["gru"][:5] == ["v1", "v2", "v3", "v4", "v2 + bow"]


def test_mcnemars_test_counts_only_disagreements():
    examples = [Example("買う", "本を", role="対象")] * 20
    one, other = (Result("", "", 0, 0, ["対象"] * n + [None] * (20 - n), []) for n in (10, 16))
    assert significance(examples, one, other) == pytest.approx(2 / 2**6)
