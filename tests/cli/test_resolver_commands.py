import json
import shutil
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from annotation.cli import evaluate, predict, train
from nlp.problems import InputError
from tests.nlp import tiny_models


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    release = tiny_models.write_release(
        folder / "r.zip", tiny_models.question_records("simulation")
    )
    encoder = tiny_models.write_encoder(folder / "encoder")
    options = ["--crowd", release, "--encoder", encoder, "--out", folder / "model"]
    options += ["--epochs", 8, "--learning-rate", 0.01]
    runner = CliRunner(charset="latin-1")  # redirected output on Windows has no ガ either
    return folder / "model", runner.invoke(train.app, list(map(str, options)))


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return tiny_models.write_corpus(tmp_path_factory.mktemp("corpus"))


def test_train_prints_scores_and_owns_up_to_simulation(trained):
    _, result = trained
    assert json.loads(result.stdout_bytes)["test"]["ガ:zero"]["f1"] > 0.9
    assert "Epoch 8 of 8" in result.stderr
    assert "simulated" in result.stderr
    assert "Training on " in result.stderr


def test_predict_answers_every_id_and_names_what_it_cannot_read(trained, tmp_path):
    text = "😀 \n" + tiny_models.story("母", "花", "また来てください。")
    lines = [json.dumps({"id": name, "text": text}) for name in ("a", "b")]
    (tmp_path / "in.jsonl").write_text("\n".join([*lines, "{broken"]))
    result = CliRunner().invoke(predict.app, [str(trained[0]), str(tmp_path / "in.jsonl")])
    found = [json.loads(line) for line in result.stdout.splitlines()]
    start = text.index("来")
    predicate = {"start": start, "end": start + 6, "text": "来てください"}
    assert [(r["document"], r["argument"]) for r in found if r["predicate"] == predicate] == [
        ("a", {"kind": "reader"}),
        ("b", {"kind": "reader"}),
    ]
    assert "in.jsonl:3" in result.stderr
    assert result.exit_code == 1


@pytest.mark.parametrize("command", ["train --expert c --out m", "predict {model} f.txt"])
def test_without_the_extra_they_say_how_to_install_it(command, trained, tmp_path):
    command = command.format(model=trained[0])
    code = (
        "import sys; sys.modules.update(torch=None, transformers=None, django=None); "
        "from annotation.cli.main import main; main()"
    )
    result = subprocess.run(
        [sys.executable, "-c", code, *command.split()], capture_output=True, text=True, cwd=tmp_path
    )
    assert result.returncode == 1
    assert "pip install" in result.stderr
    assert "Traceback" not in result.stderr


def test_evaluate_scores_a_model_and_its_records_as_training_did(trained, tmp_path):
    model, training = trained
    release, records = model.with_name("r.zip"), tmp_path / "found.jsonl"
    texts = {r["document"]: r["text"] for r in tiny_models.question_records()}
    lines = "\n".join(json.dumps({"id": name, "text": text}) for name, text in texts.items())
    records.write_text(CliRunner().invoke(predict.app, [str(model), "-"], input=lines).stdout)
    for system in (model, records):
        scores = json.loads(CliRunner().invoke(evaluate.app, [str(system), str(release)]).stdout)
        assert scores["split"] == "test"
        assert scores["ガ:zero"] == json.loads(training.stdout_bytes)["test"]["ガ:zero"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({}, None),
        ({"document": "other"}, "No record names"),
        ({"predicate": {"start": 1, "end": 3, "text": "来た"}}, "offsets do not fit"),
        ({"predicate": {"start": 900, "end": 901}}, "offsets do not fit"),
        ({"case": "nom"}, "not an argument record"),
        ({"argument": {"kind": "phrase"}}, "not an argument record"),
    ],
)
def test_another_system_s_records_are_scored_or_refused(corpus, tmp_path, change, message):
    text, person, *_ = tiny_models.stories()[1]
    record = {
        "document": "d1",
        "case": "ガ",
        "predicate": {"start": text.index("買"), "end": text.index("。")},
        "argument": {"kind": "phrase", "start": 0, "end": len(person)},
    }
    (tmp_path / "found.jsonl").write_text(json.dumps(record | change))
    result = CliRunner().invoke(evaluate.app, [str(tmp_path / "found.jsonl"), str(corpus)])
    if message:
        assert isinstance(result.exception, InputError)
        assert message in str(result.exception)
    else:
        overt = json.loads(result.stdout)["ガ:overt"]
        assert (overt["precision"], overt["recall"]) == (1, round(1 / overt["gold"], 4))


def test_a_corpus_of_test_documents_alone_is_scored(corpus, tmp_path):
    others = shutil.ignore_patterns("train.id", "dev.id")
    copy = shutil.copytree(corpus, tmp_path / "corpus", ignore=others)
    result = CliRunner().invoke(evaluate.app, ["builtin", str(copy)])
    assert json.loads(result.stdout)["ガ:overt"]["recall"] > 0.9
