import csv
import random

import openpyxl
import pytest

from nlp.aggregation.records import Ballot
from nlp.aggregation.skills import NO_FIT
from nlp.aggregation.weighted import outcome_of
from nlp.formats.tables import headers
from nlp.formats.votes.decisions import write_decisions
from nlp.formats.votes.reading import (
    ASSUMED_OPTIONS,
    NO_VOTES,
    NOT_OFFERED,
    VOTED_TWICE,
    read_votes,
)
from nlp.formats.votes.rows import EMPTY_CELL, EMPTY_LABELS, NO_ROWS, OUTSIDE_ROWS, REPEATED_ROWS
from nlp.formats.votes.suggestions import (
    NOT_A_PROBABILITY,
    NOTHING_SUGGESTED,
    SUGGESTED_TWICE,
    UNKNOWN_LABELS,
    UNKNOWN_QUESTIONS,
    read_suggestions,
)
from nlp.problems import InputError

HEADER = "question,worker,label\n"
CLEAN = HEADER + "q1,w1,著者\nq2,w1,読者|著者\nq1,w2,著者\n"


@pytest.fixture
def read(tmp_path):
    def run(text, options=None, encoding="utf-8"):
        (tmp_path / "votes.csv").write_text(text, encoding)
        (tmp_path / "options.csv").write_text(options or "", encoding)
        return read_votes(tmp_path / "votes.csv", options and tmp_path / "options.csv")

    return run


def decisions(file):
    outcomes = [outcome_of(*question, NO_FIT) for question in file.questions]
    return list(csv.DictReader("".join(write_decisions(file, outcomes)).splitlines()))


def counts(file):
    return {problem.template: problem.values["count"] for problem in file.passed_over}


def test_questions_share_the_files_labels(read):
    file = read(CLEAN)
    assert file.names == ["q1", "q2"]
    assert file.labels == [["著者", "読者"]] * 2
    assert file.questions[1] == (["著者", "読者"], [Ballot("w1", (0, 1))])


def test_a_file_as_people_save_it_reads_the_same(read):
    saved = "投票\n\nLabel;Worker;Question;Note\n著者;w1;q1\n著者 | 読者;w1;q2;x\n;;\n著者;w2;q1\n"
    assert read(saved, encoding="cp932")[:3] == read(CLEAN)[:3]


def test_labels_of_single_questions_are_one_kind(read):
    text = HEADER + "".join(f"q{n},w1,名詞{n}\n" for n in range(40))
    options = "question,label\n" + "".join(f"q{n},名詞{n}\nq{n},著者\n" for n in range(40))
    assert read(text, options).questions[7].kinds == ["", "著者"]


def test_a_campaigns_phrases_are_one_kind_wherever_they_stand(read):
    file = read(HEADER + "q1,w1,phrase:0-2\nq2,w1,phrase:0-3\nq3,w1,author\n")
    assert file.questions[0].kinds == ["author", "", ""]


def test_free_text_labels_stay_with_their_questions(read):
    file = read(HEADER + "".join(f"q{n},w1,名詞{n}\nr{n},w1,著者\n" for n in range(500)))
    assert set(file.labels[0]) == {"名詞0", "著者", ""}
    assert set(map(len, file.labels)) == {ASSUMED_OPTIONS}
    assert decisions(file)[0]["label"] == "名詞0"


@pytest.mark.parametrize(
    ("text", "options", "template", "line"),
    [
        ("", None, headers.NO_HEADER, None),
        ("q1,w1,a\n", None, headers.NO_HEADER, 1),
        (HEADER, None, NO_ROWS, None),
        (HEADER + "q1,,a\n", None, EMPTY_CELL, 2),
        (HEADER + "q1,w1,|\n", None, NO_VOTES, None),
        (HEADER + "q1,w1,a,b\n", None, headers.SURPLUS_CELLS, 2),
        (HEADER + "q1,w1,a\nq1,w1,b\n", None, VOTED_TWICE, 3),
        (HEADER + "q1,w1,b\n", "question,label\nq1,a\n", NOT_OFFERED, 2),
        (HEADER + "q2,w1,a\n", "question,label\nq1,a\n", NOT_OFFERED, 2),
    ],
)
def test_bad_input_names_its_line(read, text, options, template, line):
    with pytest.raises(InputError) as error:
        read(text, options)
    assert (error.value.problem.template, error.value.problem.line) == (template, line)


