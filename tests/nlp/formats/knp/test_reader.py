import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlp.document import CASES, Document, Tag
from nlp.formats import limits
from nlp.formats.knp import reader
from nlp.formats.knp.reader import is_predicted, read_knp
from nlp.formats.knp.writer import retag, to_knp
from nlp.problems import Problem
from nlp.questions.build import build_questions
from tests.nlp.formats.knp_samples import wind


def read(text):
    return list(read_knp(text.split("\n"), "in.knp"))


def test_a_document_keeps_its_lines_and_numbers_phrases_throughout():
    [document] = read(wind())
    assert (document.id, document.text, document.knp) == ("d", "風が吹く。木を揺らす。", wind())
    assert [(p.sentence, p.start, p.end, p.parent) for p in document.phrases] == [
        (0, 0, 2, 1),
        (0, 2, 5, None),
        (1, 5, 7, 3),
        (1, 7, 11, None),
    ]


@pytest.mark.parametrize(
    ("features", "omitted"),
    [
        ("<用言:動><格解析結果:a/a:動1:ガ/U/-/-/-/-;ヲ/U/-/-/-/-;ニ/U/-/-/-/->", "ガ"),
        ("<用言:動><格解析結果:a/a:動1:ガ/N/;/0/0/d-2>", ""),
        ("<用言:動><格解析結果:a/a:動1:ヲ/C/>/0/0/d-2;ガ/C/:/0/0/d-2>", ""),
        ("<用言:動><格解析結果:a/a:動1:ガ/U/-/-/-/-;ガ/C///0/0/d-2>", ""),
        ("<用言:動><格解析結果:a/a:動1:ガ２/N/木/0/0/d-2>", "ガ"),
        ("<用言:動><述語項構造:a/a:動1:ガ/O/風/1/0/3;ヲ/C/木/0/0/4;ニ/-/-/-/-/->", "ガ"),
        ("<用言:動><述語項構造:a/a:動1:ガ/N/木/0/0/4;ヲ/O/風/1/0/3;ニ/E/著者/2/-1/0>", "ヲニ"),
        ("<用言:動><項構造:a/a:動1:ヲ/C/木/1>", "ガ"),
        ("<用言:動><述語項構造:a/a:動0>", "ガ"),
        ("<用言:動><格解析結果:a/a:動1:ガ/U/-/-/-/-><項構造:a/a:動1:ガ/N/木/0>", "ガ"),
        ("<用言:動><格解析結果:a/a:動1:ガ/C/木/0/0/d-2><述語項構造:a/a:動1:ガ/O/風/0>", ""),
        ('<rel type="ガ" target="著者"/><用言:動><格解析結果:a/a:動1:ガ/C/木/0/0/d-2>', ""),
        ("<体言><格解析結果:a/a:名1:ガ/U/-/-/-/->", ""),
        ("<用言:動><省略解析なし>", ""),
        ("<用言:動>", "ガ"),
        ("", ""),
        ('<rel type="ガ" target="風" sid="d-1" id="0"/>', "ガ"),
        ('<rel type="ガ" target="木" sid="d-2" id="0"/><rel type="ニ" target="読者"/>', "ニ"),
        (
            '<rel type="ガ" target="著者"/><rel type="ガ" mode="？" target="木" sid="d-2" id="0"/>',
            "",
        ),
        ('<rel type="ガ" target="なし"/>', ""),
    ],
)
def test_omission_in_each_layout(features, omitted):
    [document] = read(wind(features=features))
    assert document.phrases[3].omitted == tuple(omitted)


def test_a_predicate_with_no_case_analysis_has_the_subject_that_depends_on_it():
    [document] = read(re.sub("<格解析結果.*>", "", wind()))
    assert [phrase.omitted for phrase in document.phrases] == [(), (), (), ("ガ",)]


def test_tags_point_at_phrases_or_at_referents_in_one_spelling():
    [document] = read(
        wind(
            features='<rel type="ガ" target="風" sid="d-1" id="0"/>'
            '<rel type="ガ" mode="OR" target="不特定-人１"/>'
            '<rel type="ヲ" target="海" sid="elsewhere-1" id="0"/>'
        )
    )
    assert document.phrases[3].tags == (Tag("ガ", 0), Tag("ガ", None, "不特定:人1", "OR"))


def test_only_a_corpus_counts_as_expert():
    corpus = re.sub("<.*>", "", wind())
    assert not is_predicted(corpus)
    assert is_predicted(corpus.replace("d-1", "d-1 kwja:2.4.0"))
    assert is_predicted(wind())


@pytest.mark.parametrize(
    ("sids", "ids"),
    [
        (["a-1", "a-2", "b-c-1", "b-c-2"], ["a", "b-c"]),
        (["1", "2", "1", "2"], ["in", "in-2"]),
        (["9", "10", "3", "4"], ["in", "in-2"]),
        (["1", "1", "1", "2"], ["in", "in-2", "in-3"]),
        (["a-1", "a-2", "a-1", "a-2"], ["a", "a"]),
        (["a-1", "a-2-01 括弧削除", "a-2-02 括弧始:（ 括弧終:）", "a-3"], ["a"]),
    ],
)
def test_sentence_ids_divide_documents(sids, ids):
    remaining = iter(sids)
    text = re.sub("(?<=S-ID:).*", lambda _: next(remaining), wind() * 2)
    assert [document.id for document in read(text)] == ids


