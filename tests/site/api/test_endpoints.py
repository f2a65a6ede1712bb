import base64
import json
import subprocess
import sys

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema

from annotation.api.examples import BODIES
from annotation.services.jobs import runner
from tests.site import builders
from tests.site.teams import bearer, released

JSON = "application/json"


@pytest.fixture
def api(manager):
    return Client(headers=bearer(manager))


def test_pages_of_questions_add_up_to_the_export(make_campaign, api):
    campaign = make_campaign(5, quota=1, set_size=2, expert=True)
    builders.vote(campaign, builders.AUTHOR)
    url, records = f"/api/campaigns/{campaign.id}/questions/", []
    page = {"next": url + "?limit=2"}
    while page["next"]:
        page = api.get(page["next"]).json()
        records += page["results"]
    assert records == builders.exported(campaign)
    assert api.get(url, {"status": "accepted"}).json()["results"] == records[:2]
    assert api.get(url, {"document": "doc4"}).json()["results"] == records[4:]
    assert api.get(f"{url}{records[0]['id']}/").json() == records[0]


def test_the_number_of_queries_does_not_grow_with_the_page(make_campaign, api):
    campaign = make_campaign(3, quota=3)
    builders.vote(campaign, times=3)
    for number in (3, 4):
        builders.imported(campaign, builders.knp_document(number))
        released(campaign)
        builders.draft_campaign(campaign.memberships.get().user)
    api.get("/api/campaigns/")  # the day's first use of a token is noted
    lists = ("uploads", "jobs", "questions", "votes", "workers", "releases")
    for url in ("/api/campaigns/", *(f"/api/campaigns/{campaign.id}/{name}/" for name in lists)):
        costs = {}
        for limit in (1, 100):
            with CaptureQueriesContext(connection) as queries:
                rows = api.get(url, {"limit": limit}).json()["results"]
            costs[len(rows)] = len(queries)
        one, many = costs.values()
        assert one == many <= 4, url


def test_blocking_through_the_api_withdraws_the_votes_and_is_logged(make_campaign, manager, api):
    campaign = make_campaign(1)
    builders.submit(builders.start(campaign, "a secret key"))
    builders.vote(make_campaign(1))
    url = f"/api/campaigns/{campaign.id}"
    (vote,) = api.get(f"{url}/votes/").json()["results"]
    assert vote["worker"] == f"w{campaign.workers.get().id}"

    blocked = api.post(f"{url}/workers/{vote['worker']}/block/").json()
    assert (blocked["state"], blocked["sets_done"]) == ("blocked", 1)
    wanted = {"standing": "withdrawn", "worker": vote["worker"], "question": vote["question"]}
    assert len(api.get(f"{url}/votes/", wanted).json()["results"]) == 1
    assert campaign.events.get(action="blocked").user == manager
    api.post(f"{url}/workers/{vote['worker']}/restore/")
    assert builders.counted(campaign) == [1]


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ('{"threshold": 11}', 409, "cannot exceed"),
        ('{"quota": "many"}', 400, "quota"),
        ('{"quality_control": 0}', 400, "quality_control"),
        ('{"cases": ["デ"]}', 400, "cases"),
        ('{"name": "\\u0000"}', 400, "name"),
        ('{"treshold": 3}', 400, "treshold"),
        ('{"threshold": 3', 400, "JSON"),
        pytest.param("[" * 100_000, 400, "too large", id="deep"),
    ],
)
def test_bad_settings_are_refused_with_the_reason(manager, api, body, status, words):
    campaign = builders.draft_campaign(manager)
    response = api.patch(f"/api/campaigns/{campaign.id}/", body, JSON)
    assert (response.status_code, words in response.text) == (status, True), response.text
    assert not campaign.events.filter(action="changed").exists()


@pytest.mark.parametrize("position", ["x", "9" * 30])
def test_a_cursor_that_we_did_not_write_is_not_found(api, position):
    cursor = base64.b64encode(f"p={position}".encode()).decode()
    assert api.get("/api/campaigns/", {"cursor": cursor}).status_code == 404


def test_an_upload_is_read_with_its_options_and_can_be_deleted(manager, api):
    campaign = builders.draft_campaign(manager)
    url = f"/api/campaigns/{campaign.id}/uploads/"
    file = SimpleUploadedFile("a.txt", "本を読んだ。\n駅へ行った。\n".encode("cp932"))
    upload = api.post(url, {"files": file, "unit": "line"}).json()
    runner.run_job(upload["job"]["id"])
    assert api.get(f"{url}{upload['id']}/").json()["report"]["documents"] == 2
    assert api.delete(f"{url}{upload['id']}/").status_code == 204
    assert not campaign.uploads.exists()


def test_a_release_is_made_public_and_private(make_campaign, api):
    campaign = make_campaign(1, quota=1)
    builders.vote(campaign)
    url = f"/api/campaigns/{campaign.id}/releases/"
    release, terms = api.generic("POST", url).json(), {"licence": "CC0", "citation": "Our corpus"}
    assert api.put(f"{url}1/publication/", json.dumps(terms), JSON).status_code == 409
    runner.run_job(release["job"]["id"])
    link = api.put(f"{url}1/publication/", json.dumps(terms), JSON).json()["public_link"]
    assert "Our corpus" in Client().get(link).text
    api.delete(f"{url}1/publication/")
    assert Client().get(link).status_code == 404


def test_the_description_is_valid_and_guesses_nothing(db, client):
    GENERATOR_STATS.reset()
    validate_schema(client.get("/api/schema/").json())
    assert not GENERATOR_STATS


def test_the_references_examples_work_as_they_stand(manager, api):
    described = api.get("/api/schema/").json()
    schemas = described["components"]["schemas"]
    assert {name for name in schemas if name.endswith("Request")} == {f"{n}Request" for n in BODIES}
    campaign = builders.draft_campaign(manager)
    builders.imported(campaign, builders.knp_corpus(1))
    builders.imported(campaign, "資料を送りました。よろしくお願いします。", "mail.txt")
    question = f"questions/q{campaign.questions.earliest('id').id}"

    def send(method, path):
        address = "/api/campaigns/" + (path and f"{{campaign_id}}/{path}".removesuffix("."))
        (content,) = described["paths"][address][method]["requestBody"]["content"].values()
        example = schemas[content["schema"]["$ref"].split("/")[-1]]["example"]
        url = address.replace("questions/q{question_id}", question).format(campaign_id=campaign.id)
        response = api.generic(method, url, json.dumps(example), JSON)
        assert response.status_code < 300, response.text
        return response.json()

    assert send("post", "")["price_per_set"] == 10
    for method, path in [
        *(("patch", "."), ("put", "state/"), ("put", "questions/q{question_id}/review/")),
        *(("post", f"{name}/") for name in ("exclusions", "inclusions", "invitations", "releases")),
    ]:
        send(method, path)


def test_commands_do_not_load_the_api():
    script = """
import sys
from annotation.config import startup
startup.load()
import annotation.cli.campaign, annotation.cli.user
print({"rest_framework", "drf_spectacular"} & sys.modules.keys())
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
