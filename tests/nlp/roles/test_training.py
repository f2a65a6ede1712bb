import json
import shutil
import subprocess
import sys

import pytest
import torch
from sklearn.svm import SVC

from nlp.problems import InputError
from nlp.questions.records import Kind, Option, Span
from nlp.resolver.records import Argument
from nlp.roles import svm
from nlp.roles.cards import read_card
from nlp.roles.examples import Example, read_examples
from nlp.roles.inputs import Input
from nlp.roles.morphemes import analyse
from nlp.roles.settings import Feature, Model, Order, Settings, checked
from nlp.roles.trained import Labeller, to_example
from nlp.roles.training import train
from nlp.training.progress import Cancelled
from tests.nlp.tiny_roles import quick_role_settings, role_records, write_records


def trained(corpus, out, *, settings=None, **given):
    given = {"examples": corpus.train, "dev": corpus.dev} | given
    return train(settings or quick_role_settings(corpus), out=out, **given)


@pytest.fixture(scope="module")
def folder(corpus, tmp_path_factory):
    out = tmp_path_factory.mktemp("model")
    trained(corpus, out)
    return out


@pytest.mark.parametrize(
    ("model", "features"), [*((model, None) for model in Model), (Model.TRANSFORMER, ())]
)
def test_each_model_learns_and_is_the_same_when_loaded(model, features, corpus, encoder, tmp_path):
    settings = quick_role_settings(corpus, model, features=features, encoder=encoder)
    if model == Model.TRANSFORMER:
        with pytest.raises(InputError, match="no word vectors"):
            trained(corpus, tmp_path, settings=settings)
        settings = settings._replace(epochs=8, frozen_layers=0, vectors="")
    card = trained(corpus, tmp_path, settings=settings, test=corpus.dev)
    assert card.dev.accuracy == 1
    assert card.dev.by_role["経験者"][0] > 0  # which the particle alone does not tell
    assert read_card(tmp_path) == card
    assert {path.suffix for path in tmp_path.iterdir()} == {".json", ".safetensors"}
    labeller, examples = Labeller.load(tmp_path), read_examples(corpus.dev)
    assert labeller.predict(examples) == [example.role for example in examples]
    short, long = Example("買う", "本"), Example("買う", "母の兄の机の箱の本を")
    inputs = [labeller.reader.read(analyse(example)) for example in (short, long)]
    torch.testing.assert_close(labeller.model(inputs[:1])[0], labeller.model(inputs)[0])


def test_vectors_from_an_encoder_go_into_the_model(corpus, encoder, tmp_path):
    copy = shutil.copytree(encoder, tmp_path / "encoder")
    settings = quick_role_settings(corpus, features=(Feature.PHSK, Feature.DV), vectors="")
    trained(corpus, tmp_path / "model", settings=settings._replace(encoder=str(copy), epochs=6))
    shutil.rmtree(copy)
    asked = [Example("驚く", "母が"), Example("買う", "本を")]
    assert Labeller.load(tmp_path / "model").predict(asked) == ["経験者", "対象"]


def test_the_svm_is_scikit_learns_polynomial_one():
    torch.manual_seed(0)
    present, dense, answers = torch.rand(40, 6) > 0.5, torch.randn(40, 3), [0, 1, 2, 1] * 10
    inputs = [
        Input(row.nonzero()[:, 0].tolist(), vector, [], "", (), 0)
        for row, vector in zip(present, dense, strict=True)
    ]
    ours = svm.fit_svm(inputs, answers, 6, lambda _: None)(inputs)
    table = torch.cat([present, dense], 1).numpy()
    theirs = SVC(kernel="poly", gamma=0.1).fit(table, [answer == 2 for answer in answers])
    assert ours[:, 2].tolist() == pytest.approx(theirs.decision_function(table), abs=0.01)


