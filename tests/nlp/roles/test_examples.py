import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlp.problems import InputError
from nlp.roles.examples import Example, read_examples
from nlp.roles.inputs import named_features, ordered
from nlp.roles.morphemes import analyse, joined
from nlp.roles.settings import Feature, Order


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        (
            "a.jsonl",
            '\n{"Predicate": "呼ぶ", "argument": "母を ", "role": "対象(人)"}\n',
            "utf-8-sig",
        ),
        ("a.csv", "Roles\n\nROLE;Argument;Predicate\n;;\n対象（人）;母を;呼ぶ\n", "cp932"),
        ("a.json", '[\n{"predicate": "呼ぶ",\n"argument": "母を", "role": "対象(人)"}]', "utf-8"),
        ("a.txt", '{"predicate": "呼ぶ", "argument": "母を", "role": "対象(人)"},', "utf-8"),
        ("a.tsv", "述語\t項\t意味役割\r\n呼ぶ\t母を\t対象(人)", "utf-16"),
    ],
)
def test_files_as_people_save_them(name, text, encoding, tmp_path):
    (tmp_path / name).write_bytes(text.encode(encoding))
    assert read_examples(tmp_path / name) == [Example("呼ぶ", "母を", role="対象(人)", id="1")]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.jsonl", "\n[1]", r"a.jsonl: This is not a JSON object"),
        ("a.jsonl", '{"predicate": "呼ぶ", "argument": "母を", "role": null}', ":1: .*“role”"),
        ("a.jsonl", '{"predicate": "\\ud800"}', "broken characters"),
        ("a.jsonl", "", "no examples"),
        ("a.csv", "", "No header"),
        ("a.csv", "呼ぶ,母を,対象", "No header was found"),
        ("a.csv", "predicate,argument,role,Role\n呼ぶ,母を,対象,着点", "Two columns"),
        ("a.csv", "predicate,argument,role\n払う,1,000円を,対象", ":2: This row has more cells"),
        ("a.csv", f"predicate,argument,role\n呼ぶ,{'母' * 501},対象", ":2: .*longer than 500"),
        ("a.jsonl", None, "cannot be opened"),
    ],
    ids=range(10),
)
def test_a_fault_is_named(name, text, message, tmp_path):
    if text is not None:
        (tmp_path / name).write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        read_examples(tmp_path / name)


@pytest.mark.parametrize(
    ("predicate", "lemma", "voice"),
    [
        ("買いました", "買う", "active"),
        ("忘れた", "忘れる", "active"),
        ("見せている", "見せる", "active"),
        ("登録できません", "登録する", "potential"),
        ("登録", "登録する", "active"),
        ("静かな", "静かだ", "active"),
        ("学生です", "学生だ", "active"),
        ("高かった", "高い", "active"),
        ("もらった", "もらう", "active"),
        ("買われた", "買う", "passive"),
        ("登録されています", "登録する", "passive"),
        ("食べさせる", "食べる", "causative"),
        ("食べさせられた", "食べる", "causative+passive"),
        ("教えてもらった", "教える", "benefactive"),
    ],
)
def test_a_predicates_lemma_and_voice(predicate, lemma, voice):
    pair = analyse(Example(predicate, "本を"))
    assert (joined(pair.lemma), pair.voice) == (lemma, voice)


def test_a_lemma_that_holds_the_auxiliary_is_a_verb_of_its_own():
    assert analyse(Example("知られた", "彼は", "知られる")).voice == "active"


def test_the_papers_examples_of_features_and_orders():
    pair = analyse(Example("買っ", "将棋の本を", "買う"))
    assert [" ".join(word.surface for word in ordered(pair, order)) for order in Order] == [
        "将棋 の 本 を 買う",
        "買う 将棋 の 本 を",
        "買っ 将棋 の 本 を",
        "買っ 買う 将棋 の 本 を",
    ]
    assert pair.noun[-1].surface == "本"
    assert named_features(pair, [Feature.TWO]) == ["two 本", "two を"]
    bow = named_features(analyse(Example("買っ", "太郎は", "買う")), [Feature.BOW])
    assert bow == ["bow 太郎", "bow は", "bow 買う", "bow 買っ"]


def test_lex_joins_the_particle_with_what_the_dictionary_says():
    names = named_features(analyse(Example("開ける", "医者は")), [Feature.LEX])
    assert {"が active noun カテゴリ 人", "が active verb kanji 開"} <= set(names)


_TEXT = st.text(st.characters() | st.sampled_from("、。「 がをだするれてで買\0\ud800"), max_size=8)


@given(_TEXT, _TEXT)
def test_any_text_has_morphemes_and_features(predicate, argument):
    pair = analyse(Example(predicate, argument))
    assert all([pair.noun, pair.stem, pair.predicate])
    assert "".join(named_features(pair, list(Feature))).encode()
