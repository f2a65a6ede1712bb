import errno
import logging
import shutil

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import RequestFactory
from django.urls import reverse

from annotation.config.logs import SecretHidingFormatter
from annotation.models.tokens import new_code, new_token
from annotation.services.accounts import create_api_token
from annotation.services.voting.answers import Answer, submit_set
from annotation.web.proxy import use_forwarded_address
from annotation.web.urls import campaign_pages
from tests.site import builders
from tests.site.teams import released

MARKUP = "<img/src=x/onerror=alert(1)>"


def test_an_upload_to_a_full_disk_says_so_and_leaves_nothing(
    make_campaign, manager_client, monkeypatch, settings
):
    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    texts = reverse("texts", args=[make_campaign(1).id])
    before = set(settings.HOME.glob("uploads/*"))
    monkeypatch.setattr(shutil, "copyfileobj", no_room)
    page = manager_client.post(texts, {"files": SimpleUploadedFile("a.txt", b"a")}, follow=True)
    assert "has no room" in page.text
    assert set(settings.HOME.glob("uploads/*")) == before


@pytest.mark.parametrize(
    ("header", "address"),
    [
        ("198.51.100.1, 192.0.2.7", "192.0.2.7"),
        ("2001:DB8::1", "2001:db8::1"),
        ("unknown", "127.0.0.1"),
    ],
)
def test_only_the_address_that_the_proxy_added_is_believed(header, address):
    request = RequestFactory().get("/", headers={"X-Forwarded-For": header})
    assert use_forwarded_address(lambda seen: seen.META["REMOTE_ADDR"])(request) == address


def test_forwarded_headers_count_for_nothing_without_a_proxy(client, db):
    forged = {"X-Forwarded-For": "192.0.2.7", "X-Forwarded-Proto": "https"}
    request = client.get(reverse("login"), headers=forged).wsgi_request
    assert (request.META["REMOTE_ADDR"], request.is_secure()) == ("127.0.0.1", False)


def test_a_log_entry_and_its_traceback_hold_no_secret(manager):
    link, code, token = new_token(), new_code(), create_api_token(user=manager, name="a")
    error = ValueError(f"Key (token)=({link}) and {code} for Bearer {token}")
    message = f"Error: /w/study/{link}/?PID=participant7 and /w/{link}"
    record = logging.makeLogRecord({"msg": message, "exc_info": (ValueError, error, None)})
    entry = SecretHidingFormatter().format(record)
    assert "/w/study/…/" in entry
    assert "ValueError" in entry
    assert [secret for secret in (link, code, token, "participant7") if secret in entry] == []


def test_users_text_stays_text_on_every_page_and_in_file_names(manager, manager_client):
    campaign = builders.draft_campaign(manager, name=f'{MARKUP}"/../a', notice=MARKUP, quota=1)
    text = builders.knp_document(0, noun=MARKUP) + builders.knp_document(1, noun=MARKUP)
    builders.imported(campaign, text, name=f"{MARKUP}.knp")
    manager_client.post(reverse("change-state", args=[campaign.id]), {"state": "open"})
    vote_set = builders.start(campaign)
    pages = [reverse("campaigns"), reverse("welcome", args=[campaign.link])]
    responses = [manager_client.get(reverse("set", args=[vote_set.token]))]
    answers = [Answer((builders.BOOK,)), Answer((builders.OTHER,), other_text=MARKUP)]
    submit_set(vote_set=vote_set, answers=answers)
    release = released(campaign)
    pages += [
        f"/campaigns/{campaign.id}/{page.pattern}"
        for page in campaign_pages
        if not page.pattern.converters
    ]
    responses += [manager_client.get(page, follow=True) for page in pages]
    shown = [response for response in responses if response.status_code != 405]
    assert len(shown) > 10
    for response in shown:
        assert "&lt;img" in response.text, response.request["PATH_INFO"]
        assert "<img/" not in response.text, response.request["PATH_INFO"]
        assert "default-src 'self'" in response["Content-Security-Policy"]
        assert "unsafe" not in response["Content-Security-Policy"]
        assert response["Referrer-Policy"] == "same-origin"
    download = manager_client.get(reverse("download", args=[campaign.id, release.number]))
    assert download.getvalue()
    assert "img" not in download["Content-Disposition"]
