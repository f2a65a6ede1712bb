import numpy as np
import pytest
import torch

from nlp.analysis.network import PLACES, Network, softmax
from nlp.analysis.training.batches import make_batch
from nlp.analysis.training.examples import unlabelled_examples
from nlp.analysis.training.models import Parser, Sizes
from nlp.analysis.training.recipe import count_features
from nlp.document import CASES, RawDocument
from nlp.training.hardware import device

EXAMPLES = unlabelled_examples(
    [RawDocument("d", "犬と猫が庭で長い間遊んでいた。見た。本を読んで、寝た。")]
)
EXAMPLES[1] = EXAMPLES[1]._replace(in_turn=True)


@pytest.fixture
def parser():
    torch.manual_seed(0)
    parser = Parser(*count_features(EXAMPLES * 3), Sizes(12, 8, 6, 10, 9), dropout=0.5).eval()
    for weights in parser.parameters():
        torch.nn.init.normal_(weights, std=0.3)
    return parser.to(device())


def embedded_by(network):
    lengths = [len(example.words) for example in EXAMPLES]
    in_turn = np.repeat([example.in_turn for example in EXAMPLES], lengths)
    return network.embed([example.words for example in EXAMPLES], in_turn), np.array(lengths)


def test_the_saved_network_answers_as_the_one_that_trained(parser, tmp_path):
    parser.to_network().save(tmp_path / "network.npz")
    network = Network.load(tmp_path / "network.npz")
    _, starts_phrase, answers = parser.teach(make_batch(EXAMPLES, parser.vocabulary))
    is_word, is_phrase = answers.boundaries.any(-1), answers.links.any(-1)

    embedded, lengths = embedded_by(network)
    words, boundaries = network.read_words(embedded, lengths)
    starts = np.flatnonzero(starts_phrase[is_word].cpu())
    reading = network.read_phrases(embedded, words, starts, is_phrase.sum(1).cpu().numpy())
    assert len(reading.heads) > 3
    assert np.allclose(softmax(boundaries), answers.boundaries[is_word].cpu(), atol=0.01)
    places = softmax(reading.places.reshape(-1, len(CASES), PLACES))
    assert np.allclose(places, answers.places[is_phrase].cpu(), atol=0.01)


def test_weights_as_darega_0_1_0_wrote_them_still_load(parser, tmp_path):
    network = parser.to_network()
    network.weights["turn"][:] = 0
    halved = {name: w.astype(np.float16) for name, w in network.weights.items() if name != "turn"}
    np.savez(tmp_path / "network.npz", vocabulary=network.vocabulary, **halved)
    loaded = Network.load(tmp_path / "network.npz")
    assert np.allclose(embedded_by(loaded)[0], embedded_by(network)[0], atol=0.01)
