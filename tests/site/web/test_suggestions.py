"""Suggestions, the assisted rule and the built-in resolver on the site. None needs PyTorch."""

import csv
import io
import shutil
from importlib.resources import files

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from typer.testing import CliRunner

from annotation.cli.campaign import app
from annotation.models import Campaign, Job, Question, Ranking, Suggestion, SuggestionSet, VoteSet
from annotation.selectors import suggestions as selectors
from annotation.services import campaigns, deletion
from annotation.services.jobs import lifecycle, runner
from annotation.services.training import suggestions
from nlp.resolver.cards import BUILTIN
from tests.site import builders
from tests.site.builders import AUTHOR, BROTHER, SISTER, exported, start, submit, vote
from tests.site.teams import bearer, browser_of, member


def work():
    while waiting := runner.patrol("runner") + runner.patrol("runner", Job.Queue.TRAINING):
        runner.run_job(waiting[0])


def table(campaign, option_for, probability=""):
    questions = campaign.questions.order_by("id")
    rows = [f"q{q.id},{q.options[option_for(q)].label},{probability}\n" for q in questions]
    return "question,label,probability\n" + "".join(rows)


def add(campaign, text, name=""):
    added = suggestions.suggest_by_file(
        campaign=campaign,
        user=None,
        file_name="llm.csv",
        content=io.BytesIO(text.encode()),
        name=name,
    )
    work()
    return added


def answer_of(question):
    return (BROTHER, SISTER, AUTHOR)[question.id % 3]


def finish(campaign):
    """Workers who are always right answer until no place is left."""
    while isinstance(vote_set := start(campaign), VoteSet):
        questions = Question.objects.in_bulk(vote_set.question_ids)
        answers = [builders.Answer((answer_of(questions[pk]),)) for pk in vote_set.question_ids]
        builders.submit_set(vote_set=vote_set, answers=answers)
        work()
    campaign.refresh_from_db()


def test_a_file_is_read_by_a_job_that_counts_what_it_passes_over(make_campaign, manager_client):
    campaign = make_campaign(3)
    url = reverse("suggestions", args=[campaign.id])
    text = table(campaign, lambda _: SISTER) + "q99999,author,\n"
    manager_client.post(url, {"upload": "", "file": SimpleUploadedFile("答え.csv", text.encode())})
    assert "<progress" in manager_client.get(url).text
    work()
    page, stored = manager_client.get(url).text, SuggestionSet.objects.get()
    assert "3 of 3" in page
    assert "答え.csv:5: Rows passed over, because there is no such question: 1." in page
    assert not stored.path.exists()
    download = manager_client.get(reverse("download-suggestions", args=[campaign.id, stored.id]))
    assert download.getvalue().decode().split() == text.split()[:-1]

    again = {"upload": "", "name": "答え", "file": SimpleUploadedFile("b.csv", b"a")}
    assert "Choose a name" in manager_client.post(url, again).text
    add(campaign, "not a table of suggestions")
    assert "llm.csv:1: No header was found" in manager_client.get(url).text
    unread = SuggestionSet.objects.latest("id").path
    assert unread.exists()
    deletion.delete_campaign(campaign=campaign)
    assert not unread.exists()


def test_the_quality_page_and_review_show_where_a_model_and_the_crowd_differ(
    make_campaign, manager_client
):
    campaign = make_campaign(4, expert=True, quota=1, threshold=1, set_size=1)
    for ticks in ((BROTHER,), (AUTHOR,), (SISTER, BROTHER)):
        vote(campaign, *ticks)
    sure = add(campaign, table(campaign, lambda _: BROTHER), "sure")
    add(campaign, table(campaign, lambda _: SISTER, 0.5), "unsure")
    assert selectors.agreements_of(campaign, sure)["phrase"] == (4, (2, 3), (4, 4))
    assert "2/3" in manager_client.get(reverse("quality", args=[campaign.id])).text

    (disputed,) = selectors.disputed(campaign)
    assert disputed.tally[AUTHOR] == 1
    reviewer = browser_of(member(campaign, "reviewer"))
    page = reviewer.get(reverse("reviews", args=[campaign.id]) + "?queue=disputed", follow=True)
    before, folded = page.text.split("Show the suggestions")
    assert "unsure: " in folded
    assert "unsure: " not in before


def test_good_suggestions_are_measured_and_then_save_votes(make_campaign, manager_client, client):
    campaign = make_campaign(90)
    voter = add(campaign, table(campaign, answer_of))
    vote_set = start(campaign)
    shown = client.get(reverse("set", args=[vote_set.token])).text
    manager_client.post(reverse("assist", args=[campaign.id, voter.id]))
    work()
    assert client.get(reverse("set", args=[vote_set.token])).text.count("checkbox") == shown.count(
        "checkbox"
    )
    submit(vote_set, SISTER)
    finish(campaign)

    measured = selectors.measured_skill(campaign)
    held_out = campaign.questions.filter(suggestions__held_out=True)
    assert measured.counts
    assert 10 < measured.agreement.trials <= held_out.count() < 60
    assert not held_out.filter(assisted=True).exists()
    helped = campaign.questions.filter(assisted=True)
    assert helped.filter(counted=2).count() > 20
    assert not helped.exclude(check_answer=None).exists()
    records = [record for record in exported(campaign) if record["assisted"]]
    assert len(records) == measured.helped
    assert all(record["votes"][option] >= 2 for record in records for option in record["accepted"])
    assert (
        "So it counts as a voter" in manager_client.get(reverse("quality", args=[campaign.id])).text
    )
    refused = manager_client.post(
        reverse("remove-suggestions", args=[campaign.id, voter.id]), follow=True
    )
    assert "These suggestions are voting" in refused.text

    useless = add(campaign, table(campaign, lambda _: AUTHOR))
    queue = f"/api/campaigns/{campaign.id}/review-queue/?queue=disputed"
    reviewer = bearer(member(campaign, "reviewer"))
    for asking, given in (("", {None}), ("&suggestions=true", {None, BROTHER, SISTER})):
        queued = client.get(queue + asking, headers=reviewer).json()["results"]
        assert {record["suggestion"] for record in queued} == given
    suggestions.let_assist(suggestion_set=useless, user=None)
    work()
    campaign.refresh_from_db()
    assert not selectors.measured_skill(campaign).counts
    assert not campaign.questions.filter(assisted=True).exists()


