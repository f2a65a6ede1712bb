"""The sample, searching, and excluding what a search finds."""

import csv
import random
import unicodedata

import pytest
from django.core.exceptions import ValidationError
from django.test import Client
from django.urls import reverse
from typer.testing import CliRunner

from annotation.cli.campaign import app
from annotation.selectors.questions import built_questions, questions_of
from annotation.selectors.search import Search, found_by
from annotation.selectors.vote_exports import vote_lines
from annotation.services.campaigns import change_settings
from annotation.services.texts import selection
from annotation.services.voting import places
from annotation.services.voting.answers import Answer
from annotation.services.voting.reviews import review_question
from tests.site import builders
from tests.site.forms import form_of
from tests.site.teams import bearer

JSON = "application/json"
NOUNS = ["ｶﾞｲﾄﾞ", "ガイド", "ＰＣ", "PC", "①(a+b)"]


@pytest.fixture
def campaign(manager):
    """Five questions about 読んだ, one for each of NOUNS; the last two are about 飲んだ."""
    campaign = builders.draft_campaign(manager)
    documents = [builders.knp_document(number, noun) for number, noun in enumerate(NOUNS)]
    documents[3:] = [
        knp.replace("読んだ よんだ 読む", "飲んだ のんだ 飲む") for knp in documents[3:]
    ]
    builders.imported(campaign, "".join(documents))
    return campaign


def found(campaign, *words, **criteria):
    questions = found_by(Search(*words, **criteria), built_questions(campaign))
    return [
        int(name[3:]) for name in questions.order_by("id").values_list("document__name", flat=True)
    ]


def test_a_late_vote_and_a_review_stay_in_every_export_when_the_sample_shrinks(
    make_campaign, manager
):
    campaign = make_campaign(8, set_size=2, sample_size=6)
    late = builders.start(campaign)
    with places.locked(campaign.id) as locked:
        places.end_leases(locked, campaign.sets.all())
    reviewed = questions_of(campaign).filter(started=False).first()
    review_question(question=reviewed, user=manager, answer=Answer((0,)), is_check=False)
    change_settings(campaign=campaign, user=None, sample_size=1, seed=7)
    builders.imported(campaign, builders.knp_corpus(12))
    builders.submit(late)

    listed = {question["id"] for question in builders.exported(campaign)}
    votes = csv.DictReader("".join(vote_lines(campaign, ["counted"])).splitlines())
    assert listed == {f"q{pk}" for pk in (*late.question_ids, reviewed.id)}
    assert {vote["question"] for vote in votes} == listed - {f"q{reviewed.id}"}


def test_a_search_ignores_width_and_finds_ids(campaign):
    third = campaign.questions.get(document__name="doc2").id
    expected = {
        **{words: [0, 1] for words in ("ガイド", "ｶﾞｲﾄﾞ", unicodedata.normalize("NFD", "ガイド"))},
        "pc": [2, 3],
        "ＰＣ３": [3],
        "①（a+b": [4],
        ".": [],
        "カイト": [],
        f"q{third}": [2],
        f"Ｑ{third}": [2],
        "doc4": [4],
        "q" + "9" * 30: [],
    }
    assert {words: found(campaign, words) for words in expected} == expected


def test_words_at_the_predicate_are_those_that_overlap_it(campaign):
    rng, question = random.Random(0), campaign.questions.get(document__name="doc4")
    text, predicate = question.document.text, question.text_at(question.start, question.end)
    for _ in range(40):
        start = rng.randrange(len(text))
        words = text[start : rng.randint(start + 1, len(text))]
        mentions = [first for first in range(len(text)) if text.startswith(words, first)]
        overlaps = any(
            first < question.end and first + len(words) > question.start for first in mentions
        )
        assert (4 in found(campaign, words, at_predicate=True)) == overlaps, (words, predicate)


def test_undoing_a_step_brings_back_only_what_that_step_excluded(campaign):
    selection.set_excluded(target=campaign.questions.earliest("id"), excluded=True)
    step = selection.exclude_found(campaign=campaign, search=Search("読んだ"), user=None)
    assert (step.size, found(campaign, in_sample=True)) == (2, [3, 4])
    assert [selection.undo_exclusion(exclusion=step, user=None) for _ in "12"] == [2, 0]
    assert found(campaign, excluded=True) == [0]
    with pytest.raises(ValidationError, match="every question would go"):
        selection.exclude_found(campaign=campaign, search=Search(at_predicate=True), user=None)


def test_a_step_holds_only_what_is_still_excluded_by_it(campaign):
    step = selection.exclude_found(campaign=campaign, search=Search("読んだ"), user=None)
    first = campaign.questions.earliest("id")
    for excluded in (False, True):
        selection.set_excluded(target=first, excluded=excluded)
    assert campaign.exclusions.get().size == 2
    selection.undo_exclusion(exclusion=step, user=None)
    assert found(campaign, excluded=True) == [0]
    selection.exclude_found(campaign=campaign, search=Search("読んだ"), user=None)
    selection.include_found(campaign=campaign, search=Search(excluded=True), user=None)
    assert not campaign.exclusions.exists()


def test_the_page_groups_sorts_excludes_and_undoes(campaign, manager_client):
    campaign.questions.filter(document__name="doc3").update(doubt=0.4)
    questions = reverse("questions", args=[campaign.id])
    doubtful = manager_client.get(questions, {"view": "doubt"}).context["page"][0]
    assert doubtful.document.name == "doc3"
    groups = manager_client.get(questions, {"view": "predicates"})
    assert [group["size"] for group in groups.context["groups"]] == [3, 2]

    action, fields = form_of(manager_client.get(questions, {"q": "ｐｃ"}), "Exclude all 2")
    manager_client.post(action, fields)
    assert found(campaign, excluded=True) == [2, 3]
    assert "Words: ｐｃ" in manager_client.get(reverse("log", args=[campaign.id])).text
    results = manager_client.get(reverse("results", args=[campaign.id]), {"q": "ガイド"})
    assert len(results.context["results"]) == 2
    manager_client.post(*form_of(manager_client.get(questions), "Undo"))
    assert found(campaign, excluded=True) == []


def test_the_command_and_the_api_prune_alike(campaign, manager):
    def darega(command, *options):
        return CliRunner().invoke(app, [command, campaign.name, *options]).stdout.strip()

    api, url = Client(headers=bearer(manager)), f"/api/campaigns/{campaign.id}"
    commonest = api.get(f"{url}/search/predicates/").json()["results"][0]["predicate"]
    assert darega("search", "--by-predicate").splitlines()[1] == f"{commonest},3,0"
    step = darega("exclude", "--predicate", commonest)
    listed = api.get(f"{url}/search/", {"excluded": "true"}).json()["results"]
    assert [row["document"] for row in listed] == ["doc0", "doc1", "doc2"]
    darega("include", "--step", step)

    made = api.post(f"{url}/exclusions/", {"words": "飲んだ", "at_predicate": True}, JSON).json()
    assert (made["questions"], found(campaign, excluded=True)) == (2, [3, 4])
    assert api.post(f"{url}/inclusions/", {"words": "doc3"}, JSON).json() == {"questions": 1}
    api.delete(f"{url}/exclusions/{made['id']}/")
    one = api.put(f"{url}/questions/{listed[0]['question']}/excluded/", {"excluded": True}, JSON)
    assert (one.json()["asked"], found(campaign, excluded=True)) == (False, [0])
