import json

import pytest
import time_machine
from django.core.exceptions import ValidationError
from django.urls import reverse
from django.utils import timezone
from typer.testing import CliRunner

from annotation.cli.campaign import app
from annotation.models import Campaign
from annotation.selectors.progress import progress_of
from annotation.services.campaigns import change_settings
from annotation.services.voting.workers import block_worker, restore_worker
from tests.site import builders
from tests.site.forms import form_of


def darega_campaign(*arguments):
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_a_stale_page_changes_only_what_was_changed_on_it(manager, manager_client):
    campaign = builders.draft_campaign(manager, notice="One\nTwo", fee=16.5)
    page = manager_client.get(reverse("settings", args=[campaign.id]))
    elsewhere = {"quota": 20, "threshold": 15, "quality_control": True, "cases": ["ガ", "ヲ"]}
    change_settings(campaign=campaign, user=None, **elsewhere)

    refused = manager_client.post(*form_of(page, "notice", notice="New", quota="12"))
    assert "cannot exceed" in refused.text
    manager_client.post(*form_of(refused, "notice", quota="10"))
    assert Campaign.objects.values(*elsewhere).get() == elsewhere
    assert list(campaign.events.latest("id").details) == ["notice"]


def test_the_votes_can_be_lowered_to_what_has_been_cast(make_campaign):
    campaign = make_campaign(2, quota=60, threshold=2)
    builders.vote(campaign, times=3)
    in_hand = [builders.start(campaign) for _ in range(3)]
    with pytest.raises(ValidationError, match="cannot go below 3"):
        change_settings(campaign=campaign, user=None, quota=2)
    change_settings(campaign=campaign, user=None, quota=4)

    assert all(builders.submit(vote_set) for vote_set in in_hand)
    assert builders.counted(campaign) == [4, 4]
    assert {question["status"] for question in builders.exported(campaign)} == {"accepted"}


def test_savings_are_the_estimate_less_what_was_spent_also_after_a_block(make_campaign):
    estimate = progress_of(make_campaign(10)).still_to_spend
    campaign = make_campaign(10, rule="adaptive")

    def finish():
        while progress_of(campaign).complete < 10:
            builders.vote(campaign)

    finish()
    before, worker = progress_of(campaign), campaign.workers.earliest("id")
    block_worker(worker=worker, user=None)
    finish()
    restore_worker(worker=worker, user=None)
    after = progress_of(campaign)
    assert after.spent > before.spent
    for progress in (before, after):
        assert progress.yen_saved == estimate - progress.spent > 0
        assert progress.votes_saved == 100 - 10 * progress.sets_done


def test_the_estimate_takes_the_fee(manager, manager_client):
    campaign = builders.draft_campaign(manager, fee=16.5, price_per_set=20)
    builders.imported(campaign, builders.knp_corpus(1))
    page = manager_client.get(reverse("overview", args=[campaign.id])).text
    assert "<strong>¥233</strong>, with the marketplace's fee of 16.5%" in page


def test_the_command_changes_only_the_settings_that_it_is_given(db):
    darega_campaign("create", "class", "--votes", "60", "--sample", "5", "--fee", "10")
    options = "--votes 6 --threshold 3 --shared-network on --no-sample"
    settings = json.loads(darega_campaign("set", "class", *options.split()))
    wanted = {"quota": 6, "shared_network": True, "sample_size": None, "fee": 10}
    assert settings.items() >= (wanted | {"quality_control": True}).items()


@pytest.mark.parametrize(("options", "cuts"), [([], False), (["--sentences", "3"], True)])
def test_only_a_limit_that_the_user_gives_cuts_dialogues(db, options, cuts):
    darega_campaign("create", "talk", *options)
    assert Campaign.objects.values_list("sentences", "cuts_dialogues").get() == (3, cuts)


def test_the_overview_says_when_one_network_holds_the_campaign_back(make_campaign, manager_client):
    campaign = make_campaign(1, quota=3, threshold=2, quality_control=True)
    overview = reverse("overview", args=[campaign.id])
    for worker in ("first", "second"):
        builders.submit(builders.start_practised(campaign, worker, "192.0.2.1"))
    builders.start_practised(campaign, "third", "192.0.2.1")
    assert "holding this campaign back" in manager_client.get(overview).text

    page = manager_client.get(reverse("settings", args=[campaign.id]))
    manager_client.post(*form_of(page, "notice", shared_network="on"))
    assert "holding this campaign back" not in manager_client.get(overview).text
    builders.submit(builders.start(campaign, "third", "192.0.2.1"))
    assert builders.exported(campaign)[0]["status"] == "accepted"


def test_the_overview_estimates_the_hourly_wage(make_campaign, manager_client):
    campaign = make_campaign(1, price_per_set=30)
    with time_machine.travel(timezone.now(), tick=False) as clock:
        vote_set = builders.start(campaign)
        clock.shift(60)
        builders.submit(vote_set)
    campaign.workers.update(practice_score=4, practice_seconds=30)
    page = manager_client.get(reverse("overview", args=[campaign.id])).text
    assert "<dt>Hourly wage</dt><dd>¥1,200</dd>" in page
