"""The Review pages and endpoints."""

import pytest
from django.test import Client
from django.urls import reverse

from annotation.models import Review
from annotation.services.campaigns import set_state
from tests.site import builders
from tests.site.builders import NONE, OTHER, SISTER, UNSPECIFIED
from tests.site.forms import form_of
from tests.site.teams import bearer, browser_of, member

JSON = "application/json"


def page_of(question):
    return reverse("review", args=[question.campaign_id, question.id])


def accepted(campaign):
    record = builders.exported(campaign)[0]
    return [record["options"][index] for index in record["accepted"]]


@pytest.fixture
def twice(manager):
    """The question of 「兄と妹が兄の本0を買った。読んだ。」. Only the first 兄 is an option."""
    campaign = builders.draft_campaign(manager)
    builders.imported(campaign, builders.knp_document(0, "兄の本"))
    return campaign.questions.get()


def test_words_that_stand_twice_are_never_guessed(twice, manager_client):
    typed = {"q1": OTHER, "q1-other": "兄"}
    asked = manager_client.post(page_of(twice), typed)
    assert "more than once" in asked.text
    assert [mention.position for mention in asked.context["form"].mentions] == ["0", "4"]
    for position, end in (("4", 5), ("0", 1)):
        manager_client.post(page_of(twice), typed | {"position": position})
        assert accepted(twice.campaign) == [
            {"kind": "phrase", "start": int(position), "end": end, "text": "兄"}
        ]
    assert Review.objects.values_list("ticks", "marked").get() == ([0], None)


@pytest.mark.parametrize(
    "answer",
    [
        {"q1": SISTER, "check": "on"},
        {"q1": NONE},
        {"q1": UNSPECIFIED, "q1-type": "状況"},
        {"q1": [SISTER, OTHER], "q1-other": "兄", "position": "4"},
    ],
)
def test_reopening_a_review_and_saving_changes_nothing(twice, manager_client, answer):
    manager_client.post(page_of(twice), answer)
    before = Review.objects.values().get()
    saved = manager_client.post(*form_of(manager_client.get(page_of(twice)), "check"))
    assert (saved.status_code, Review.objects.values().get()) == (302, before)
    assert twice.campaign.events.filter(action="reviewed").count() == 1


def test_a_reviewer_cannot_change_a_managers_decision_and_all_else_is_logged(twice, manager_client):
    reviewer = browser_of(member(twice.campaign, "reviewer", "aoi"))
    reviewer.post(page_of(twice), {"q1": NONE})
    manager_client.post(page_of(twice), {"q1": SISTER})
    for attempt in ({"undo": ""}, {"q1": NONE}):
        assert "only a manager can" in reviewer.post(page_of(twice), attempt, follow=True).text
    assert Review.objects.get().ticks == [SISTER]
    manager_client.post(page_of(twice), {"undo": ""})

    log = manager_client.get(reverse("log", args=[twice.campaign_id])).text
    undone, replaced = log.split("<li>")[1:3]
    assert "Undid a review" in undone
    assert "Nothing fits the blank → 妹" in replaced
    assert "Earlier reviewer: aoi" in replaced


def test_a_review_is_confirmed_returns_to_its_list_and_can_be_found_again(
    make_campaign, manager_client
):
    campaign = make_campaign(3)
    question, results = campaign.questions.latest("id"), reverse("results", args=[campaign.id])
    address = f"{page_of(question)}?next={results}"
    listed = manager_client.post(address, {"q1": SISTER}, follow=True)
    assert listed.redirect_chain == [(results, 302)]
    assert f'is saved. <a href="{address}">' in listed.text
    assert list(manager_client.get(results, {"status": "reviewed"}).context["page"]) == [question]
    queue = manager_client.get(reverse("reviews", args=[campaign.id]), {"queue": "reviewed"})
    assert queue.url == f"{page_of(question)}?queue=reviewed"
    away = manager_client.post(f"{page_of(question)}?next=https://example.org/", {"q1": SISTER})
    assert away.url == reverse("reviews", args=[campaign.id])


def test_a_campaign_closed_early_offers_a_review_only_if_one_waits(make_campaign, manager_client):
    campaign = make_campaign(2, set_size=1)
    for votes in (0, 1):
        set_state(campaign=campaign, user=None, state="open")
        builders.vote(campaign, times=votes)
        set_state(campaign=campaign, user=None, state="closed")
        overview = manager_client.get(reverse("overview", args=[campaign.id]))
        assert overview.text.count("Review unsettled questions") == votes


def test_a_reviewers_program_marks_words_by_their_offsets(twice):
    api = Client(headers=bearer(member(twice.campaign, "reviewer", "aoi")))
    base = f"/api/campaigns/{twice.campaign_id}"
    url = f"{base}/questions/q{twice.id}/review/"
    wrong = [{"ticks": [8]}]
    for start, end in ((5, 4), (4, 999), (twice.start, twice.end)):
        wrong.append({"ticks": [], "marked": {"start": start, "end": end}})
    assert [api.put(url, body, JSON).status_code for body in wrong] == [409] * 4

    review = api.put(url, {"ticks": [], "marked": {"start": 4, "end": 5}}, JSON).json()
    assert (review["reviewer"], review["marked"]["text"]) == ("aoi", "兄")
    assert api.get(f"{base}/reviews/").json()["results"] == [review]
    (record,) = api.get(f"{base}/review-queue/", {"queue": "reviewed"}).json()["results"]
    assert record["options"][record["accepted"][0]]["start"] == 4
    assert [api.delete(url).status_code for _ in "12"] == [204, 404]
