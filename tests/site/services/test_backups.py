import io
import json
import re
import shutil
import threading
import zipfile

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from annotation.cli.backup import backup
from annotation.config import schema
from annotation.models import Campaign, Vote
from annotation.services.backups.archive import FORMAT, write_backup
from annotation.services.backups.restore import restore_backup
from nlp.analysis.weights import fingerprint
from nlp.problems import InputError
from nlp.versions import VERSION
from tests.site import builders
from tests.site.builders import BROTHER, OTHER
from tests.site.teams import released


@pytest.fixture(autouse=True)
def home(settings, tmp_path):
    settings.HOME = tmp_path / "home"
    empty(settings.HOME)
    return settings.HOME


@pytest.fixture
def campaign(make_campaign):
    campaign = make_campaign(2, quota=2, threshold=1)
    builders.vote(campaign)
    return campaign


def empty(home):
    shutil.rmtree(home, ignore_errors=True)
    for name in ("uploads", "releases"):
        (home / name).mkdir(parents=True)


def lose_everything(home):
    call_command("flush", interactive=False)
    empty(home)


def backed_up():
    write_backup(file := io.BytesIO())
    return file


def altered(backup, change):
    with zipfile.ZipFile(backup) as original:
        members = {name: original.read(name) for name in original.namelist()}
    change(members)
    with zipfile.ZipFile(file := io.BytesIO(), "w") as copy:
        for name, content in members.items():
            copy.writestr(name, content)
    return file


def everything(home):
    models = apps.get_models(include_auto_created=True)
    files = {path: path.read_bytes() for path in home.rglob("*/*") if path.is_file()}
    return files | {model: list(model._base_manager.order_by("pk").values()) for model in models}


def test_every_row_and_file_comes_back_and_voting_goes_on(campaign, home):
    builders.vote(campaign, BROTHER, OTHER, other_text='改行\n\u2028"\\ %s 😀')
    released(campaign)
    (home / "models/one").mkdir(parents=True)
    (home / "models/one/weights").write_bytes(bytes(range(256)))
    before, backup = everything(home), backed_up()
    with pytest.raises(ValidationError, match="has data already"):
        restore_backup(backup)
    assert everything(home) == before

    lose_everything(home)
    restore_backup(backup)
    assert everything(home) == before
    builders.imported(campaign, builders.knp_document(7))
    builders.vote(campaign)
    assert builders.counted(campaign) == [2, 2, 1]


def test_votes_are_taken_during_a_backup_and_are_wholly_outside_it(campaign, monkeypatch):
    def vote():
        builders.vote(campaign)
        connection.close()

    def vote_before_the_votes_are_read(archive, name, *arguments, **options):
        if name == "tables/annotation_vote":
            (voter := threading.Thread(target=vote)).start()
            voter.join(20)
        return open_member(archive, name, *arguments, **options)

    open_member = zipfile.ZipFile.open
    with monkeypatch.context() as patch:
        patch.setattr(zipfile.ZipFile, "open", vote_before_the_votes_are_read)
        backup = backed_up()
    assert Vote.objects.count() == 4
    assert zipfile.ZipFile(backup).read("tables/annotation_vote").count(b"\n") == 2


def test_an_earlier_releases_backup_is_restored_and_migrated(campaign, home):
    call_command("migrate", "axes", "0008", verbosity=0)
    backup = backed_up()
    call_command("migrate", verbosity=0)
    migrations = MigrationRecorder(connection).applied_migrations().keys()
    assert len(json.loads(zipfile.ZipFile(backup).read("backup.json"))["migrations"]) < len(
        migrations
    )
    before = builders.exported(campaign)
    lose_everything(home)
    restore_backup(backup)
    assert MigrationRecorder(connection).applied_migrations().keys() == migrations
    assert builders.exported(campaign) == before


def test_a_backup_that_cannot_be_used_restores_nothing_and_writes_nowhere_else(campaign, home):
    def from_the_future(members):
        members["backup.json"] = members["backup.json"].replace(b"0001_initial", b"9999_later", 1)

    def with_words_for_a_number(members):
        votes = "tables/annotation_vote"
        members[votes] = re.sub(rb"^\[\d+", b'["one"', members[votes])

    backup, upload = backed_up(), campaign.uploads.get()
    lose_everything(home)
    upload.folder.mkdir()
    (upload.folder / "0").write_text("another file")
    for bad, message in [
        (io.BytesIO(backup.getvalue()[:-100]), "not a whole backup"),
        (altered(backup, from_the_future), "later release"),
        (altered(backup, lambda members: members.update({"files/../out": b""})), "not a whole"),
        (altered(backup, with_words_for_a_number), "must be an integer"),
        (backup, "would be overwritten"),
    ]:
        with pytest.raises(ValidationError, match=message):
            restore_backup(bad)
        assert not User.objects.exists()
        assert not Campaign.objects.exists()
    assert (upload.folder / "0").read_text() == "another file"
    assert not (home.parent / "out").exists()


def test_a_backup_inside_the_home_does_not_copy_itself(campaign, home):
    with (home / "inside.zip").open("wb") as output:
        write_backup(output)
    with zipfile.ZipFile(home / "inside.zip") as archive:
        assert "files/inside.zip" not in archive.namelist()


def test_a_backup_that_lacks_files_says_so(campaign, home, tmp_path):
    empty(home)
    with pytest.raises(SystemExit, match="not whole"):
        backup(tmp_path / "partial.zip")


def test_a_backup_names_its_versions_and_a_newer_format_is_refused(campaign, home):
    def in_a_newer_format(members):
        members["backup.json"] = json.dumps(manifest | {"format": FORMAT + 1, "darega": "9.0"})

    backup = backed_up()
    manifest = json.loads(zipfile.ZipFile(backup).read("backup.json"))
    assert (manifest["darega"], manifest["analyser"]) == (VERSION, fingerprint())
    lose_everything(home)
    with pytest.raises(InputError, match=r"Darega 9\.0 wrote this.*Upgrade Darega"):
        restore_backup(altered(backup, in_a_newer_format))


def test_backups_from_before_and_after_a_squash_are_restored(
    campaign, home, settings, tmp_path, monkeypatch
):
    before, expected = backed_up(), builders.exported(campaign)
    (package := tmp_path / "squashed_sessions").mkdir()
    (package / "__init__.py").touch()
    (package / "0001_squashed.py").write_text(
        "from importlib import import_module\n"
        "first = import_module('django.contrib.sessions.migrations.0001_initial')\n"
        "class Migration(first.Migration):\n"
        "    replaces = [('sessions', '0001_initial')]\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(schema, "_known", schema._known.__wrapped__)
    settings.MIGRATION_MODULES = {"sessions": package.name}
    try:
        call_command("migrate", verbosity=0)
        for saved in (backed_up(), before):
            lose_everything(home)
            restore_backup(saved)
            assert builders.exported(campaign) == expected
    finally:
        MigrationRecorder(connection).record_unapplied("sessions", "0001_squashed")
