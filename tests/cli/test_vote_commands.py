import csv

import pytest
from typer.testing import CliRunner

from annotation.cli.main import app


@pytest.fixture
def run(tmp_path):
    """Twelve workers, who agree on the first question and are split on the second."""
    rows = [f"easy,w{n},著者\nhard,w{n},{'ab'[n % 2]}\n" for n in range(12)]
    (tmp_path / "votes.csv").write_text("question,worker,label\n" + "".join(rows), "utf-8")

    def invoke(command, *flags):
        result = CliRunner().invoke(app, [command, str(tmp_path / "votes.csv"), *flags])
        assert result.exit_code == 0
        return list(csv.DictReader(result.stdout.splitlines()))

    return invoke


def bought(row):
    return len(row["workers"].split("|"))


def test_aggregate_uses_every_vote(run):
    easy, hard = run("aggregate")
    assert (easy["question"], easy["label"], bought(easy)) == ("easy", "著者", 12)
    assert float(easy["confidence"]) > float(hard["confidence"])


def test_replay_spends_its_votes_on_the_hard_question(run):
    easy, hard = run("replay")
    assert easy["label"] == "著者"
    assert bought(easy) < 5
    assert bought(hard) == 10
    assert bought(run("replay", "--most", "6")[1]) == 6


def test_replay_buys_fewer_votes_with_good_suggestions_and_says_what_it_left_out(tmp_path):
    votes, suggestions = tmp_path / "votes.csv", tmp_path / "suggestions.csv"
    rows = [f"q{q},w{w},{'ab'[(q + (w == q % 5)) % 2]}\n" for q in range(200) for w in range(5)]
    votes.write_text("task,worker,label\nq0,w9,\n" + "".join(rows))
    suggestions.write_text(
        "question,label\n" + "".join(f"q{q},{'ab'[q % 2]}\n" for q in range(201))
    )
    alone, assisted = (
        CliRunner().invoke(app, ["replay", str(votes), *flags])
        for flags in ([], ["--suggestions", str(suggestions)])
    )
    assert assisted.stdout.count("|") < 0.8 * alone.stdout.count("|")
    assert "the label is empty: 1" in alone.stderr
    assert "no such question: 1" in assisted.stderr
