import csv

from typer.testing import CliRunner

from annotation.cli.campaign import app
from tests.site import builders
from tests.site.marketplace import CODE, LINK, YAHOO_HEADER, answer, code_on, start, tasks_in, tsv


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def test_tasks_go_out_and_results_come_back(make_campaign, tmp_path):
    name = make_campaign().name
    template, results = tmp_path / "template.tsv", tmp_path / "results.tsv"
    template.write_bytes(tsv(YAHOO_HEADER))
    made = run("yahoo-tasks", name, template, "--rows", 2)
    assert "Workers cannot reach" in made.stderr
    assert run("checklist", name).exit_code == 1
    rows = [
        [*task[:CODE], code_on(answer(*start(task[LINK]))), f"yahoo{task[0]}"]
        for task in tasks_in(made.stdout_bytes)
    ]
    results.write_bytes(tsv([*YAHOO_HEADER, "回答者ID"], *rows))
    report = run("reconcile", name, results).stdout
    assert [row["status"] for row in csv.DictReader(report.splitlines())] == ["valid"] * 2
    assert run("reconcile", name, results).stdout == report

    number, *figures = run("orders", name).stdout.split()
    assert figures == ["2", "2", "out"]
    assert run("order-file", name, number).stdout_bytes == made.stdout_bytes
    assert len(run("links", name).stdout.split()) == 1 + 8


def test_a_column_that_is_named_joins_only_when_told_to_and_can_be_taken_back(
    make_campaign, tmp_path
):
    campaign, results = make_campaign(1), tmp_path / "results.tsv"
    codes = [builders.submit(builders.start(campaign)) for _ in "12"]
    results.write_bytes(tsv(["状態", "回答"], *(["承認", code] for code in codes)))
    command = ("reconcile", campaign.name, results, "--id-column", "状態")
    assert "'承認': 2 workers" in run(*command).stderr
    assert builders.counted(campaign) == [2]
    run(*command, "--yes")
    assert builders.counted(campaign) == [1]
    number = run("results", campaign.name).stdout.split()[0]
    assert run("remove-results", campaign.name, number).exit_code == 0
    assert builders.counted(campaign) == [2]


def test_an_order_past_the_budget_needs_a_flag(make_campaign):
    campaign = make_campaign(budget=30)
    assert run("links", campaign.name, "--rows", 2).exit_code == 0
    assert "add --yes" in str(run("links", campaign.name, "--rows", 2).exception)
    assert campaign.paid_links.count() == 2
    assert run("links", campaign.name, "--rows", 2, "--yes").exit_code == 0
    assert campaign.paid_links.count() == 4


def test_past_yahoos_limit_the_tasks_are_split_into_files(make_campaign, tmp_path):
    campaign, template = make_campaign(), tmp_path / "template.tsv"
    template.write_bytes(tsv(YAHOO_HEADER))
    command = ("yahoo-tasks", campaign.name, template, "--rows", 10_501, "--pass-phrase", "さくら")
    assert run(*command).exit_code == 1
    assert not campaign.paid_links.exists()
    run(*command, "-o", tmp_path / "tasks.tsv")
    files = [tasks_in(path.read_bytes()) for path in sorted(tmp_path.glob("tasks-*.tsv"))]
    assert list(map(len, files)) == [10_500, 3]
    assert len({row[LINK] for rows in files for row in rows if row[1] == "0"}) == 10_501
