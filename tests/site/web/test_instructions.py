"""A campaign's own guideline, examples, practice and consent, and the times that workers take."""

import re

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from annotation.models import Acceptance, Lesson, VoteSet
from annotation.selectors.lessons import consent_versions
from annotation.selectors.times import working_time
from annotation.services.campaigns import change_settings
from annotation.services.marketplaces.orders import set_study
from tests.site import builders
from tests.site.builders import BROTHER, OTHER, READER, SISTER
from tests.site.marketplace import new_links
from tests.site.teams import bearer
from tests.site.web.test_workers import begin


def teach(client, question, use, *ticks, **fields):
    form = {"q1": ticks, "use": use, "explanation": "<i>理由</i>"} | fields
    return client.post(reverse("teach", args=[question.campaign_id, question.id]), form)


def hidden_fields(page):
    return dict(re.findall(r'name="(consent|edition)" value="(\w+)"', page.text))


def test_a_guideline_is_on_the_first_page_and_beside_the_set_as_text(make_campaign, manager_client):
    campaign = make_campaign(consent_text="一\n二")
    form = {"guideline": "<b>料理する人は読者\r\n", "built_in_lessons": "on"}
    form |= {"consent_text": "一\r\n二", "initial-consent_text": "一\r\n二"}
    change_settings(campaign=campaign, user=None, consent_text="")  # in another tab
    assert manager_client.post(reverse("instructions", args=[campaign.id]), form).status_code == 302
    browser, questions = begin(campaign)
    assert "<fieldset" in questions.text
    for page in (browser.get(f"/w/{campaign.link}/"), questions):
        assert "&lt;b&gt;料理する人は読者" in page.text


def test_an_example_is_explained_and_its_question_is_not_asked(make_campaign, manager_client):
    campaign = make_campaign(2)
    taught, asked = campaign.questions.order_by("id")
    assert teach(manager_client, taught, "example", OTHER, **{"q1-other": "父"}).status_code == 400
    assert teach(manager_client, taught, "example", READER, explanation="").status_code == 400
    teach(manager_client, taught, "example", SISTER)
    teach(manager_client, taught, "example", READER)
    link = f"/w/{campaign.link}/"
    assert re.search(r"本0.*読者）</span> <span[^>]*>&lt;i&gt;理由", Client().get(link).text, re.S)
    assert builders.exported(campaign)[0]["accepted"] == [READER]
    assert builders.start(campaign).question_ids == [asked.id]

    taught.delete()  # as reading its upload again would
    assert "理由" in manager_client.get(reverse("instructions", args=[campaign.id])).text
    manager_client.post(reverse("unteach", args=[campaign.id, Lesson.objects.get().id]))
    assert "理由" not in Client().get(link).text


def test_own_practice_can_replace_the_built_in_and_is_marked(make_campaign, manager_client):
    campaign = make_campaign(3, quality_control=True, built_in_lessons=False, pass_mark=3)
    assert "/set/" in begin(campaign)[1].request["PATH_INFO"]
    first, second, _ = campaign.questions.order_by("id")
    teach(manager_client, first, "practice", BROTHER, SISTER)
    for tick, passes in ((SISTER, True), (READER, False)):
        browser, page = begin(campaign)
        assert page.text.count("<fieldset") == 1
        assert "理由" not in page.text
        marked = browser.post(page.request["PATH_INFO"], {"q1": tick, **hidden_fields(page)})
        assert "理由" in marked.text
        assert (browser.post(f"/w/{campaign.link}/").status_code == 302) == passes

    browser, page = begin(campaign)
    teach(manager_client, second, "practice", BROTHER)
    again = browser.post(page.request["PATH_INFO"], {"q1": SISTER, **hidden_fields(page)})
    assert (again.status_code, again.text.count("<fieldset")) == (200, 2)


@pytest.mark.parametrize("kind", ["shared", "one-use", "study"])
def test_nothing_starts_before_the_present_consent_text_is_accepted(make_campaign, kind):
    campaign = make_campaign(consent_text="古い説明", quality_control=True)
    study = set_study(campaign=campaign, id_parameter="id", completion_url="https://example.org/")
    link = {
        "shared": f"/w/{campaign.link}/",
        "one-use": f"/w/task/{new_links(campaign, 1)[0].token}/",
        "study": f"/w/study/{study.link}/?id=ann",
    }[kind]
    browser = Client()
    old = browser.get(link)
    assert "古い説明" in old.text
    assert old.text.count("<form") == 1
    assert browser.post(link).status_code == 200
    assert browser.get(f"/w/{campaign.link}/practice/").status_code == 302
    change_settings(campaign=campaign, user=None, consent_text="新しい説明")
    new = browser.post(link, hidden_fields(old))
    assert "新しい説明" in new.text
    assert not Acceptance.objects.exists()
    for _ in range(2):
        assert browser.post(link, hidden_fields(new)).url.endswith("/practice/")
    assert consent_versions(campaign) == [(1, "新しい説明", 1)]


def test_a_changed_consent_text_is_accepted_again_but_holds_up_no_set_in_hand(
    make_campaign, manager, client
):
    campaign = make_campaign(set_size=1, consent_text="一")
    link = f"/w/{campaign.link}/"
    address = client.post(link, hidden_fields(client.get(link))).url
    change_settings(campaign=campaign, user=None, consent_text="二")
    assert client.post(link).url == address
    builders.submit(VoteSet.objects.get())
    assert "/set/" in client.post(link, hidden_fields(client.post(link))).url

    def listed(name):
        return Client().get(reverse(name, args=[campaign.id]), headers=bearer(manager)).json()

    assert [row["text"] for row in listed("api-consents")["results"]] == ["一", "二"]
    assert [row["version"] for row in listed("api-acceptances")["results"]] == [1, 2]


def test_lessons_by_api(make_campaign, manager, client):
    campaign = make_campaign(1)
    url, headers = reverse("api-lessons", args=[campaign.id]), bearer(manager)
    lesson = {
        "question": f"q{campaign.questions.get().id}",
        "use": "practice",
        "explanation": "話題",
    }

    def post(**fields):
        return client.post(url, lesson | fields, "application/json", headers=headers)

    for wrong in ({"ticks": []}, {"ticks": [8]}, {"ticks": [0], "question": "q0"}):
        assert post(**wrong).status_code == 409
    made = post(ticks=[BROTHER]).json()
    assert client.get(url, headers=headers).json()["results"] == [made]
    assert client.delete(f"{url}{made['id']}/", headers=headers).status_code == 204
    assert not Lesson.objects.exists()


def test_the_wage_counts_the_instructions_and_practice(make_campaign, client, time_machine):
    campaign = make_campaign(2, set_size=1, quality_control=True, price_per_set=20)
    time_machine.move_to(timezone.now(), tick=False)
    link = f"/w/{campaign.link}/"
    client.get(link)
    time_machine.shift(50)
    practice = client.post(link).url
    time_machine.shift(70)
    client.post(practice, {f"q{number}": 0 for number in range(1, 5)})
    assert working_time(campaign) is None
    for _ in range(2):
        address = client.post(link, follow=True).request["PATH_INFO"]
        time_machine.shift(60)
        client.post(address, {"q1": 0})
    assert working_time(campaign) == (2, 60, 120, 600)  # 40 yen for four minutes
