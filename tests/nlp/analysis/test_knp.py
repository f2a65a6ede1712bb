"""Juman++ and KNP are played by stand-in programs that replay output."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from nlp.analysis import knp
from nlp.document import RawDocument
from nlp.formats.knp.reader import read_knp
from nlp.intake import IntakeOptions, Source, intake
from nlp.problems import InputError
from tests.nlp.formats.knp_samples import wind

JUMAN = """
for line in sys.stdin:
    assert "壊" not in line
    if not line.startswith("# "):
        print(line.rstrip("\\n"), "EOS", sep="\\n")
"""
KNP = """
assert "-tab" in sys.argv
for line in sys.stdin.read().split("\\nEOS\\n")[:-1]:
    print(REPLIES.get(line, "# S-ID:1 ERROR:Cannot make mrph\\nEOS\\n"), end="")
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))

    def install(recorded="", **programs):
        sentences = [f"{lines}EOS\n" for lines in recorded.split("EOS\n")[:-1]]
        replies = {next(read_knp(lines.split("\n"), "")).text: lines for lines in sentences}
        for name, code in ({"jumanpp": JUMAN, "knp": KNP} | programs).items():
            if code:
                script = f"#!{sys.executable} -SXutf8\nimport sys\nREPLIES = {replies!a}\n{code}"
                (tmp_path / name).write_text(script, encoding="utf-8")
                (tmp_path / name).chmod(0o755)

    return install


def analyse(*texts, sentences=None, cases=("ガ",)):
    return knp.analyse([RawDocument("d", t) for t in texts], sentences=sentences, cases=cases)


def test_offsets_point_into_the_original_text(install):
    install(wind(noun="＃\u3000木"))
    text = "\n風が吹く。 \n# 木を揺らす。読まれない文。"
    [document] = analyse(text, sentences=2)
    assert [(text[p.start : p.end], p.sentence, p.parent, p.omitted) for p in document.phrases] == [
        ("風が", 0, 1, ()),
        ("吹く。", 0, None, ()),
        ("# 木を", 1, 3, ()),
        ("揺らす。", 1, None, ("ガ",)),
    ]


def test_knp_sees_no_markup(install):
    install(wind())
    text = "<p>風《かぜ》が吹く。<br>木を揺《ゆ》らす。</p>"
    [document] = analyse(text)
    assert [text[p.start : p.end] for p in document.phrases][::3] == [
        "風《かぜ》が",
        "揺《ゆ》らす。",
    ]


def test_a_long_document_takes_several_runs(install):
    install(wind())
    [document] = analyse("風が吹く。木を揺らす。" * 6)
    assert [phrase.start for phrase in document.phrases if phrase.omitted] == [*range(7, 66, 11)]


def test_other_cases_ask_for_anaphora_resolution(install):
    guessed = wind(features="<用言:動><述語項構造:a/a:動1:ガ/N/木/0/0/1;ニ/E/著者/2/-1/0>")
    install(guessed, knp=f'assert "-anaphora" in sys.argv{KNP}')
    assert analyse("木を揺らす。", cases=("ニ",))[0].phrases[1].omitted == ("ニ",)


def test_recorded_output_gives_the_questions_that_its_file_gives(install, outside_data, tmp_path):
    recorded = outside_data / "knp-output" / "knp4.2_case_005.knp"
    install(recorded.read_text(encoding="utf-8"))
    _, uploaded = intake([Source(recorded, "a.knp")], IntakeOptions())
    (tmp_path / "a.txt").write_text(uploaded.text, encoding="utf-8")
    items = intake([Source(tmp_path / "a.txt", "a.txt")], IntakeOptions(analyser="knp"))
    with ThreadPoolExecutor() as threads:  # as in the job runner
        _, analysed = threads.submit(list, items).result()
    assert analysed.questions == uploaded.questions != []


@pytest.mark.parametrize("text", ["風が吹く。知らない文。", "風が吹く。壊す文。"])
def test_a_failed_sentence_costs_one_document(install, text):
    install(wind())
    problem, document = analyse(text, "木を揺らす。")
    assert (problem.template, len(document.phrases)) == (knp.FAILED, 2)


@pytest.mark.parametrize(("command", "name"), [("jumanpp", "Juman++"), ("knp", "KNP")])
@pytest.mark.parametrize(
    ("code", "template"),
    [("", knp.MISSING), ("import time; time.sleep(60)", knp.HANGS), ("sys.exit(1)", knp.BROKEN)],
)
def test_a_program_that_does_not_work_is_named(install, monkeypatch, command, name, code, template):
    monkeypatch.setenv("DAREGA_KNP_TIMEOUT", "1" if template == knp.HANGS else "30")
    install(**{command: code})
    with pytest.raises(InputError) as raised:
        analyse("風が吹く。")
    assert raised.value.problem.template == template
    assert str(raised.value.problem).startswith(name)


def test_without_pyknp_the_extra_is_named(install, monkeypatch):
    install()
    monkeypatch.setitem(sys.modules, "pyknp.utils.process", None)
    with pytest.raises(InputError, match=r"\.\[knp\]"):
        analyse("風が吹く。")
