from django.urls import reverse

from tests.site.builders import AUTHOR, BROTHER, counted
from tests.site.services.voting.crowds import always, work


def test_workers_are_grouped_by_address_and_blocked_together(make_campaign, manager_client):
    campaign = make_campaign(1, quality_control=True)
    first, stranger, local, second = (
        work(campaign, name, always(answer), address=address)
        for name, answer, address in [
            ("a", AUTHOR, "home"),
            ("b", BROTHER, "office"),
            ("c", BROTHER, ""),
            ("d", AUTHOR, "home"),
        ]
    )

    def page():
        return manager_client.get(reverse("workers", args=[campaign.id]))

    groups = [[row.worker for row in group.rows] for group in page().context["groups"]]
    assert groups == [[second, first], [local, stranger]]
    assert page().text.count("2 workers at one address") == 1
    assert first.address not in page().text

    change = reverse("change-worker", args=[campaign.id, second.id])
    for button, votes in ("block-address", 2), ("unblock-address", 4):
        assert f'name="{button}"' in page().text
        manager_client.post(change, {button: ""})
        assert counted(campaign) == [votes]
