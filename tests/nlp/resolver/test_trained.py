import shutil

import onnx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlp.document import RawDocument
from nlp.formats.dialogue import write_turns
from nlp.problems import InputError
from nlp.questions.records import Kind, Option, Span
from nlp.resolver.candidates import find_candidates
from nlp.resolver.exporting import export
from nlp.resolver.features import PAIR_FEATURES
from nlp.resolver.records import Asked
from nlp.resolver.trained import Resolver
from nlp.resolver.windows import Windower
from nlp.training.encoders import Encoder
from tests.nlp.tiny_models import stories, story, write_encoder

PIECES = [
    "先生が",
    "本を",
    "買った",
    "。",
    "、",
    "\n",
    " ",
    "\u3000",
    "ｶﾞ",
    "㈱",
    "😀",
    "\0",
    "\u200b",
]
PIECES += ["[SEP]", "</s>", "「", "」", "a" * 90, "ア" * 70]
texts = st.lists(st.sampled_from(PIECES), max_size=60).map("".join)


@pytest.fixture(scope="module")
def resolver(model):
    return Resolver.load(model)


@pytest.fixture(scope="module", params=["bert-japanese", "deberta-v2", "xlm-roberta"])
def windower(request, tmp_path_factory):
    encoder = Encoder(write_encoder(tmp_path_factory.mktemp("encoder"), request.param))
    windower = Windower(encoder.tokenize, encoder.tokenization, 24)
    assert encoder.tokenization.divides_words == (request.param != "xlm-roberta")
    return windower


@settings(max_examples=40)
@given(texts)
def test_windows_fit_and_own_each_phrase_once(windower, text):
    document = find_candidates([RawDocument("d", text)])[0].document
    windows = list(windower.windows(document))
    assert [phrase for w in windows for phrase in w.own] == list(range(len(document.phrases)))
    for window in windows:
        assert set(window.own) <= set(window.phrases)
        assert 0 <= window.positions.min() <= window.positions.max() < len(window.tokens) <= 24


@settings(max_examples=25)
@given(texts)
def test_any_text_gives_spans_within_it(resolver, text):
    for argument in resolver.predict([RawDocument("d", text)])[0]:
        assert 0 <= argument.predicate.start < argument.predicate.end <= len(text)
        assert 0 <= argument.option.start <= argument.option.end <= len(text)


def test_a_long_document_is_resolved_to_its_end(resolver):
    text = "".join(text for text, *_ in stories()[:30])
    document = RawDocument("d", text)
    bought = {
        argument.predicate.start: argument.option.end
        for argument in resolver.predict([document])[0]
        if argument.case == "ヲ" and text[slice(*argument.predicate)] == "買った"
    }
    assert max(bought) == text.rindex("買った") > 400
    assert text[bought[max(bought)]] == "を"
    assert {a.predicate for a in resolver.predict([document], sentences=1)[0]} == {
        Span(min(bought), min(bought) + 3)
    }


def test_it_is_surer_of_what_it_has_learned(resolver):
    options = [Option(Kind.PHRASE, 0, 1), Option(Kind.AUTHOR), Option(Kind.READER)]
    learned = Asked(story("母", "花", "また来てください。"), "ガ", Span(10, 16), options)
    torn = learned._replace(options=[Option(Kind.READER), Option(Kind.READER)])
    doubts = resolver.uncertainty([torn, learned, learned._replace(text=" ")])
    assert doubts == [0.5, pytest.approx(0, abs=0.05), 1]


@pytest.mark.parametrize("name", ["darega.json", "scorer.safetensors", "model.safetensors"])
def test_a_model_that_was_cut_short_is_refused(model, tmp_path, name):
    copy = shutil.copytree(model, tmp_path / "copy")
    (copy / name).write_bytes((model / name).read_bytes()[:100])
    with pytest.raises(InputError, match=r"not a whole resolver|cannot be loaded"):
        Resolver.load(copy)


def test_a_window_knows_who_speaks_but_not_what_they_are_called(windower):
    def window_of(first, second):
        text, turns = write_turns([(first, "本を"), (second, "水を"), (first, "花を")])
        (found,) = find_candidates([RawDocument("d", text, turns)])
        (window,) = windower.windows(found.document)
        return window

    window = window_of("先生", "学生")
    assert window.tokens == window_of("母", "店員の兄").tokens
    assert (window.pair_features[-1, :, -1] - PAIR_FEATURES).tolist() == [1, 2, 0]


def test_readings_and_tags_are_not_shown_to_the_encoder(windower):
    texts = ("先生が本を買った。", "先生《せんせい》が<b>本</b>を買った。")
    found = find_candidates([RawDocument("d", text) for text in texts])
    plain, marked = ([w.tokens for w in windower.windows(f.document)] for f in found)
    assert plain == marked


def test_an_exported_model_answers_alike(model, resolver, tmp_path):
    export(model, tmp_path)
    documents = [RawDocument("d", "".join(t for t, *_ in stories()[n : n + n])) for n in (1, 2, 3)]
    documents.append(RawDocument("d", "買った"))
    expected = resolver.predict(documents)
    for found, wanted in zip(Resolver.load(tmp_path).predict(documents), expected, strict=True):
        assert {a[:3] for a in wanted if a.probability > 0.7} <= {a[:3] for a in found}
        assert {a[:3] for a in found if a.probability > 0.7} <= {a[:3] for a in wanted}
    assert len(expected[2]) > 6
    assert "Attention" in {node.op_type for node in onnx.load(tmp_path / "reader.onnx").graph.node}
    (tmp_path / "scorer.onnx").write_bytes(b"cut short")
    with pytest.raises(InputError, match="not a whole resolver"):
        Resolver.load(tmp_path)