def test_ties_share_the_label_and_companions_stand_beside_it(read):
    tie, pair = decisions(read(HEADER + "t,w1,a\nt,w2,c\np,w1,a|b\np,w2,a|b\np,w3,b\n"))
    assert (tie["label"], float(tie["confidence"]), tie["workers"]) == ("a|c", 0, "w1|w2")
    assert (pair["label"], pair["also"]) == ("b", "a")


def test_signed_numbers_are_kept_and_formulas_are_made_inert(read):
    rows = decisions(read(HEADER + "a,w1,-1\nb,w1,+1\nc,w1,=1+1\n"))
    assert [row["label"] for row in rows] == ["-1", "+1", "'=1+1"]


def test_full_width_cells_are_the_same_as_narrow_ones(read):
    narrow = read(HEADER + "q1,w1,1|2\nq1,w2,1|2\n")
    assert read(HEADER + "q1,w1,1|2\nｑ１,w2,１｜２\n") == narrow


@pytest.mark.parametrize("header", ["task,worker,label\n", "Task,performer,label\n"])
def test_crowd_kits_columns_are_read(read, header):
    assert read(CLEAN.replace(HEADER, header)) == read(CLEAN)


def test_a_task_column_beside_the_question_is_not_the_question(read):
    assert read("task,question,worker,label\nbatch,q1,w1,a\n").names == ["q1"]


def test_a_file_from_pandas_keeps_its_labels_whole(read):
    text = ",question,worker,label\n0,7,w1,2\n1,7,w2,\n2,7.0,w3,2.0\n3,7.10,w1,2.5\n4,7.1,w1,2\n"
    file = read(text, "question,label\n7,2\n7.10,2.5\n7.1,2.0\n")
    assert [(row["question"], row["label"], row["workers"]) for row in decisions(file)] == [
        ("7", "2", "w1|w3"),
        ("7.10", "2.5", "w1"),
        ("7.1", "2", "w1"),
    ]
    assert [(p.template, p.line) for p in file.passed_over] == [(EMPTY_LABELS, 3)]


@pytest.mark.parametrize("seed", range(10))
def test_every_row_is_a_vote_or_is_counted(read, seed):
    rng = random.Random(seed)
    labels = ["", "|", "1", "1.0", "猫", "猫|犬", '"a,b"']
    rows = [f"q{q},w{w},{rng.choice(labels)}\n" for q in range(6) for w in range(5)]
    rows += rng.choices(rows, k=5)
    rows += [HEADER] * 2  # as where files were joined, perhaps to one that had no header
    rng.shuffle(rows)
    rows.insert(rng.randrange(3), HEADER)
    file = read("".join(rows), encoding=rng.choice(["utf-8-sig", "utf-16", "utf-8"]))
    assert sum(len(q.ballots) for q in file.questions) + sum(counts(file).values()) == len(rows) - 1


def test_the_rows_of_a_workbooks_other_sheets_are_counted(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["notes"])
    for worker in ("w1", "w2"):
        sheet = workbook.create_sheet()
        sheet.append(["question", "worker", "label"])
        sheet.append(["q1", worker, 2.0])
    workbook.save(tmp_path / "votes.xlsx")
    assert counts(read_votes(tmp_path / "votes.xlsx")) == {OUTSIDE_ROWS: 3}


@pytest.fixture
def suggest(tmp_path):
    def run(text):
        (tmp_path / "suggestions.csv").write_text(text, "utf-8")
        labels = {name: ["phrase:0-2", "author", "1"] for name in ("q1", "q2", "q3")}
        return read_suggestions(tmp_path / "suggestions.csv", labels)

    return run


def test_every_row_is_a_suggestion_or_is_counted(suggest):
    rows = "q1,author|1,０．９\nq1,author,\nｑ２,1.0,\nq3,,\nq3,the cook,\nq9,author,\n"
    file = suggest("question,label,probability\n" + rows)
    assert file.answers == {"q1": (1, 0.9), "q2": (2, None)}
    reasons = REPEATED_ROWS, EMPTY_LABELS, UNKNOWN_LABELS, UNKNOWN_QUESTIONS
    assert counts(file) == dict.fromkeys(reasons, 1)


@pytest.mark.parametrize(
    ("rows", "template"),
    [
        ("q1,author,\nq1,1,\n", SUGGESTED_TWICE),
        ("q1,author,90\n", NOT_A_PROBABILITY),
        ("q1,author,nan\n", NOT_A_PROBABILITY),
        ("1,著者,\n", NOTHING_SUGGESTED),
    ],
)
def test_unusable_suggestions_are_refused(suggest, rows, template):
    with pytest.raises(InputError) as error:
        suggest("question,label,probability\n" + rows)
    assert error.value.problem.template == template
