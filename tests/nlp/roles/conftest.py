import pytest

from tests.nlp.tiny_models import write_encoder
from tests.nlp.tiny_roles import write_role_corpus


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    pytest.importorskip("gensim", reason="The extra vectors is not installed")
    return write_role_corpus(tmp_path_factory.mktemp("roles"))


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return str(write_encoder(tmp_path_factory.mktemp("encoder")))
