import pytest

from nlp.resolver.training import train
from tests.nlp import tiny_models


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return tiny_models.write_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    return tiny_models.write_corpus(tmp_path_factory.mktemp("corpus"))


@pytest.fixture(scope="session")
def records():
    return tiny_models.question_records()


@pytest.fixture(scope="session")
def release(tmp_path_factory, records):
    return tiny_models.write_release(tmp_path_factory.mktemp("release") / "tiny-1.zip", records)


@pytest.fixture(scope="session")
def model(tmp_path_factory, encoder, corpus):
    out = tmp_path_factory.mktemp("model")
    train(tiny_models.quick_settings(encoder), out=out, expert=[corpus])
    return out
