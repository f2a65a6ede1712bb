"""Our CoNLL-U, as udapi reads it."""

import random

import udapi
from hypothesis import given, settings
from hypothesis import strategies as st

from nlp.analysis.builtin import analyse
from nlp.document import RawDocument, Tag
from nlp.formats.conllu import to_conllu
from nlp.formats.knp.exporting import exported_knp
from nlp.formats.knp.writer import to_knp
from tests.nlp.formats.knp.test_offsets import DIALOGUE
from tests.nlp.messy_text import messy_text
from tests.site.builders import knp_document


def loaded(*documents):
    """Each document is its KNP lines and its tags."""
    text = "".join(
        to_conllu(exported_knp(knp, f"n{n}", tags), f"n{n}", f"d{n}", {(4, "ガ"): "Source=crowd"})
        for n, (knp, tags) in enumerate(documents)
    )
    corpus = udapi.Document()
    corpus.from_conllu_string(text)
    return corpus


def zeros(corpus):
    return [node for tree in corpus.trees for node in tree.empty_nodes]


def entity_of(node):
    assert node.root.document.coref_entities
    (entity,) = node.coref_entities
    return entity


def test_an_omitted_argument_is_an_empty_node_of_its_antecedents_entity():
    tags = {4: [Tag("ガ", 0), Tag("ヲ", 2)]}
    corpus = loaded((knp_document(0), tags), (knp_document(1), tags))
    subject, thing, other_subject, _ = zeros(corpus)
    assert [(d["parent"].form, d["deprel"]) for d in subject.deps] == [("読んだ", "nsubj")]
    assert [mention.head.form for mention in entity_of(subject).mentions] == ["兄", "_"]
    assert entity_of(thing).mentions[0].head.form == "本0"
    assert entity_of(other_subject) is not entity_of(subject)
    assert subject.misc["Source"] == "crowd"


def test_a_and_b_is_a_split_antecedent_and_a_rival_is_only_noted():
    tags = {4: [Tag("ガ", 0), Tag("ガ", 1), Tag("ガ", None, "著者")]}
    (zero,) = zeros(loaded((knp_document(0), tags)))
    assert [part.mentions[0].head.form for part in entity_of(zero).split_ante] == ["兄", "妹"]
    assert zero.misc["AlsoAccepted"] == "著者"


def test_in_a_dialogue_one_speakers_listener_is_the_other_speaker():
    [document] = analyse([DIALOGUE])
    at = {document.text[p.start : p.end]: index for index, p in enumerate(document.phrases)}
    referents = {"買った。": "著者", "読んだ？": "読者", "はい": "著者"}
    tags = {at[words]: [Tag("ガ", None, referent)] for words, referent in referents.items()}
    corpus = loaded((to_knp(document), tags))
    bought, asked, answered = map(entity_of, zeros(corpus))
    assert bought is not asked
    assert asked is answered
    assert "speaker = Aさん" in next(corpus.trees).comment


@settings(max_examples=4, derandomize=True, deadline=None)  # udapi takes long to start reading
@given(st.lists(messy_text, min_size=10, max_size=10), st.integers())
def test_any_text_with_any_labels_gives_trees_that_hold_them(texts, seed):
    rng, tagged = random.Random(seed), []
    for document in analyse([RawDocument("d", f"犬が走った。{text}") for text in texts]):
        spans = (document.text[phrase.start : phrase.end] for phrase in document.phrases)
        worded = [index for index, span in enumerate(spans) if any(map(str.isalnum, span))]
        tags = {index: [Tag("ガ", other) for other in rng.sample(worded, 2)] for index in worded}
        tagged.append((to_knp(document), tags))
    corpus = loaded(*tagged)
    assert len(zeros(corpus)) == sum(len(tags) for _, tags in tagged)
    assert all(entity_of(zero).mentions for zero in zeros(corpus))
    for tree in corpus.trees:
        assert len(tree.children) == 1
        assert tree.compute_text() == tree.text
