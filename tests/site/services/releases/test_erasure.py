"""Erasing personal data, deleting releases, and seeing typed text before it is public."""

import json
from pathlib import Path

import pytest
from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import connection
from django.urls import reverse
from typer.testing import CliRunner

from annotation.cli.campaign import app
from annotation.config import home
from annotation.models import Claim, PaidLink, Vote, VoteSet, Worker
from annotation.selectors.payouts import report_on
from annotation.selectors.personal_data import Subject, holdings_of, person_named
from annotation.services.backups.archive import note_backup
from annotation.services.campaigns import set_state
from annotation.services.erasure import erase
from annotation.services.marketplaces.orders import set_study
from annotation.services.marketplaces.paid_links import admit_participant
from annotation.services.marketplaces.results import remove_results
from annotation.services.releases.publishing import delete_release
from annotation.services.voting.sets import start_set
from tests.site import builders
from tests.site.builders import BROTHER, OTHER
from tests.site.marketplace import finish, reconciled
from tests.site.services.releases.test_publishing import released
from tests.site.teams import bearer


@pytest.fixture
def campaign(make_campaign, tmp_path, settings):
    """Ann came twice and typed once, Bo typed too, and two others settled the label."""
    for copy in (settings.HOME / home.BEFORE_UPGRADE).glob("*"):
        copy.unlink()
    (settings.HOME / home.BACKUP_LOG).unlink(missing_ok=True)
    campaign = make_campaign(1, quota=9, threshold=3)

    def answer(number, *ticks, **details):
        vote_set = start_set(
            campaign_id=campaign.id, worker_key=str(number), address=f"203.0.113.{number}"
        )
        return builders.submit(vote_set, *ticks, **details)

    rows = [
        ("1", "id-ann", answer(1, OTHER, other_text="typed-by-ann")),
        ("2", "id-ann", answer(2, BROTHER)),
        ("3", "id-bo", answer(3, OTHER, other_text="typed-by-bo")),
        ("4", "id-lost", "わかりません"),
    ]
    reconciled(campaign, tmp_path, *rows)
    answer(4), answer(5)
    study = set_study(campaign=campaign, id_parameter="p", completion_url="https://example.org/")
    link = admit_participant(study=study, participant="id-cy")
    finish(link, link.token)
    return set_state(campaign=campaign, user=None, state="closed")


def whole_database():
    return str([list(table._base_manager.values_list()) for table in apps.get_models()])


def work(campaign):
    report = report_on(campaign.result_files.get())
    return (
        builders.exported(campaign),
        list(Vote.objects.order_by("id").values_list("ticks", "standing")),
        list(Worker.objects.order_by("id").values_list("person")),
        [(row.status, row.amount_due) for row in report.payouts],
    )


@pytest.mark.parametrize("by_id", [True, False])
def test_one_persons_data_goes_and_nothing_else(campaign, by_id, tmp_path):
    sets = VoteSet.objects.order_by("id")
    digests, before = [vote_set.address for vote_set in sets], work(campaign)
    name = "id-ann" if by_id else f"w{sets[1].worker_id}"
    erase(subject=person_named(campaign, name), user=None)
    left = whole_database()
    assert not any(text in left for text in ("id-ann", "typed-by-ann", *digests[:2]))
    assert all(text in left for text in ("id-bo", "typed-by-bo", "id-cy", digests[2]))
    remove_results(file=reconciled(campaign, tmp_path, ("9", "x", "-")), user=None)
    assert work(campaign) == before


def test_results_that_come_again_after_an_erasure_are_neither_refused_nor_due(campaign, tmp_path):
    file = campaign.result_files.get()
    claims = file.claims.order_by("line").values_list("task", "marketplace_id", "code")
    rows = [(task, who, code or "-") for task, who, code in claims]
    erase(subject=person_named(campaign, "id-bo"), user=None)
    assert reconciled(campaign, tmp_path, *rows) == file
    assert not any(text in whole_database() for text in ("id-bo", file.digest))
    later = report_on(reconciled(campaign, tmp_path, *rows, ("5", "id-new", "-")))
    assert (later.counts["valid"], later.due) == (3, 0)


@pytest.mark.parametrize("name", ["id-cy", "id-lost"])
def test_a_participant_and_someone_with_no_code_are_found_by_their_ids(campaign, name):
    erase(subject=person_named(campaign, name), user=None)
    assert name not in whole_database()
    with pytest.raises(ValidationError, match="No worker"):
        person_named(campaign, name)


