"""`import darega`, and the built-in resolver behind it."""

import csv
import doctest
import io
import json
import os
import subprocess
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

import darega
from annotation.cli import aggregate, evaluate, predict, questions
from nlp.resolver.cards import BUILTIN
from tests.nlp import tiny_models

TEXT = "昨日、駅で本を買いました。面白いので、ぜひ読んでください。"
DIALOGUE = "母：窓を開けてくれる？\n息子：はい、すぐに開けます。\n母：頼むね。\n息子：うん。"
PIECES = [
    "先生が",
    "本を",
    "買った",
    "。",
    "\n",
    " ",
    "ｶﾞ",
    "😀",
    "\0",
    "\ud83d",
    "</s>",
    "<b>",
    "&",
]
PIECES += ["母：", "読んで", "ア" * 70]


def lines_of(command, *arguments, text):
    document = json.dumps({"id": "1", "text": text})
    result = CliRunner().invoke(command.app, [*arguments, "-"], input=document)
    return [json.loads(line) for line in result.stdout.splitlines()]


def parsed(html):
    """The tags of some HTML, and its text."""
    parser, tags, words = HTMLParser(), set(), []
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.add(tag), words.append
    parser.feed(html)
    return tags, "".join(words)


def test_the_package_s_example_is_true():
    assert doctest.testmod(darega) == (0, 2)


def test_a_text_is_resolved_and_filled_in():
    resolved = darega.resolve(TEXT)
    found = {(str(a.predicate), a.case, str(a.argument), a.omitted) for a in resolved}
    assert {("買いました", "ガ", "著者", True), ("買いました", "ヲ", "本", False)} <= found
    assert str(resolved).startswith("昨日、（著者が）駅で本を買いました。")
    assert "（読者が）" in resolved.filled


def test_a_text_s_answers_do_not_depend_on_other_texts_or_threads():
    texts = [TEXT, "", DIALOGUE, TEXT * 12, TEXT]
    with ThreadPoolExecutor(3) as pool:
        alone = [resolved.arguments for resolved in pool.map(darega.resolve, texts)]
    assert [resolved.arguments for resolved in darega.resolve(iter(texts))] == alone


@settings(max_examples=30)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_is_kept_whole_and_stays_text_in_a_notebook(text):
    resolved = darega.resolve(text)
    filled = iter(resolved.filled)
    assert all(character in filled for character in text)
    tags, words = parsed(resolved._repr_html_())
    assert repr(resolved) in words
    asked = darega.questions(text)
    assert "b" not in tags | parsed(asked._repr_html_())[0]


def test_half_of_an_emoji_is_kept_and_can_be_printed():
    text = "本\ud83dを買いました\ud83d。"
    resolved, asked = darega.resolve(text), darega.questions(text)
    assert resolved.filled.count("\ud83d") == 2
    shown = f"{resolved}{resolved.arguments}{resolved._repr_html_()}{asked}{asked._repr_html_()}"
    assert "買いました\ufffd".encode() in shown.encode()


@pytest.mark.parametrize("text", [TEXT, DIALOGUE])
def test_the_commands_give_the_same_records(text):
    assert darega.resolve(text).records == lines_of(predict, "builtin", text=text) != []
    asked = [question.record for question in darega.questions(text, cases="ガヲ")]
    assert asked == lines_of(questions, "--cases", "ガ,ヲ", text=text) != []


def test_many_texts_give_a_list_of_questions_each():
    first, empty, again = darega.questions([TEXT, " ", TEXT], sentences=1)
    assert (len(first), empty, again[0].document) == (1, [], "3")
    assert repr(first[0]).startswith("<何（誰）が「買いました」？")


def test_printing_keeps_texts_of_several_lines_apart():
    assert repr(darega.resolve(["a\nb", "c"])) == "a\nb\n\nc"


