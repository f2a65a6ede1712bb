"""Checks that are made from the campaign's own text."""

import pytest
from django.urls import reverse

from annotation.cli.campaign.corpus import FORMATS
from annotation.models import Question
from annotation.selectors.progress import progress_of
from annotation.services.campaigns import change_settings
from annotation.services.voting.screening import assess
from nlp.aggregation.screening import CHECK_TRIALS
from tests.site.builders import questions_of, start_practised, submit
from tests.site.services.voting.crowds import always, campaign_on, standings, state_of, work

pytestmark = pytest.mark.django_db(transaction=True)

ANIMALS = ["犬", "猫", "馬", "牛", "猿", "熊", "鹿", "狐", "狸", "兎", "豚", "羊", "虎", "象", "鳥"]
TEXTS = [f"庭で{name}が鳴いた。その{name}は公園へ走った。そこで水を飲んだ。" for name in ANIMALS]


def made_checks():
    return Question.with_made_checks.filter(hidden_end__isnull=False)


def keep_two_checks():
    made_checks().exclude(id__in=made_checks().order_by("-id").values("id")[:2]).delete()


def test_the_first_set_has_a_check_whose_original_it_does_not_show(client):
    campaign = campaign_on(TEXTS)
    for _ in range(5):
        vote_set = start_practised(campaign)
        check = made_checks().get(id=vote_set.check_id)
        assert [q.document_id for q in questions_of(vote_set)].count(check.document_id) == 1
    page = client.get(reverse("set", args=[vote_set.token])).text
    assert page.count("<fieldset") >= 10
    assert page.count("その") - page.count("その他") == 9


def test_no_check_is_better_than_one_that_the_set_gives_away():
    campaign = campaign_on(TEXTS[:3])
    assert made_checks().count() == 3
    assert start_practised(campaign).check_id is None


def test_made_checks_reach_no_export_and_no_count():
    def shared(campaign):
        return {name: "".join(FORMATS[name](campaign)) for name in ("jsonl", "knp")}

    campaign = campaign_on(TEXTS, quality_control=False)
    before = shared(campaign), progress_of(campaign).questions
    assert not made_checks()
    campaign = change_settings(campaign=campaign, user=None, quality_control=True)
    assess(campaign.id)
    assert made_checks().count() > 10
    assert (shared(campaign), progress_of(campaign).questions) == before

    vote_set = start_practised(campaign)
    submit(vote_set)
    for export in FORMATS.values():
        assert f"q{vote_set.check_id}" not in "".join(export(campaign))


def test_checks_alone_stop_a_worker_until_they_are_retired():
    campaign = campaign_on(TEXTS, set_size=5)
    keep_two_checks()
    first = work(campaign, "first", always("author"))
    assert (first.state, first.sets.count(), standings(first)) == ("stopped", 2, {"withdrawn"})
    for name in range(2 * CHECK_TRIALS):
        work(campaign, str(name), always("author"), sets=2)
    assert not made_checks().filter(check_retired=False)
    assert state_of(first) == "active"
    assert "withdrawn" not in standings(first)


def test_a_distant_topic_counts_against_the_author_only_once_three_voters_confirm_it():
    def passing(question):
        return (question.check_answer or [question.kinds.index("author")])[0]

    texts = [f"財務省は、{n}日の会見で、新しい紙幣を発表した。もう見ました。" for n in range(2, 14)]
    campaign = campaign_on(texts, set_size=5)
    keep_two_checks()
    first = work(campaign, "first", always("author"), sets=2)
    assert first.votes.filter(standing="check").count() == 2
    for name in "abc":
        assert state_of(first) == "active"
        work(campaign, name, passing, sets=2)
    assert state_of(first) == "stopped"
