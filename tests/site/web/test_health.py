import shutil

import pytest
from django.urls import reverse
from typer.testing import CliRunner

from annotation.cli import check
from annotation.models import Job
from annotation.selectors import health
from annotation.services.jobs import lifecycle


@pytest.fixture
def campaign(make_campaign, monkeypatch):
    monkeypatch.setattr(health, "LOW_SPACE", 0)
    return make_campaign(1)


def unwell(client, **query):
    response = client.get(reverse("health"), query)
    parts = {part: fault for part, fault in response.json().items() if fault != "ok"}
    assert response.status_code == (503 if parts else 200)
    return parts


def test_each_fault_is_named_with_its_remedy_and_no_path(client, campaign, monkeypatch, settings):
    assert "darega runner" in unwell(client)["runner"]["remedy"]
    assert unwell(client, only="database") == {}
    lifecycle.note_runner("here", Job.Queue.MAIN)
    assert unwell(client) == {}

    campaign.jobs.create(kind=Job.Kind.TRAIN)
    shutil.rmtree(campaign.uploads.get().folder)
    monkeypatch.setattr(health, "LOW_SPACE", 10**18)
    assert list(unwell(client)) == ["disk", "files", "trainer"]
    assert str(settings.HOME) not in str(unwell(client))
    assert client.get(reverse("health"), {"only": "nothing"}).status_code == 400


def test_the_command_adds_details_and_tries_the_public_address(campaign, settings, live_server):
    settings.PUBLIC_URL = live_server.url
    assert CliRunner().invoke(check.app, ["files", "site"]).exit_code == 0

    shutil.rmtree(folder := campaign.uploads.get().folder)
    settings.PUBLIC_URL = f"{live_server.url}/elsewhere"
    result = CliRunner().invoke(check.app)
    assert result.exit_code == 1
    assert str(folder) in result.stdout
    assert "/elsewhere does not answer" in result.stdout
