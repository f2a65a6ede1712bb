import errno
import shutil

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from annotation.models import Campaign
from annotation.services.accounts import invite_first_manager
from annotation.services.jobs import runner
from tests.site import builders

ACCOUNT = {"username": "first", "password1": "a long phrase 7", "password2": "a long phrase 7"}


def test_the_first_managers_link_works_once_and_only_the_newest(transactional_db, client):
    older, newer = (reverse("invitation", args=[invite_first_manager()]) for _ in "12")
    assert client.post(older, ACCOUNT).status_code == 404
    assert client.post(newer, ACCOUNT).status_code == 302
    assert Client().post(newer, ACCOUNT | {"username": "second"}).status_code == 404
    assert User.objects.get().is_superuser
    assert invite_first_manager() is None


def new_campaign(client, **fields):
    form = client.get(reverse("new-campaign")).context["form"]
    usual = {field.name: field.value() for field in form if field.value() is not None}
    return client.post(reverse("new-campaign"), usual | fields, follow=True)


def test_a_new_campaign_needs_only_a_file_or_only_a_name(manager, manager_client):
    builders.draft_campaign(manager)  # only a campaign's manager may create another
    assert "Choose a file, or give" in new_campaign(manager_client).text
    assert "at most 100" in new_campaign(manager_client, name="あ" * 101).text
    new_campaign(manager_client, name="empty")
    new_campaign(manager_client, files=SimpleUploadedFile("日記.txt", b"a"), unit="line")
    assert "this name exists" in new_campaign(manager_client, name="日記").text
    new_campaign(manager_client, files=SimpleUploadedFile("日記.tar.gz", b"a"))
    files = [SimpleUploadedFile(name, b"a") for name in ("v1.2.txt", "x.txt", "y.txt")]
    new_campaign(manager_client, files=files)
    made = Campaign.objects.order_by("id").values_list("name", "uploads__options__unit")
    assert list(made)[1:3] == [("empty", None), ("日記", "line")]
    assert [name for name, _ in made[3:]] == ["日記 2", "v1.2 and 2 more"]


def test_no_campaign_is_left_when_its_files_cannot_be_kept(manager, manager_client, monkeypatch):
    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    campaign = builders.draft_campaign(manager)
    monkeypatch.setattr(shutil, "copyfileobj", no_room)
    page = new_campaign(manager_client, files=SimpleUploadedFile("a.txt", b"a"))
    assert "has no room" in page.text
    assert Campaign.objects.get() == campaign


def test_a_stale_form_says_what_to_do(db):
    page = Client(enforce_csrf_checks=True).post(reverse("login"))
    assert (page.status_code, "reload the page" in page.text) == (403, True)


def test_an_upload_says_that_it_waits_for_a_job_runner_and_why(manager, manager_client):
    campaign = builders.draft_campaign(manager)
    file = SimpleUploadedFile("<b>.knp", builders.knp_corpus(2).encode())
    texts = reverse("texts", args=[campaign.id])
    assert "data-no-runner>Waiting" in manager_client.post(texts, {"files": file}, follow=True).text
    (job_id,) = runner.patrol("runner")
    assert "data-no-runner hidden" in manager_client.get(texts).text
    runner.run_job(job_id)
    page = manager_client.get(texts).text
    assert "Questions built: 2" in page
    assert "<b>.knp" not in page


def test_the_report_is_in_the_managers_language(manager, manager_client):
    campaign = builders.draft_campaign(manager)
    builders.imported(campaign, '{"text": "Only English here."}', "a.jsonl")
    page = manager_client.get(
        reverse("texts", args=[campaign.id]), headers={"Accept-Language": "ja"}
    )
    assert "a.jsonl: 日本語の文書ではない" in page.text


def test_a_campaign_without_questions_cannot_open(manager, manager_client):
    campaign = builders.draft_campaign(manager)
    page = manager_client.post(
        reverse("change-state", args=[campaign.id]), {"state": "open"}, follow=True
    )
    assert "no questions yet" in page.text
    assert Campaign.objects.get().state == "draft"


@pytest.mark.parametrize("threshold", ["0", "11", "many", "9" * 30])
def test_an_impossible_threshold_is_refused(make_campaign, manager_client, threshold):
    change = reverse("change-threshold", args=[make_campaign().id])
    page = manager_client.post(change, {"threshold": threshold}, follow=True)
    assert "message error" in page.text
    assert Campaign.objects.get().threshold == 5


def test_a_code_is_found_however_it_was_typed_but_only_in_its_campaign(
    make_campaign, manager_client
):
    campaign, other = make_campaign(), make_campaign()
    code = builders.submit(builders.start(campaign))
    typed = {"code": " " + "".join(chr(ord(letter) + 0xFEE0) for letter in code.lower())}
    assert "Valid." in manager_client.post(reverse("overview", args=[campaign.id]), typed).text
    assert "not given out" in manager_client.post(reverse("overview", args=[other.id]), typed).text


def test_a_question_can_be_excluded_and_included_again(make_campaign, manager_client):
    campaign = make_campaign(2)
    exclude = reverse("exclude", args=[campaign.id, campaign.questions.earliest("id").id])
    manager_client.post(exclude)
    assert len(builders.exported(campaign)) == 1
    listed = manager_client.get(reverse("questions", args=[campaign.id]), {"excluded": "on"})
    assert listed.text.count("<fieldset") == 1
    manager_client.post(exclude, {"include": ""})
    assert len(builders.exported(campaign)) == 2


def test_when_everyone_picks_other_the_manager_sees_what_they_typed(make_campaign, manager_client):
    campaign = make_campaign(1, quota=2)
    builders.vote(campaign, builders.OTHER, other_text="<i>父", times=2)
    page = manager_client.get(reverse("results", args=[campaign.id]), {"status": "other"})
    assert page.text.count("<q>&lt;i&gt;父</q>") == 2
