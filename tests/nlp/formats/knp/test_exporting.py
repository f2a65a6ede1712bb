import warnings

import pytest
import rhoknp

from nlp.document import Tag
from nlp.formats.knp.exporting import exported_knp
from nlp.formats.knp.reader import is_predicted, read_knp
from tests.nlp.formats.knp_samples import wind
from tests.site.builders import knp_document

with warnings.catch_warnings(action="ignore"):
    import pyknp


def arguments(knp, phrase, case="ガ"):
    found = rhoknp.Document.from_knp(knp).base_phrases[phrase].pas.get_arguments(case, relax=False)
    return list(map(str, found))


@pytest.mark.parametrize(
    ("slots", "kept"),
    [
        (":ガ/E/著者/2/-1/0", ""),
        (":ガ/O/;/1/0/3;ヲ/C/木/0/0/2;ニ/E/不特定-人/2/-1/2", ":ヲ/C/木/0/0/2"),
        (":ガ/N/木/0/0/2;ト/-/-/-/-/-", ":ト/-/-/-/-/-"),
        (":ヲ/C/木/2;ガ/O/:/3", ":ヲ/C/木/2"),
    ],
)
def test_a_label_is_its_predicates_only_argument_of_that_case(slots, kept):
    feature = "<用言:動><述語項構造:揺らす/ゆらす:動1{}><EID:4>".format
    text = exported_knp(wind(features=feature(slots)), "d", {3: [Tag("ガ", 0)]})
    assert feature(kept) in text
    assert arguments(text, 3) == ["風が"]


def test_no_guess_of_real_knp_output_reaches_either_library(outside_data):
    paths = list((outside_data / "knp-output").glob("*.knp"))
    assert any("/E/" in path.read_text(encoding="utf-8") for path in paths)
    for path in paths:
        [document] = read_knp(path.read_text(encoding="utf-8").split("\n"), path.name)
        asked = [index for index, phrase in enumerate(document.phrases) if "ガ" in phrase.omitted]
        text = exported_knp(document.knp, "new", dict.fromkeys(asked, (Tag("ガ", None, "読者"),)))
        assert "/E/" not in text
        assert "/O/" not in text
        assert all(arguments(text, index) == ["読者"] for index in asked)
        for lines in text.split("\nEOS\n")[:-1]:
            assert pyknp.BList(lines).sid.startswith("new-")


def test_a_document_that_was_renamed_gets_sentence_ids_of_its_own():
    features = "<用言:動><格解析結果:揺らす/ゆらす:動1:ガ/U/-/-/-/-;ヲ/C/木/0/0/d-2>"
    first, second = (
        exported_knp(wind(features=features), name, {3: [Tag("ガ", 0)]}) for name in ("d", "d-2")
    )
    assert [d.id for d in read_knp((first + second).split("\n"), "both.knp")] == ["d", "d-2"]
    assert "# S-ID:d-1" in first
    assert 'sid="d-2-1"' in second
    assert (arguments(second, 3), arguments(second, 3, "ヲ")) == (["風が"], ["木を"])


def test_an_export_is_not_taken_for_experts_work_and_is_marked_once():
    assert not is_predicted(knp_document(0))
    once = exported_knp(knp_document(0), "doc0", {})
    assert is_predicted(once)
    assert exported_knp(once, "doc0", {}) == once