@pytest.mark.parametrize("stop", [5, 25], ids=["in the source", "after it"])
def test_a_resumed_transfer_ends_as_an_unbroken_one(stop, corpus, tmp_path):
    settings, heard = quick_role_settings(corpus, epochs=1), []

    def cancel(progress):
        heard.append(progress)
        if len(heard) == stop:
            raise Cancelled

    given = {"settings": settings, "source": corpus.source}
    whole = trained(corpus, tmp_path / "whole", **given)
    with pytest.raises(Cancelled):
        trained(corpus, tmp_path / "broken", progress=cancel, **given)
    assert trained(corpus, tmp_path / "broken", resume=True, progress=cancel, **given) == whole
    assert len(heard) == 2 * heard[0].steps  # no step was taken twice
    first, second = (
        {path.name: path.read_bytes() for path in (tmp_path / name).iterdir()}
        for name in ("whole", "broken")
    )
    assert first == second


def test_transfer_keeps_what_the_source_taught(corpus, tmp_path):
    settings = quick_role_settings(corpus, epochs=1, source_epochs=5, learning_rate=5e-3)
    plain = trained(corpus, tmp_path / "plain", settings=settings)
    taught = trained(corpus, tmp_path / "taught", settings=settings, source=corpus.source)
    assert taught.roles == plain.roles
    assert sum(p.loss for p in taught.curve) < 0.9 * sum(p.loss for p in plain.curve)


def test_arguments_get_roles_only_in_a_voice_that_was_taught(folder, corpus, tmp_path):
    text = "母は驚きました。本を買わせた。買われた。"
    mother, book = Option(Kind.PHRASE, 0, 1), Option(Kind.PHRASE, 8, 9)
    arguments = [
        Argument("ガ", Span(2, 7), mother, "", 1, False),
        Argument("ガ", Span(2, 7), Option(Kind.AUTHOR), "", 1, True),
        Argument("ヲ", Span(10, 14), book, "", 1, False),
        Argument("ガ", Span(15, 19), book, "", 1, True),
    ]
    assert to_example(text, arguments[1]) == Example("驚きました", "私が")
    assert Labeller.load(folder).label_arguments(text, arguments[::2]) == ["経験者", None]

    passives = [{"predicate": "買われた", "argument": "本が", "role": "対象"}] * 10
    stray = [{"predicate": "買わせた", "argument": "本を", "role": "対象"}]
    examples = write_records(tmp_path / "voices.jsonl", role_records() + passives + stray)
    assert trained(corpus, tmp_path / "model", examples=examples).voices == ["active", "passive"]
    assert Labeller.load(tmp_path / "model").label_arguments(text, arguments[2:]) == [None, "対象"]


@pytest.mark.parametrize(
    "name",
    ["darega.json", "roles.safetensors", "features.json", "vectors.safetensors", "words.json"],
)
@pytest.mark.parametrize("is_missing", [True, False])
def test_a_damaged_model_is_named(name, is_missing, folder, tmp_path):
    path = shutil.copytree(folder, tmp_path / "copy") / name
    path.unlink() if is_missing else path.write_bytes(path.read_bytes()[:50])
    with pytest.raises(InputError, match="not a whole role model"):
        Labeller.load(path.parent)


def test_what_cannot_be_trained_is_refused(folder, corpus, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="finished model"):
        trained(corpus, folder)
    same = write_records(tmp_path / "same.jsonl", role_records()[:1] * 3)
    with pytest.raises(InputError, match="same role"):
        trained(corpus, tmp_path / "out", examples=same)
    monkeypatch.setattr(svm, "MOST_EXAMPLES", 10)
    with pytest.raises(InputError, match="at most 10"):
        trained(corpus, tmp_path / "out", settings=Settings(Model.SVM))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (Settings(Model.SVM), "transfer"),
        (Settings(Model.THREE_LAYER, features=()), "only features"),
        (Settings(order=Order.V1), "input order"),
    ],
)
def test_settings_that_do_not_go_together(settings, message):
    with pytest.raises(InputError, match=message):
        checked(settings, has_source=True)


def test_settings_and_cards_need_no_torch(folder):
    settings = read_card(folder).settings
    assert Settings.from_record(json.loads(json.dumps(settings._asdict()))) == settings
    script = "import sys, annotation.cli.roles; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