def test_with_no_set_chosen_the_built_in_resolver_assists_also_for_later_uploads(make_campaign):
    campaign = make_campaign(2, rule="assisted")
    vote(campaign)
    work()
    assert selectors.assisting_set(campaign).source == "builtin"
    builders.imported(campaign, "母は店に行った。そこで花を買った。", "more.txt")
    vote(campaign)
    work()
    assert Suggestion.objects.count() == campaign.questions.count() > 2
    campaign = campaigns.change_settings(campaign=campaign, user=None, rule="adaptive")
    suggestions.remove_suggestions(suggestion_set=SuggestionSet.objects.get(), user=None)
    assert not Suggestion.objects.exists()


def test_the_order_comes_from_stored_suggestions(make_campaign, manager, client):
    campaign, headers = make_campaign(3, set_size=1), bearer(manager)
    first, second, third = campaign.questions.order_by("id").values_list("id", flat=True)
    rows = f"question,label,probability\nq{first},author,.9\nq{second},author,.2\nq{third},none,.5"
    upload = {"file": SimpleUploadedFile("llm.csv", rows.encode())}
    added = client.post(reverse("api-suggestion-sets", args=[campaign.id]), upload, headers=headers)
    url, body = (
        reverse("api-question-order", args=[campaign.id]),
        {"suggestions": added.json()["id"]},
    )
    assert client.post(url, body, "application/json", headers=headers).status_code == 202
    work()
    assert list(campaign.questions.order_by("rank").values_list("id", flat=True)) == [
        second,
        third,
        first,
    ]

    body = {"suggestions": add(campaign, table(campaign, answer_of)).id}
    job = client.post(url, body, "application/json", headers=headers).json()
    work()
    assert "no probability" in Job.objects.get(id=job["id"]).error["template"]


def test_an_ordering_that_the_last_release_queued_is_done(make_campaign, manager_client, tmp_path):
    campaign, folder = make_campaign(2), shutil.copytree(BUILTIN, tmp_path / "mine")
    job = lifecycle.queue(campaign=campaign, kind=Job.Kind.RANK)
    Ranking.objects.create(job=job, folder=str(folder))
    work()
    assert ": 2. (mine)" in manager_client.get(reverse("question-order", args=[campaign.id])).text


def test_the_commands_make_list_and_use_suggestions(make_campaign, tmp_path):
    campaign = make_campaign(2)

    def run(command, *arguments):
        return CliRunner().invoke(app, [command, campaign.name, *map(str, arguments)])

    (tmp_path / "llm.csv").write_text("question,label\n1,著者\n", "utf-8")
    assert run("suggest", tmp_path / "llm.csv").exit_code == 1
    (tmp_path / "llm.csv").write_text(table(campaign, answer_of), "utf-8")
    assert run("suggest", tmp_path / "llm.csv").stdout == "llm\n"
    assert run("suggest").stdout == run("suggest", "builtin").stdout == "builtin\n"
    assert "Questions ordered: 2." in run("rank", "builtin").stderr
    assert (
        run("assist", "llm").exit_code == run("suggestions", "builtin", "--remove").exit_code == 0
    )
    (listed,) = csv.DictReader(run("suggestions").stdout.splitlines())
    assert (listed["name"], listed["assists"], listed["suggestions"]) == ("llm", "True", "2")


def test_a_simulated_assisted_campaign_runs_from_the_site(make_campaign, manager_client):
    make_campaign(1)
    corpus = SimpleUploadedFile(
        "a.knp", (files("annotation") / "samples/labelled.knp").read_bytes()
    )
    sent = {"corpus": corpus, "rule": "assisted", "spammers": 0}
    assert manager_client.post(reverse("simulate"), sent).status_code == 302
    work()
    campaign = Campaign.objects.latest("id")
    assert (campaign.state, campaign.source) == ("closed", "simulation")
    page = manager_client.get(reverse("quality", args=[campaign.id])).text
    assert "that were decided without it, “builtin” named" in page


@pytest.mark.parametrize(("length", "fits"), [(10_000, True), (10_001, False)])
def test_a_line_break_counts_once_and_a_long_text_is_refused_in_words(manager_client, length, fits):
    page = manager_client.post(
        reverse("resolve"), {"text": "本" + "\r\n" * (length - 2) + "本"}
    ).text
    assert ("This text has 10001 characters" not in page) == fits
    assert "maxlength" not in page


def test_any_member_can_have_a_text_resolved_from_the_first_page(make_campaign):
    reviewer = browser_of(member(make_campaign(1), "reviewer"))
    assert reverse("resolve") in reviewer.get(reverse("campaigns")).text
    page = reviewer.post(reverse("resolve"), {"text": "<b>姉が本を買った。すぐに読んだ。"}).text
    assert "<ins>（" in page
    assert "<b>姉" not in page
