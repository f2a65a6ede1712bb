import re
import warnings

import pytest
import rhoknp
from hypothesis import example, given, settings
from hypothesis import strategies as st

from nlp.analysis.builtin import analyse
from nlp.analysis.markup import mask_markup
from nlp.document import RawDocument, Tag
from nlp.formats.knp.reader import read_knp
from nlp.formats.knp.writer import file_id, retag, to_knp
from tests.nlp.formats.knp.test_offsets import DIALOGUE
from tests.nlp.formats.knp_samples import wind
from tests.nlp.messy_text import messy_text

with warnings.catch_warnings(action="ignore"):
    import pyknp


def read(text):
    [document] = read_knp(text.split("\n"), "in.knp")
    return document


def rhoknp_tags(text):
    document = rhoknp.Document.from_knp(text)
    numbers = {(p.sentence.sid, p.index): p.global_index for p in document.base_phrases}
    return [
        (phrase.global_index, tag.type, numbers.get((tag.sid, tag.base_phrase_index), tag.target))
        for phrase in document.base_phrases
        for tag in phrase.rel_tags
    ]


def pyknp_tags(text):
    sentences = [pyknp.BList(lines) for lines in text.split("\nEOS\n")[:-1]]
    phrases = [(sentence.sid, tag) for sentence in sentences for tag in sentence.tag_list()]
    numbers = {(sid, tag.tag_id): number for number, (sid, tag) in enumerate(phrases)}
    return [
        (number, rel.atype, numbers.get((rel.sid, rel.tid), rel.target))
        for number, (_, tag) in enumerate(phrases)
        for rel in tag.features.rels or ()
    ]


def assert_all_find_the_tags(document):
    """Tag each phrase with the one before it and with the author, and read that back."""
    tags = {
        index: [Tag("ガ", max(index - 1, 0)), Tag("ニ", None, "著者")]
        for index in range(len(document.phrases))
    }
    text = retag(to_knp(document), tags)
    meant = [(i, t.relation, t.referent or t.phrase) for i, own in tags.items() for t in own]
    assert [list(phrase.tags) for phrase in read(text).phrases] == list(tags.values())
    assert rhoknp_tags(text) == meant
    assert pyknp_tags(text) == meant
    return text


def visible(text):
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]", "", text)


@settings(max_examples=150)
@given(st.text(max_size=8), messy_text)
@example("d", 'EOS を買い、* と + と # S-ID:1 と ;; と !! と "a" と <b> と \\t を見た。')
def test_any_text_reads_back_in_all_three_readers(name, text):
    [document] = analyse([RawDocument(name, text)])
    exported = assert_all_find_the_tags(document)
    again, theirs = read(exported), rhoknp.Document.from_knp(exported)
    assert again.id == theirs.doc_id == file_id(name)
    if mask_markup(text) == text:  # markup between sentences is in none of them
        assert visible(again.text) == visible(text)
    assert visible(theirs.text) == visible(again.text).translate(str.maketrans("*+#", "＊＋＃"))
    assert [(p.sentence, p.parent, p.link, p.starts_bunsetsu) for p in again.phrases] == [
        (p.sentence, p.parent, p.link, p.starts_bunsetsu) for p in document.phrases
    ]
    sentences = [pyknp.BList(lines) for lines in exported.split("\nEOS\n")[:-1]]
    words = [m.midasi.replace("\\␣", " ") for s in sentences for m in s.mrph_list()]
    assert words == [morpheme.text for morpheme in theirs.morphemes]


def test_new_lines_keep_spaces_and_have_jumans_numbers():
    [document] = analyse([RawDocument("d", "New York へ行く。")])
    text = to_knp(document)
    assert read(text).text == "New York へ行く。"
    assert "行く 動詞 2 * 0 子音動詞カ行促音便形 3 基本形 2 NIL\n" in text


