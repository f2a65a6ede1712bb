"""What 0.1.0 stored opens with the same labels, codes and links."""

import csv
import json
import re
import shutil
import sqlite3
import subprocess
from contextlib import closing
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.conf import global_settings
from django.db import connection
from django.test import Client
from django.urls import reverse

from annotation.cli.campaign.corpus import FORMATS
from annotation.models import Campaign, VoteSet, Worker
from annotation.services.backups.restore import restore_backup
from annotation.services.campaigns import change_settings
from annotation.services.voting.screening import assess
from annotation.web.tabs import STAGES
from benchmarks.servers import DAREGA
from tests.released import EXPECTED, FIRST
from tests.site import marketplace


def assert_same_records(found, expected):
    """A later version may add fields, and changes none."""
    pairs = zip(found, expected, strict=True)
    assert [{field: new[field] for field in old} for new, old in pairs] == expected


def assert_same_corpus(export, expected):
    assert_same_records(map(json.loads, export("jsonl").splitlines()), expected["questions"])
    votes = (
        list(csv.DictReader(text.splitlines())) for text in (export("votes"), expected["votes"])
    )
    assert_same_records(*votes)
    assert re.findall("<rel .*/>", export("knp")) == re.findall("<rel .*/>", expected["knp"])


def test_a_backup_is_restored_and_its_campaigns_go_on(transactional_db, settings, tmp_path):
    settings.HOME = tmp_path
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS
    with (FIRST / "backup.zip").open("rb") as backup:
        restore_backup(backup)
    manager = Client()
    login = {"username": "manager", "password": "a long phrase 7"}
    assert manager.post(reverse("login"), login).status_code == 302
    for name, expected in EXPECTED["campaigns"].items():
        campaign = Campaign.objects.get(name=name)
        assess(campaign.id)
        campaign.refresh_from_db()
        assert_same_corpus(lambda kind, c=campaign: "".join(FORMATS[kind](c)), expected)
        done = campaign.sets.exclude(code=None).order_by("code")
        pages = [Client().get(reverse("set", args=[vote_set.token])) for vote_set in done]
        assert list(map(marketplace.code_on, pages)) == expected["codes"]
        assert Client().get(reverse("welcome", args=[expected["link"]])).status_code == 200
        for page in [page for _stage, pages in STAGES for page in pages]:
            assert manager.get(reverse(page, args=[campaign.id]), follow=True).status_code == 200

    assert Worker.objects.get(state=Worker.State.BLOCKED).votes.count() == 8
    download = manager.get(reverse("download", args=[1, 1]))
    assert b"".join(download.streaming_content) == (FIRST / "release.zip").read_bytes()
    token = {"Authorization": f"Bearer {EXPECTED['api_token']}"}
    assert Client().get("/api/campaigns/1/uploads/", headers=token).status_code == 200

    in_hand, browser = VoteSet.objects.get(token=EXPECTED["set_in_hand"]), Client()
    page = browser.get(reverse("set", args=[in_hand.token]))
    assert marketplace.code_on(marketplace.answer(browser, page))
    assert in_hand.votes.filter(standing="counted", question__review=None).count() == 6
    _, refused = marketplace.start(reverse("paid-link", args=[EXPECTED["used_link"]]))
    assert "<fieldset" not in refused.text
    change_settings(campaign=in_hand.campaign, user=None, quota=4)
    assess(in_hand.campaign_id)
    unused = marketplace.start(reverse("paid-link", args=[EXPECTED["unused_link"]]))
    assert marketplace.code_on(marketplace.answer(*unused))


if connection.vendor == "sqlite":

    def test_a_data_folder_is_copied_then_upgraded_and_a_newer_one_is_refused(idle_site):
        site = idle_site
        shutil.unpack_archive(FIRST / "home.zip", site.home)
        database = site.home / "darega.sqlite3"
        database.chmod(0o644)
        before = dump(database)
        # As on a full disk, no file can grow; the backup goes to a pipe.
        on_full_disk = ["sh", "-c", 'ulimit -f 0; exec "$0" backup -', DAREGA]
        saved = subprocess.run(on_full_disk, env=site.environment, capture_output=True, check=True)
        assert ZipFile(BytesIO(saved.stdout)).read("tables/annotation_campaign").count(b"\n") == 2
        assert dump(database) == before

        expected = EXPECTED["campaigns"]["sample"]
        assert_same_corpus(
            lambda kind: site.run("campaign", "export", "sample", "--format", kind), expected
        )
        copy = site.home / "before-upgrade/0001_initial.sqlite3"
        assert dump(copy) == before != dump(database)
        assert not (copy.stat().st_mode | database.stat().st_mode) & 0o077

        with closing(sqlite3.connect(database, isolation_level=None)) as later:
            later.execute(
                "INSERT INTO django_migrations VALUES (999, 'annotation', '9999_later', 0)"
            )
        with pytest.raises(RuntimeError, match="Error: A later release of Darega has upgraded"):
            site.run("campaign", "create", "another")


def dump(database):
    with closing(sqlite3.connect(database)) as opened:
        return sorted(opened.iterdump())
