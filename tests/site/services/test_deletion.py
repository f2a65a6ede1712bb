import io

import pytest
from django.apps import apps
from django.conf import settings
from django.core.exceptions import ValidationError
from django.test import Client
from django.urls import reverse
from typer.testing import CliRunner

from annotation.cli.campaign import app
from annotation.models import Campaign, Job, Ranking
from annotation.models.instructions import Acceptance
from annotation.selectors.search import Search
from annotation.services import campaigns, deletion, teams
from annotation.services.jobs import lifecycle, runner
from annotation.services.lessons import save_lesson
from annotation.services.marketplaces import orders
from annotation.services.releases import sharing
from annotation.services.texts import selection
from annotation.services.training import corpora, predictions, suggestions, trainings
from annotation.services.voting.answers import Answer
from tests.site import builders, marketplace
from tests.site.forms import form_of
from tests.site.teams import bearer, browser_of, member, released

OF_THE_SITE = ("Runner", "ApiToken", "Submission")  # every other table holds campaigns' rows


def stored():
    """How many rows each of our tables has, and the files of uploads, releases and the like."""
    tables = apps.get_app_config("annotation").get_models(include_auto_created=True)
    rows = {table.__name__: table._base_manager.count() for table in tables}
    folders = [settings.HOME / name for name in ("uploads", "releases", "corpora", "models")]
    return rows | {"Runner": 0}, {path for folder in folders for path in folder.rglob("*")}


@pytest.fixture
def busy_campaign(make_campaign, manager, tmp_path):
    """Makes a campaign with a row in every table, and unfinished jobs."""

    def make():
        campaign = make_campaign(3, quota=3, threshold=1)
        owner = {"campaign": campaign, "user": manager}
        builders.imported(campaign, builders.knp_corpus(4))
        (link,) = marketplace.new_links(campaign, 1)
        marketplace.reconciled(campaign, tmp_path, ("1", "aoi", marketplace.finish(link, "aoi")))
        orders.set_study(campaign=campaign, id_parameter="id", completion_url="https://a.example/")
        builders.vote(campaign)
        campaign.workers.update(person=campaign.workers.first())
        example = {"use": "example", "answer": Answer((0,)), "explanation": "兄です"}
        save_lesson(question=campaign.questions.first(), user=manager, **example)
        selection.exclude_found(search=Search(words="doc1"), **owner)
        release = released(campaign)
        sharing.make_public(release=release, user=manager, licence="CC0", citation="None needed")
        builders.start(campaign)
        consent = campaign.consents.create(version=1, text="同意します")
        Acceptance.objects.create(consent=consent, worker=campaign.workers.first())
        teams.invite(role="reviewer", **owner)
        corpora.upload_corpus(task="roles", name="a.csv", content=io.BytesIO(), **owner)
        lifecycle.note_runner("elsewhere", Job.Queue.TRAINING)  # so that this needs no extra
        model = trainings.start_training(task="arguments", release=release, **owner)
        model.scores = {"dev": {}, "test": {}}
        model.save()
        model.folder.mkdir(parents=True)
        predictions.ask(model=model, user=manager, text="読んだ。")
        suggested = suggestions.suggest_by_file(file_name="a.csv", content=io.BytesIO(), **owner)
        suggested.suggestions.create(question=campaign.questions.first(), option=0, held_out=False)
        Ranking.objects.create(job=lifecycle.queue(campaign=campaign, kind="rank"), model=model)
        return campaign

    return make


def test_deleting_leaves_nothing_of_the_campaign_and_all_of_another(busy_campaign, monkeypatch):
    monkeypatch.setattr(deletion, "BATCH", 3)
    other = busy_campaign()
    before, campaign = stored(), busy_campaign()
    assert {table for table, rows in before[0].items() if not rows} == set(OF_THE_SITE)
    other.suggestion_sets.update(model=campaign.trained_models.get())
    with pytest.raises(ValidationError, match="give its name"):
        deletion.delete_campaign(campaign=campaign, typed_name="campaign")
    assert stored() != before
    deletion.delete_campaign(campaign=campaign, typed_name=campaign.name, seconds=60)
    assert stored() == before


