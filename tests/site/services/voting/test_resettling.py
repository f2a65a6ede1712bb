import pytest

from annotation.models import Campaign
from annotation.services import campaigns
from annotation.services.jobs import runner
from tests.site.builders import exported, vote


def test_a_large_campaign_gives_no_label_under_the_old_rule_while_it_changes(
    make_campaign, monkeypatch
):
    monkeypatch.setattr(campaigns, "SETTLED_AT_ONCE", 1)
    campaign = make_campaign(3, quota=3)
    vote(campaign, times=3)
    campaigns.change_settings(campaign=campaign, user=None, rule="skill")
    assert [q["status"] for q in exported(campaign)] == ["accepted", "collecting", "collecting"]
    for job_id in runner.patrol("runner"):
        runner.run_job(job_id)
    assert [q["status"] for q in exported(campaign)] == ["accepted"] * 3
    assert not campaign.questions.filter(support__gt=1).exists()


@pytest.mark.parametrize("rule", ["skill", "adaptive"])
@pytest.mark.parametrize(("quota", "status"), [(10, "undecided"), (1, "accepted")])
def test_one_vote_decides_only_where_one_was_wanted(make_campaign, rule, quota, status):
    campaign = make_campaign(1, rule=rule, quota=quota)
    vote(campaign)
    campaigns.set_state(campaign=campaign, user=None, state=Campaign.State.CLOSED)
    assert exported(campaign)[0]["status"] == status