def test_everyones_data_goes_only_from_a_closed_campaign_and_on_a_flag(campaign):
    digests = set(VoteSet.objects.exclude(address="").values_list("address", flat=True))
    before, command = work(campaign), ["erase", campaign.name, "--everyone"]
    assert CliRunner().invoke(app, command).exit_code == 1
    set_state(campaign=campaign, user=None, state="open")
    assert "Close the campaign" in str(CliRunner().invoke(app, [*command, "--yes"]).exception)
    assert holdings_of(Subject(campaign))[:3] == (4, 5, 2)
    set_state(campaign=campaign, user=None, state="closed")
    assert CliRunner().invoke(app, [*command, "--yes"]).exit_code == 0
    assert not any(text in whole_database() for text in ("'id-", "typed-by", *digests))
    if connection.vendor == "sqlite":
        database = Path(connection.settings_dict["NAME"])
        files = database.parent.glob(f"{database.name}*")
        assert {b"typed-by" in path.read_bytes() for path in files} == {False}
    assert holdings_of(Subject(campaign)).in_database == 0
    assert work(campaign) == before
    assert Claim.objects.values("marketplace_id").distinct().count() == 3
    assert PaidLink.objects.get().participant.startswith("erased-")


def test_the_releases_and_copies_that_keep_it_are_named(
    campaign, manager, manager_client, tmp_path, settings
):
    first = released(campaign)
    upgrade = settings.HOME / home.BEFORE_UPGRADE / "old.sqlite3"
    upgrade.parent.mkdir(exist_ok=True)
    backups = [tmp_path / f"{name}.zip" for name in ("kept", "deleted", "later")]
    for path in (upgrade, backups[0], backups[2]):
        path.touch()
    note_backup(str(backups[0]))
    note_backup(str(backups[1]))
    address = reverse("personal-data", args=[campaign.id])
    page = manager_client.post(address, {"worker": "id-bo", "erase": ""}, follow=True)
    assert page.context["held"] == (0, 0, 0, [first], [str(upgrade), str(backups[0])])
    assert "id-bo" not in page.redirect_chain[0][0]

    released(campaign)
    delete_release(release=first, user=None)
    note_backup(str(backups[2]))
    api, token = reverse("api-personal-data", args=[campaign.id]), bearer(manager)
    bos = manager_client.get(api, {"worker": page.context["subject"].pseudonyms[0]}, headers=token)
    assert (bos.json()["releases"], len(bos.json()["copies"])) == ([], 2)
    anns = manager_client.post(api, {"worker": "id-ann"}, "application/json", headers=token)
    assert (anns.json()["releases"], anns.json()["typed_answers"]) == ([2], 0)


def test_a_mistyped_name_erases_nobody(campaign, manager_client):
    for name in ("id-an", "", "w999999"):
        address = reverse("personal-data", args=[campaign.id])
        assert manager_client.post(address, {"worker": name, "erase": ""}).context["form"].errors
    assert all(text in whole_database() for text in ("id-ann", "typed-by-bo"))


def test_typed_text_is_shown_before_a_release_is_public(campaign, manager, manager_client):
    released(campaign, licence="CC BY 4.0")
    share, public = (reverse(name, args=[campaign.id, 1]) for name in ("share", "public-release"))
    page = manager_client.post(share, {"citation": "Us"})
    assert "typed-by-bo" in page.text
    assert manager_client.get(public).status_code == 404

    def put(**body):
        address, token = reverse("api-sharing", args=[campaign.id, 1]), bearer(manager)
        content = json.dumps({"citation": "Us", **body})
        return manager_client.put(address, content, "application/json", headers=token).status_code

    assert (put(), put(typed_text_read=True, licence="CC0")) == (409, 409)
    typed = manager_client.get(
        reverse("api-typed-text", args=[campaign.id, 1]), headers=bearer(manager)
    )
    assert [row["text"] for row in typed.json()] == ["typed-by-ann", "typed-by-bo"]
    manager_client.post(share, {"citation": "Us", "typed_text_read": "on"})
    assert "CC BY 4.0" in manager_client.get(public).text


def test_a_deleted_release_leaves_no_file_or_page_and_keeps_its_number(campaign, manager_client):
    release = released(campaign)
    manager_client.post(
        reverse("share", args=[campaign.id, 1]),
        {"licence": "CC0", "citation": "Us", "typed_text_read": "on"},
    )
    public = reverse("public-download", args=[campaign.id, 1])
    assert manager_client.get(public).getvalue() == release.path.read_bytes()
    manager_client.post(reverse("delete-release", args=[campaign.id, 1]))
    assert not release.path.exists()
    assert manager_client.get(public).status_code == 404
    assert released(campaign).number == 2