@pytest.mark.parametrize("word", ["*", "+", "#", "@", ";;", "EOS", "\\", '"', "\u3000", "<"])
def test_a_word_that_looks_like_syntax_is_a_word(word):
    [document] = read(wind(noun=word))
    assert document.text == f"風が吹く。{word}を揺らす。"


@pytest.mark.parametrize("space", ["\\␣", "\\ "])
def test_escaped_spaces(space):
    assert read(wind(noun=space))[0].text == "風が吹く。 を揺らす。"


def test_diagnostics_and_other_readings_are_no_words():
    extra = "@ 風 ふう 風 名詞 6 普通名詞 1 * 0 * 0 NIL\n;; Too many case frames\n"
    [document] = read(wind().replace("が が が", extra + "が が が"))
    assert document.phrases == read(wind())[0].phrases
    assert ";;" in document.knp
    assert ";;" not in to_knp(document)


@pytest.mark.parametrize(
    ("damage", "template", "line"),
    [
        (
            lambda d: d[: d.index("# S-ID:b-2")] + "# S-ID:b-2 ERROR:x\nEOS\n",
            reader.FAILED_SENTENCE,
            31,
        ),
        (lambda d: d.replace("を を を 助詞 9", "を を"), reader.DAMAGED_LINE, 35),
        (lambda d: d.replace("b-1\n", "\n").split("# S-ID:b-2")[0], reader.DAMAGED_LINE, 21),
        (lambda d: d.replace("b-1\n", 'b-"1\n'), reader.DAMAGED_LINE, 21),
        (lambda d: d.replace("<体言>", "<体"), reader.DAMAGED_LINE, 23),
        (lambda d: d.replace("* 1D\n", ""), reader.DAMAGED_LINE, 22),
        (
            lambda d: d.replace("<体言>", '<rel mode="<rel type="ガ" target="著者"/>'),
            reader.DAMAGED_LINE,
            23,
        ),
        (lambda d: d.removesuffix("EOS\n"), reader.UNFINISHED_SENTENCE, 31),
        (lambda d: d.replace("+ 1D", "+ 7D", 1), reader.BAD_DEPENDENCY, 23),
        (lambda d: d.replace("+ 1D", "+ 0D", 1), reader.BAD_DEPENDENCY, 23),
        (lambda d: d.replace("+ -1D", "+ 0D", 1), reader.BAD_DEPENDENCY, 27),
        (lambda d: d.replace("+ 1D", "+ 1D\n+ 1D", 1), reader.DAMAGED_LINE, 23),
        (
            lambda d: d.replace("木", "木" * limits.KNP_SENTENCE_CHARACTERS),
            reader.LONG_SENTENCE,
            31,
        ),
    ],
)
def test_a_fault_is_located_and_costs_one_document(damage, template, line):
    first, problem, last = read(wind("a") + damage(wind("b")) + wind("c"))
    assert (first.id, last.id) == ("a", "c")
    assert (problem.template, problem.file, problem.line) == (template, "in.knp", line)


def test_an_oversized_document_is_not_held(monkeypatch):
    monkeypatch.setattr(limits, "KNP_DOCUMENT_CHARACTERS", 3000)
    problem, document = read(wind("a") + "\n" * 100 + wind("b"))
    assert (problem.template, document.id) == (limits.LONG_DOCUMENT, "b")


def test_the_tree_asks_for_tab():
    [problem] = read("# S-ID:1 KNP:5.0\n風が──┐\n    吹く。\nEOS\n")
    assert "-tab" in str(problem)


@given(
    st.lists(st.sampled_from([*wind().split("\n"), "+ 0P", "+ 2D", ";; x", "", "?"]), max_size=6),
    st.integers(0, 20),
    st.integers(0, 3),
)
def test_damage_gives_a_problem_or_a_usable_document(inserted, at, removed):
    lines = wind().split("\n")
    lines[at : at + removed] = inserted
    for item in read_knp(lines, "in.knp"):
        if isinstance(item, Problem):
            assert 1 <= item.line <= len(lines)
        else:
            build_questions(item, cases=CASES)
            [again] = read(retag(to_knp(item), {0: [Tag("ガ", len(item.phrases) - 1)]}))
            assert again.text == item.text
            assert again.phrases[0].tags == (Tag("ガ", len(item.phrases) - 1),)


ASKED = {
    "knp4.12_anaphora_2sent": [],
    "knp4.19_anaphora": ["食べ"],
    "knp4.20_semicolon_arg": [";"],
    "knp4.2_anaphora": [],
    "knp4.2_case_005": ["思う"],
    "knp4.2_case_011": ["試用される"],
    "knp4.2_pas_001": ["食べさせにくい", "して欲しい"],
    "knp5.0_anaphora": ["束の間です", "ゲームします"],
    "knp5.0_case_015": [],
    "kwja0.1_jula_017": [],
}


@pytest.mark.parametrize("name", ASKED)
def test_real_output_gives_the_right_questions(outside_data, name):
    [document] = read((outside_data / "knp-output" / f"{name}.knp").read_text(encoding="utf-8"))
    asked = [document.text[slice(*question.predicate)] for question in build_questions(document)]
    assert len(asked) == len(ASKED[name])
    assert all(word in predicate for word, predicate in zip(ASKED[name], asked, strict=True))


def test_each_corpus_file_is_one_expert_document(kwdlc):
    paths = sorted(kwdlc.rglob("*.knp"))
    assert len(paths) > 5000
    for path in paths:
        text = path.read_text(encoding="utf-8")
        [document] = read(text)
        assert isinstance(document, Document)
        assert (document.id, document.knp, is_predicted(text)) == (path.stem, text, False)