def test_it_vanishes_at_once_and_the_job_runner_removes_the_rest(
    busy_campaign, manager, manager_client
):
    manager.is_superuser = True
    manager.save()
    before, campaign = stored(), busy_campaign()
    in_hand = reverse("set", args=[campaign.sets.get(submitted=None).token])
    deletion.delete_campaign(campaign=campaign, typed_name=campaign.name, seconds=0)

    assert campaign.questions.exists()
    assert not Job.objects.filter(state__in=Job.UNFINISHED).exists()
    for page in (reverse("overview", args=[campaign.id]), in_hand):
        assert manager_client.get(page).status_code == 404
    assert not manager_client.get(reverse("campaigns")).context["campaigns"]
    successor = builders.draft_campaign(name=campaign.name)
    deletion.delete_campaign(campaign=successor)
    while Campaign.objects.exists():
        runner.patrol("runner")
    assert stored() == before


def test_an_import_that_is_running_stores_nothing_more(manager):
    before, campaign = stored(), builders.draft_campaign(manager)
    upload = builders.queue_upload(campaign, builders.knp_corpus(2))

    def deleted_meanwhile(job):
        job.upload.campaign  # noqa: B018 (the job has read its rows)
        deletion.delete_campaign(campaign=campaign)
        runner.WORK[job.kind](job)

    lifecycle.perform(upload.job_id, deleted_meanwhile)
    assert stored() == before


def test_the_page_the_api_and_the_command_ask_before_deleting_votes(
    make_campaign, manager, manager_client
):
    by_page, by_api, by_command = (make_campaign(2) for _ in range(3))
    for campaign in (by_page, by_api, by_command):
        builders.vote(campaign)
    page, api = reverse("delete-campaign", args=[by_page.id]), Client(headers=bearer(manager))
    assert "<dt>Votes</dt><dd>2</dd>" in manager_client.get(page).text
    assert "give its name" in manager_client.post(page, follow=True).text
    assert api.delete(f"/api/campaigns/{by_api.id}/").status_code == 409
    assert "votes: 2" in CliRunner().invoke(app, ["delete", by_command.name]).output
    assert Campaign.objects.filter(deleted=False).count() == 3

    manager_client.post(page, {"name": by_page.name})
    api.delete(f"/api/campaigns/{by_api.id}/", query_params={"name": by_api.name})
    CliRunner().invoke(app, ["delete", by_command.name, "--yes"])
    assert not Campaign.objects.filter(deleted=False).exists()


def test_whoever_deletes_their_only_campaign_may_create_the_next(manager, manager_client):
    new, campaign = reverse("new-campaign"), builders.draft_campaign(manager)
    colleague = member(campaign, "manager")
    manager_client.post(reverse("delete-campaign", args=[campaign.id]))
    assert browser_of(colleague).get(new).status_code == 403
    manager_client.post(*form_of(manager_client.get(new), "name", name="next"))
    deletion.delete_campaign(campaign=Campaign.objects.get(name="next"))  # as the command does
    assert manager_client.get(new).status_code == 403


def test_archiving_closes_and_hides_a_campaign_until_it_is_opened_again(
    make_campaign, manager_client
):
    campaign = make_campaign(1)
    builders.vote(campaign)
    listed = manager_client.post(reverse("archive", args=[campaign.id]), follow=True)
    assert not listed.context["campaigns"]
    assert campaign.name in manager_client.get(reverse("campaigns"), {"archived": ""}).text
    assert CliRunner().invoke(app, ["list"]).stdout == ""
    assert CliRunner().invoke(app, ["list", "--archived"]).stdout == f"{campaign.name}\tclosed\n"
    assert builders.counted(campaign) == [1]
    assert not campaigns.set_state(campaign=campaign, user=None, state="open").archived
