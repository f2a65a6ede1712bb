from importlib.resources import files

import pytest

from annotation.models import Campaign, VoteSet
from annotation.selectors.progress import progress_of
from annotation.selectors.quality import comparison_of, workers_alpha
from annotation.selectors.simulations import Crowd, outcome_of
from annotation.services.campaigns import change_settings
from annotation.services.jobs import runner
from annotation.services.simulations import start_simulation
from annotation.services.voting.sets import NoSet
from tests.site.builders import AUTHOR, BROTHER, SISTER, counted, exported, start, submit, vote


def test_an_adaptive_campaign_stops_when_settled_and_finishes_with_no_job_run(make_campaign):
    campaign = make_campaign(10, rule="adaptive")
    while isinstance(vote_set := start(campaign), VoteSet):
        submit(vote_set, SISTER)
    (bought,) = set(counted(campaign))
    assert 2 <= bought <= 3
    assert {tuple(question["accepted"]) for question in exported(campaign)} == {(SISTER,)}
    assert progress_of(campaign).yen_saved == (10 - bought) * campaign.price_per_set


def test_a_disputed_question_is_sent_on_up_to_the_maximum(make_campaign):
    campaign = make_campaign(1, rule="adaptive", quota=6)
    for tick in (BROTHER, SISTER, AUTHOR) * 2:
        vote(campaign, tick)
    assert start(campaign) == NoSet.NOTHING_LEFT
    assert exported(campaign)[0]["status"] == "undecided"


def test_going_back_to_the_threshold_rule_offers_the_rest_of_the_places(make_campaign):
    campaign = make_campaign(2, rule="adaptive", set_size=1)
    vote(campaign, times=2)
    change_settings(campaign=campaign, user=None, rule="threshold")
    assert list(campaign.questions.values_list("quota", flat=True)) == [10, 10]


def test_the_budget_counts_sets_in_hand(make_campaign):
    campaign = make_campaign(budget=25, price_per_set=10)
    vote(campaign)
    assert isinstance(start(campaign), VoteSet)
    assert start(campaign) == NoSet.NOTHING_LEFT


def test_the_comparison_judges_the_crowd_and_exports_none_of_the_experts_tags(make_campaign):
    campaign = make_campaign(3, expert=True, quota=2, threshold=2, set_size=1)
    for tick in (BROTHER, BROTHER, AUTHOR, AUTHOR, BROTHER, SISTER):
        vote(campaign, tick)
    comparison = comparison_of(campaign)
    assert comparison.agreements[1] == (2, 2, 1)
    assert comparison.confusion == {("phrase", "author"): 1}
    assert [question["accepted"] for question in exported(campaign)] == [[BROTHER], [AUTHOR], []]
    assert workers_alpha(campaign) == pytest.approx(1 - (2 / 6) / (22 / 30))


@pytest.mark.parametrize(("rule", "from_text"), [("skill", False), ("adaptive", True)])
def test_a_simulation_runs_to_its_end_and_is_marked(transactional_db, client, rule, from_text):
    corpus = files("annotation") / "samples" / "labelled.knp"
    crowd = Crowd(spammers=0.2, from_text=from_text)
    start_simulation(user=None, files=[("a.knp", corpus)], crowd=crowd, name="trial", rule=rule)
    while waiting := runner.patrol("runner"):
        runner.run_job(waiting[0])

    campaign = Campaign.objects.get()
    outcome = outcome_of(campaign)
    assert campaign.state == "closed"
    assert campaign.skill["votes"] == sum(counted(campaign))
    assert outcome["agreement"] > 0.5
    assert (outcome["counted_votes_per_question"] == 10) == (rule == "skill")
    assert {question["source"] for question in exported(campaign)} == {"simulation"}
    Campaign.objects.update(state="open")
    assert "<form" not in client.get(f"/w/{campaign.link}/").text
