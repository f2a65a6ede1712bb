import pytest
import torch

from nlp.problems import InputError
from nlp.roles.vectors import Vectors
from tests.nlp.tiny_roles import word_vectors

gensim = pytest.importorskip("gensim.models", reason="The extra vectors is not installed")


def likeness(vector, values):
    return float(torch.cosine_similarity(vector, torch.tensor(values), dim=0))


@pytest.mark.parametrize("name", ["words.txt", "words.bin"])
def test_word2vec_files(name, corpus, tmp_path):
    path = tmp_path / name
    original = gensim.KeyedVectors.load_word2vec_format(str(corpus.vectors))
    original.save_word2vec_format(str(path), binary=path.suffix == ".bin")
    vectors = Vectors.from_file(path, {"本"})
    assert likeness(vectors.of("本"), word_vectors()["本"]) > 0.999
    assert not vectors.of("未知").any()


def test_a_fasttext_model(tmp_path):
    model = gensim.FastText(
        [["本", "を", "買う"]], vector_size=8, min_count=1, bucket=16, workers=1
    )
    gensim.fasttext.save_facebook_model(model, str(tmp_path / "words.bin"))
    vectors = Vectors.from_file(tmp_path / "words.bin", {"本"})
    assert likeness(vectors.of("買う"), model.wv["買う"]) > 0.999


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a file of word vectors"),
        (b"\x80\x04\x95 a pickle", "not a file of word vectors"),
        ("2 2\n本 1 2\n".encode(), "not a file of word vectors"),
        ("1 2\n本 nan 2\n".encode(), "not a file of word vectors"),
        (b"\xba\x16\x4f\x2f\x0c", "not a file of word vectors"),
        (b"1 2\nbook 1 2\n", "only 0 of the examples' 1 words"),
        (None, "cannot be opened"),
    ],
)
def test_other_files_are_refused(content, message, tmp_path):
    if content is not None:
        (tmp_path / "words.vec").write_bytes(content)
    with pytest.raises(InputError, match=message):
        Vectors.from_file(tmp_path / "words.vec", {"本"})
