import pytest

from annotation.models import Campaign
from annotation.selectors.decisions import labels_by_level
from annotation.selectors.progress import progress_of
from annotation.services.campaigns import change_settings, set_state
from tests.site.builders import (
    AUTHOR,
    BROTHER,
    NONE,
    OTHER,
    SISTER,
    UNSPECIFIED,
    exported,
    vote,
)


def outcome(campaign):
    (question,) = exported(campaign)
    return question["status"], question["accepted"]


@pytest.mark.parametrize(
    ("ballots", "expected"),
    [
        ([[BROTHER], [BROTHER], [SISTER], [AUTHOR]], ("accepted", [BROTHER])),
        ([[BROTHER], [SISTER], [AUTHOR], [OTHER]], ("undecided", [])),
        ([[BROTHER], [BROTHER], [SISTER], [SISTER]], ("undecided", [])),
        ([[BROTHER, SISTER]] * 2 + [[SISTER], [AUTHOR]], ("accepted", [SISTER, BROTHER])),
        ([[BROTHER, SISTER], [BROTHER], [BROTHER], [SISTER]], ("accepted", [BROTHER])),
        ([[BROTHER, OTHER]] * 2 + [[BROTHER]] * 2, ("accepted", [BROTHER])),
        ([[OTHER]] * 4, ("other", [])),
        ([[NONE]] * 3 + [[BROTHER]], ("none", [])),
        ([[NONE, BROTHER]] * 4, ("undecided", [])),
    ],
)
def test_four_votes_against_a_threshold_of_two(make_campaign, ballots, expected):
    campaign = make_campaign(1, quota=4, threshold=2)
    for ticks in ballots:
        vote(campaign, *ticks)
    assert outcome(campaign) == expected


def test_a_question_that_is_collecting_is_decided_only_when_the_campaign_closes(make_campaign):
    campaign = make_campaign(1)
    vote(campaign, BROTHER, times=5)
    assert outcome(campaign) == ("collecting", [])
    set_state(campaign=campaign, user=None, state=Campaign.State.CLOSED)
    assert outcome(campaign) == ("accepted", [BROTHER])


def test_a_new_threshold_applies_at_once_and_the_chart_foretold_it(make_campaign):
    campaign = make_campaign(1, quota=3, threshold=2)
    vote(campaign, BROTHER, times=2)
    vote(campaign, SISTER)
    assert labels_by_level(campaign) == [(1, 1), (2, 1), (3, 0)]
    change_settings(campaign=campaign, user=None, threshold=3)
    assert outcome(campaign) == ("undecided", [])


def test_unspecified_is_one_option_whose_type_is_the_plurality(make_campaign):
    campaign = make_campaign(1, quota=3, threshold=3)
    vote(campaign, UNSPECIFIED, unspecified_type="人")
    vote(campaign, UNSPECIFIED, unspecified_type="状況", times=2)
    (question,) = exported(campaign)
    assert question["accepted"] == [UNSPECIFIED]
    assert question["options"][UNSPECIFIED] == {"kind": "unspecified", "type": "状況"}


@pytest.mark.parametrize(("questions", "sets"), [(3, 10), (25, 25)])
def test_the_cost_shown_before_opening_is_what_the_campaign_costs(make_campaign, questions, sets):
    campaign = make_campaign(questions, price_per_set=7)
    assert progress_of(campaign).still_to_spend == 7 * sets
