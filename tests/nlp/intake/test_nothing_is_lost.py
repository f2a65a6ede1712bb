"""Every row, file and paragraph that goes in is read, or counted with its reason.

Each generated part has a mark of its own, such as 甲7号. A part is accounted for if its mark is in
a document, in a header, or in a problem, or if a problem has its line or its file.
"""

import csv
import io
import json
import random

import pytest

from nlp.formats.records import FileProblem
from tests.nlp.formats.knp_samples import wind
from tests.nlp.intake.steps import Read, workbook, zipped

SEEDS = range(40)
WORDS = [
    "を読んだ。",
    "は1,000円だった。",
    'と"言った',
    "は？",
    "をご記入ください。",
    "",
    "\tと書いた。",
]
ODD_CELLS = ["text", "本文", "特になし", "2", "", '"', "id"]
SAVED = [
    (name, end) for name in ("utf-8-sig", "cp932", "euc_jp", "utf-16") for end in ("\n", "\r\n")
]


def marks(rng):
    return [f"甲{number}号" for number in range(rng.randint(1, 12))]


def phrase(rng, mark):
    return f"この{mark}{rng.choice(WORDS)}"


def rows(rng, marked):
    width = rng.randint(1, 4)
    table = [[rng.choice(["text", "感想"])] + [f"列{n}" for n in range(1, width)]] * rng.randint(
        0, 1
    )
    for mark in marked:
        table.append([rng.choice(ODD_CELLS) for _ in range(width)])
        table[-1][0] = phrase(rng, mark)
    return table


def plain_text(rng, marked):
    labels = rng.choice([[""], ["姉：", "弟：", ""]])
    lines = (rng.choice(labels) + phrase(rng, m) + rng.choice(["\n", "\n\n"]) for m in marked)
    return "a.txt", "".join(lines)


def quoted_table(rng, marked):
    text = io.StringIO()
    csv.writer(text, delimiter=rng.choice(",\t;"), lineterminator="\n").writerows(rows(rng, marked))
    return "a.csv", text.getvalue()


def typed_table(rng, marked):
    separator = rng.choice(",\t")
    numbered = enumerate(rows(rng, marked))  # without ids, two stray quotes make valid CSV
    return "a.csv", "".join(separator.join([f"r{n}", *cells]) + "\n" for n, cells in numbered)


def table_of_turns(rng, marked):
    turns = (f"{rng.choice('xy ')},{rng.choice('姉弟 ')},この{mark}だ。\n" for mark in marked)
    return "a.csv", "dialogue_id,speaker,text\n" + "".join(turns)


def json_lines(rng, marked):
    shapes = [
        lambda text: json.dumps({"text": text}),
        lambda text: json.dumps({"data": {"body": text}}),
        lambda text: json.dumps({"other": text}),
        lambda text: json.dumps({"turns": [{"speaker": "姉", "text": text}]}),
        lambda text: json.dumps({"text": text})[:-2],
    ]
    return "a.jsonl", "".join(rng.choice(shapes)(phrase(rng, mark)) + "\n" for mark in marked)


def json_value(rng, marked):
    records = [rng.choice([{"text": phrase(rng, mark)}, phrase(rng, mark)]) for mark in marked]
    return "a.json", json.dumps(
        rng.choice([records, {"data": records}]), indent=rng.choice([None, 1])
    )


def web_page(rng, marked):
    tags = [
        "p",
        "div",
        "li",
        "nav",
        "main",
        "footer",
        "td",
        "h1",
        'div class="menu"',
        "pre",
        "button",
    ]
    parts = []
    for mark in marked:
        tag = rng.choice(tags)
        words = rng.choice(["{}", "<b>{}</b>", '<a href="/">{}</a>']).format(phrase(rng, mark))
        parts.append(f"<{tag}>{words}" + rng.choice([f"</{tag.split()[0]}>", ""]))
    return "a.html", "<br>\n".join(parts)


def knp(rng, marked):
    damage = [("", ""), ("", ""), ("+ 1D", "+ 9D"), ("EOS\n", ""), ("* 1D", "?")]
    return "a.knp", "".join(wind(mark, mark).replace(*rng.choice(damage), 1) for mark in marked)


def missing(read, marked, text=""):
    told = read.texts + [f"{p.values} {p.document}" for p in read.problems]
    told += [label for report in read.reports for label in report.columns]
    lines = text.split("\n")
    told += [lines[p.line - 1] for p in read.problems if p.line and text]
    if (
        read.reports[0].kind == "table" and text
    ):  # a row is read even if the mark is in another cell
        told += [lines[found.line - 1] for found in read.found]
    return [m for m in marked if not any(m in t or json.dumps(m)[1:-1] in t for t in told)]


@pytest.mark.parametrize(
    "write",
    [plain_text, quoted_table, typed_table, table_of_turns, json_lines, json_value, web_page, knp],
)
def test_every_part_of_a_file_is_read_or_counted_however_it_was_saved(write):
    read_through = 0
    for seed in SEEDS:
        rng = random.Random(seed)
        marked = marks(rng)
        name, text = write(rng, marked)
        read = Read({name: text})
        if not any(isinstance(problem, FileProblem) for problem in read.problems):
            assert missing(read, marked, text) == [], text
            read_through += 1
        encoding, ending = rng.choice(SAVED)
        saved = Read({name: text.replace("\n", ending).encode(encoding)})
        assert (saved.found, saved.problems) == (read.found, read.problems), text
    assert read_through > len(SEEDS) / 2


def test_every_row_of_a_workbook_is_read_or_counted():
    for seed in SEEDS[:10]:
        rng = random.Random(seed)
        marked = marks(rng)
        read = Read({"a.xlsx": workbook(rows(rng, marked))}, text_column="1")
        assert missing(read, marked) == []


def test_every_file_of_an_archive_is_read_or_counted():
    folders = ["", "a_files/", ".git/", "knp/", "org/", "id/", "__MACOSX/", "doc/"]
    names = [
        "a.html",
        "b.txt",
        "README",
        "c.knp",
        "d.pdf",
        "train.id",
        "e.zip",
        "~$f.xlsx",
        "g.csv",
    ]
    for seed in SEEDS:
        rng = random.Random(seed)
        files = {rng.choice(folders) + rng.choice(names) for _ in range(10)}
        read = Read(
            {"a.zip": zipped({file: rng.choice(["本を読んだ。", ""]) for file in sorted(files)})}
        )
        lists = [report for report in read.reports if report.kind == "list"]
        assert {item.file for item in read.found + read.problems + lists} == {
            f"a.zip/{file}" for file in files
        }