def test_votes_in_memory_are_decided_as_their_file_is(tmp_path):
    votes = [(q, w, "b" if (q + w) % 4 == 0 else "a|c") for q in range(8) for w in range(5)]
    with (tmp_path / "votes.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("question", "worker", "label"), *votes])
    decisions = darega.aggregate(votes)
    rows = [{"question": q, "worker": w, "label": label.split("|")} for q, w, label in votes]
    assert decisions == darega.aggregate(rows) == darega.aggregate(tmp_path / "votes.csv")
    output = CliRunner().invoke(aggregate.app, [str(tmp_path / "votes.csv")]).stdout
    assert [(d.label, d.confidence) for d in decisions] == [
        (row["label"], float(row["confidence"])) for row in csv.DictReader(io.StringIO(output))
    ]


@pytest.mark.parametrize("empty", [None, float("nan"), np.float32("nan"), pd.NA, " ", []])
def test_an_empty_label_is_passed_over_with_a_warning(empty):
    with pytest.warns(UserWarning, match="votes:1"):
        (decision,) = darega.aggregate([("q", "a", empty), ("q", "b", "None")])
    assert (decision.label, decision.workers) == ("None", ["b"])


def test_rows_as_other_libraries_give_them_are_read_as_plain_ones():
    plain = darega.aggregate([("q", "a", "xx|y"), ("q", "b", "xx")], options={"q": ["xx", "y"]})
    header = ["question", "worker", "label"]
    rows = [header, ("q", "a", np.array(["xx", "y"])), (" q", "b ", frozenset(["xx"]))]
    assert darega.aggregate(rows, options={"q": "xx|y"}) == plain


def test_a_release_gives_its_questions_and_owns_up_to_simulation(tmp_path):
    records = tiny_models.question_records("simulation")[:3]
    records[2] |= {"accepted": [], "status": "undecided"}
    records[2]["predicate"] |= {"a later field": 1}
    release = darega.load_release(str(tiny_models.write_release(tmp_path / "r.zip", records)))
    assert repr(release) == "<Release of 3 questions, 2 accepted by simulated workers>"
    question = release.questions[0]
    assert question.votes[question.options.index(question.accepted[0])] == 7


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: darega.resolve([TEXT, float("nan")]), TypeError, "text 2 is float"),
        (lambda: darega.resolve(None), TypeError, "not NoneType"),
        (lambda: darega.resolve(TEXT.encode()), TypeError, "not bytes"),
        (lambda: darega.resolve({"id": "1", "text": TEXT}), TypeError, "not dict"),
        (lambda: darega.questions(pd.DataFrame({"本文": [TEXT]})), TypeError, "not DataFrame"),
        (lambda: darega.resolve(TEXT, sentences=0), ValueError, "1 or more"),
        (lambda: darega.resolve(TEXT, sentences="all"), ValueError, "None for all"),
        (lambda: darega.aggregate(pd.DataFrame({"qid": [1]})), TypeError, "vote 1 .*to_dict"),
        (lambda: darega.aggregate([{"task": "q", "label": "x"}]), TypeError, "vote 1 is not"),
        (lambda: darega.aggregate([("q", None, "x")]), darega.InputError, "“worker” is empty"),
        (lambda: darega.resolve(TEXT, model="nowhere"), darega.InputError, "not a whole resolver"),
        (lambda: darega.questions(TEXT, cases="デ"), ValueError, "among ガ"),
        (lambda: darega.load_release("nowhere.zip"), darega.InputError, "cannot be opened"),
    ],
)
def test_mistakes_are_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_the_api_and_predict_need_no_django_torch_or_fcntl_and_report_to_nobody(tmp_path):
    code = (
        "import sys; sys.modules.update(dict.fromkeys(sys.argv.pop().split()));"
        "import darega; darega.resolve('読んだ'); darega.questions('読んだ');"
        "from annotation.cli import aggregate, evaluate, questions, replay, train;"
        "from annotation.cli.main import main; main()"
    )
    absent = "django torch transformers onnx safetensors fcntl"
    command = [sys.executable, "-c", code, "predict", "builtin", "-", absent]
    environment = {"HOME": str(tmp_path), "PYTHONPATH": os.pathsep.join(sys.path)}
    result = subprocess.run(command, input=TEXT, capture_output=True, text=True, env=environment)
    assert not list(tmp_path.iterdir())  # ONNX Runtime's telemetry would keep an id here
    assert result.returncode == 0, result.stderr
    assert '"kind": "author"' in result.stdout


def test_the_built_in_weights_are_small():
    assert sum(file.stat().st_size for file in BUILTIN.iterdir()) < 45e6


def test_the_built_in_resolver_keeps_its_score_on_dialogue(outside_data, tmp_path):
    with tarfile.open(outside_data / "dialogues.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    result = CliRunner().invoke(evaluate.app, ["builtin", str(tmp_path / "JCRE3")])
    assert json.loads(result.stdout)["ガ:zero"]["f1"] > 0.75


@pytest.mark.parametrize(("speaker", "listener"), ["AB", "BA"])
@pytest.mark.parametrize(
    ("words", "is_own"), [("資料を送っておきます。", True), ("どこに住んでるんですか？", False)]
)
def test_the_built_in_resolver_tells_a_speaker_from_a_listener(speaker, listener, words, is_own):
    text = f"A：こんにちは。\nB：こんにちは。\n{speaker}：{words}\n{listener}：はい。"
    assert f"（{speaker if is_own else listener}が）" in str(darega.resolve(text, dialogue=True))


def test_the_example_of_the_readme():
    resolved = darega.resolve("兄は本屋に寄った。雑誌を買った。")
    assert str(resolved) == "兄は本屋に寄った。（兄が）雑誌を買った。"
