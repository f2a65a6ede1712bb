"""The models and the release that 0.1.0 wrote still work."""

import shutil

import pytest

from nlp.document import Document, Morpheme, Phrase
from nlp.resolver.candidates import Candidates
from nlp.resolver.records import to_records
from nlp.resolver.trained import Resolver
from nlp.resolver.training import train
from nlp.roles.examples import Example
from nlp.roles.trained import Labeller
from tests.nlp import tiny_models
from tests.released import EXPECTED, FIRST


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    shutil.unpack_archive(FIRST / "models.zip", folder := tmp_path_factory.mktemp("models"))
    return folder


def as_analysed_then(stored):
    name, text, phrases, _knp = stored
    phrases = [
        Phrase(sentence, tuple(Morpheme(*m) for m in words), parent, link, starts, tuple(omitted))
        for sentence, words, parent, link, starts, omitted, _tags in phrases
    ]
    return Document(name, text, tuple(phrases))


def test_a_resolver_predicts_the_same_from_the_same_analysis(models):
    documents = list(map(as_analysed_then, EXPECTED["analysed"]))
    found = Resolver.load(models / "resolver").resolve(list(map(Candidates, documents)))
    for document, arguments, expected in zip(documents, found, EXPECTED["arguments"], strict=True):
        records = to_records(document.raw._replace(id=""), arguments)
        assert [{field: new[field] for field in expected[0]} for new in records] == [
            old | {"probability": pytest.approx(old["probability"], abs=0.02)} for old in expected
        ]


@pytest.mark.parametrize("name", EXPECTED["roles"])
def test_a_role_model_predicts_the_same(models, name):
    examples = [Example(r["predicate"], r["argument"]) for r in EXPECTED["role_examples"]]
    assert Labeller.load(models / name).predict(examples) == EXPECTED["roles"][name]


def test_training_goes_on_from_a_resolver_with_a_release(models, tmp_path):
    settings = tiny_models.quick_settings(models / "resolver", epochs=1)
    card = train(settings, out=tmp_path, crowd=[FIRST / "release.zip"])
    assert card.cases
    assert Resolver.load(tmp_path).resolve([Candidates(as_analysed_then(EXPECTED["analysed"][0]))])
