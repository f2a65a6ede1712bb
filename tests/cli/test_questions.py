import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from annotation.cli.intake_options import parse_cases
from annotation.cli.questions import app

TEXT = "本を読んだ。海へ行った。魚を見た。家に帰った。"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(files, *arguments):
        for name, text in files.items():
            (tmp_path / name).write_text(text, encoding="utf-8")
        return CliRunner().invoke(app, [*files, *arguments])

    return run


def test_records_go_to_stdout_and_the_summary_to_stderr(run):
    result = run({"a.txt": TEXT})
    records = [json.loads(line) for line in result.stdout.splitlines()]
    assert (result.exit_code, len(records)) == (0, 3)
    assert records[0]["document"] == "a"
    assert records[0]["predicate"] == {"start": 2, "end": 5, "text": "読んだ"}
    assert result.stderr.splitlines() == [
        "a.txt: plain text, UTF-8, a document per file; 1 document. "
        "First: “本を読んだ。海へ行った。魚を見た。家に帰った。”",
        "Assumed one document per file in 1 plain-text file; --unit changes that.",
        "Cut 1 sentence from the end of 1 document; --sentences all keeps them.",
        "3 questions from 1 document; 0 left out.",
    ]
    assert len(run({"a.txt": TEXT}, "--sentences", "ALL").stdout.splitlines()) == 4


@pytest.mark.parametrize(
    ("other", "code", "message"),
    [
        ({"b.jsonl": '{"text": "寝た。"}\n{'}, 0, "b.jsonl:2: This is not a JSON object"),
        ({"b.txt": TEXT}, 0, "b.txt: The document repeats"),
        ({"b.jsonl": "{\n}{"}, 1, "b.jsonl:2: This is not a JSON object"),
        ({"b.zip": "text"}, 1, "b.zip: The archive is damaged"),
    ],
)
def test_only_a_lost_file_fails_the_command(run, other, code, message):
    result = run({"a.txt": TEXT} | other)
    assert result.exit_code == code
    assert message in result.stderr
    assert len(result.stdout.splitlines()) >= 3


def test_reading_nothing_fails_and_repeats_are_counted(run):
    result = run({"a.txt": "No Japanese here.\n" * 50})
    assert (result.exit_code, result.stdout) == (1, "")
    assert "30 more: The document is not Japanese" in result.stderr


@pytest.mark.parametrize("option", ["--sentences=0", "--cases=デ", "--unit=page", "--analyser=x"])
def test_a_bad_option_is_named(run, option):
    result = run({"a.txt": TEXT}, option)
    assert result.exit_code == 2
    assert option.split("=")[0].lstrip("-") in result.stderr


@pytest.mark.parametrize("typed", ["ヲ,ガ", "が、を", "ｶﾞ ｦ", "ga,WO", "ガ格，ヲ格"])
def test_cases_as_people_type_them(typed):
    assert parse_cases(typed) == ("ガ", "ヲ")


def test_the_command_reads_a_pipe_and_loads_nothing_heavy():
    script = (
        "import atexit, sys; from annotation.cli.main import main;"
        "atexit.register(lambda: print(*sys.modules, file=sys.stderr)); main()"
    )
    result = subprocess.run(
        [sys.executable, "-c", script, "questions", "/dev/stdin"],
        input=json.dumps({"id": "d", "text": TEXT}).encode(),
        capture_output=True,
        check=True,
    )
    assert len(result.stdout.splitlines()) == 3
    heavy = {"django", "openpyxl", "pyknp", "rich", "multiprocessing"}
    assert heavy & set(result.stderr.decode().split()) == set()