def test_new_lines_link_bunsetsu_as_their_phrases_do():
    lines = ["* 1P", "+ 1D", "桶", "+ 2P", "屋", "* 2D", "+ 3D", "客", "* -1D", "+ -1D", "店"]
    body = "".join(
        f"{line}\n" if line[0] in "*+" else f"{line} {line} {line} 名詞 6 普通名詞 1 * 0 * 0 NIL\n"
        for line in lines
    )
    text = f"# S-ID:d-1 darega:1\n{body}EOS\n"
    assert to_knp(read(text)._replace(knp="")) == text


def test_all_readers_find_the_tags_in_every_layout(outside_data, kwdlc):
    paths = [*(outside_data / "knp-output").glob("*.knp"), *sorted(kwdlc.rglob("*.knp"))[:20]]
    assert len(paths) == 30
    for path in paths:
        document = read(path.read_text(encoding="utf-8"))
        assert retag(assert_all_find_the_tags(document), {}) == retag(document.knp, {})


def test_retag_replaces_tags_and_nothing_else():
    before = wind(features='<rel type="ガ" target="読者"/><用言:動><rel type="=" target="著者"/>')
    tag = '<rel type="ガ" target="風" sid="d-1" id="0"/>'
    assert retag(before, {3: [Tag("ガ", 0)]}) == wind(features=f"{tag}<用言:動>")
    assert retag(before, {}) == wind(features="<用言:動>")


def test_further_arguments_are_joined_by_and_only_when_coordinated():
    words = "".join(
        f"* {link}\n+ {link}\n{word} {word} {word} 名詞 6 普通名詞 1 * 0 * 0 NIL\n"
        for link, word in [("1P", "犬"), ("2P", "猫"), ("4D", "鳥"), ("4D", "庭"), ("-1D", "散歩")]
    )
    tags = [Tag("ガ", 2), Tag("ヲ", 1), Tag("ガ", 0), Tag("ガ", 3), Tag("ガ", None, "著者")]
    document = read(retag(f"# S-ID:d-1\n{words}EOS\n", {4: tags}))
    assert [tag.mode for tag in document.phrases[4].tags] == ["", "", "AND", "？", "？"]


@pytest.mark.parametrize(
    ("word", "pos", "mode"),
    [
        ("か", "助詞", "OR"),
        ("または", "接続詞", "OR"),
        ("や", "助詞", "AND"),
        ("と", "助詞", "AND"),
    ],
)
def test_alternatives_are_joined_by_or_as_kwdlcs_experts_do(word, pos, mode):
    noun = "{0} {0} {0} 名詞 6 普通名詞 1 * 0 * 0 NIL\n".format
    first = f"* 1P\n+ 1P\n{noun('犬')}{word} {word} {word} {pos} 9 * 0 * 0 * 0 NIL\n"
    text = f"# S-ID:d-1\n{first}* 2D\n+ 2D\n{noun('猫')}* -1D\n+ -1D\n{noun('散歩')}EOS\n"
    for tags in ([Tag("ガ", 0), Tag("ガ", 1)], [Tag("ガ", 1), Tag("ガ", 0)]):
        assert [tag.mode for tag in read(retag(text, {2: tags})).phrases[2].tags] == ["", mode]


def test_a_dialogue_reads_back_with_its_speakers():
    [document] = analyse([DIALOGUE])
    again = read(to_knp(document))
    assert (again.text, again.turns) == (DIALOGUE.text, DIALOGUE.turns)


@pytest.mark.parametrize("name", ["d1", "w201106-0000060050", "wiki00285240", "news_2-1", "7"])
def test_ordinary_ids_are_unchanged(name):
    assert file_id(name) == name


def test_awkward_ids_become_safe_and_stay_distinct():
    names = ["a", "A", "../a", "a b", "記事", "記録", "", "-", "con", "x" * 300, "x" * 301, "a\n"]
    names += ["w201106-0000060050-1", "wiki00285240-00", file_id("A")]
    ids = [file_id(name) for name in names]
    assert len({name.lower() for name in ids}) == len(names)
    for name in ids:
        assert re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,79}", name)
        assert rhoknp.Document.from_knp(wind(name)).doc_id == read(wind(name)).id == name
