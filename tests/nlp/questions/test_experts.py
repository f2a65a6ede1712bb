import pytest

from nlp.formats.knp.reader import read_knp
from nlp.questions.build import build_questions
from nlp.questions.experts import expert_answer

# 「私は犬を飼う。犬は歩く。走る。」, model-labelled.
KNP = """# S-ID:d-1
* 2D
+ 2D <rel type="=" target="著者"/>
私 わたし 私 名詞 6 普通名詞 1 * 0 * 0 NIL
は は は 助詞 9 副助詞 2 * 0 * 0 NIL
* 2D
+ 2D
犬 いぬ 犬 名詞 6 普通名詞 1 * 0 * 0 NIL
を を を 助詞 9 格助詞 1 * 0 * 0 NIL
* -1D
+ -1D
飼う かう 飼う 動詞 2 * 0 子音動詞ワ行 12 基本形 2 NIL
EOS
# S-ID:d-2
* 1D
+ 1D
犬 いぬ 犬 名詞 6 普通名詞 1 * 0 * 0 NIL
は は は 助詞 9 副助詞 2 * 0 * 0 NIL
* -1D
+ -1D
歩く あるく 歩く 動詞 2 * 0 子音動詞カ行 2 基本形 2 NIL
EOS
# S-ID:d-3
* -1D
+ -1D <rel type="ガ" target={target}/>
走る はしる 走る 動詞 2 * 0 子音動詞ラ行 10 基本形 2 NIL
EOS
"""


@pytest.mark.parametrize(
    ("target", "right", "kind"),
    [
        ('"著者"', ["私", "author"], "author"),
        ('"私" sid="d-1" id="0"', ["私", "author"], "phrase"),
        ('"犬" sid="d-1" id="1"', ["犬"], "phrase"),
        ('"不特定:物１"', ["unspecified"], "unspecified"),
    ],
)
def test_coreferents_and_other_mentions_of_the_wording_are_right(target, right, kind):
    (document,) = read_knp(KNP.format(target=target).split("\n"), "d.knp")
    (question,) = build_questions(document)
    answer = expert_answer(document, question)
    options = [question.options[index] for index in answer.options]
    assert [document.text[o.start : o.end] or o.kind for o in options] == right
    assert answer.kind == kind
