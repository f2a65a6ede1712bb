"""What a page asks of the database does not grow with the campaign."""

import re
from contextlib import contextmanager

import pytest
from django.db import connection
from django.test import Client
from django.urls import reverse

from annotation.models import sql
from annotation.selectors import checks, offers
from annotation.services.marketplaces.orders import order_links
from annotation.services.voting import places, sets
from tests.site import builders


@contextmanager
def counting():
    asked = []

    def note(execute, statement, *arguments):
        if not statement.startswith(b"BEGIN" if isinstance(statement, bytes) else "BEGIN"):
            asked.append(statement)
        return execute(statement, *arguments)

    with connection.execute_wrapper(note):
        yield asked


def queries(request, *arguments):
    with counting() as asked:
        response = request(*arguments)
    assert response.status_code in (200, 302)
    return response, len(asked)


def walk(link, size):
    """The queries of each request of a new worker's set."""
    browser, counts = Client(), {}

    def step(name, request, *arguments):
        response, counts[name] = queries(request, *arguments)
        return response.get("Location")

    step("first page", browser.get, link)
    page = step("start", browser.post, link)
    if page.endswith("practice/"):
        step("practice", browser.get, page)
        step("practised", browser.post, page, {f"q{n}": 0 for n in range(1, 5)})
        page = step("start again", browser.post, link)
    step("set", browser.get, page)
    step("submit", browser.post, page, {f"q{n + 1}": 0 for n in range(size)})
    step("code", browser.get, page)
    return counts


@pytest.mark.parametrize("size", [2, 12])
def test_a_new_workers_set(make_campaign, size):
    campaign = make_campaign(size, set_size=size)
    builders.vote(campaign, times=size // 2)
    assert walk(f"/w/{campaign.link}/", size) == {
        "first page": 2,
        "start": 8,
        "set": 4,
        "submit": 11,
        "code": 1,
    }


def test_a_paid_set_with_quality_control_and_a_budget(make_campaign):
    campaign = make_campaign(10, quality_control=True, budget=1000)
    token = order_links(campaign=campaign, rows=1).links.get().token
    assert walk(reverse("paid-link", args=[token]), 10) == {
        "first page": 4,
        "start": 10,
        "practice": 3,
        "practised": 6,
        "start again": 15,
        "set": 4,
        "submit": 12,
        "code": 2,
    }


def test_managers_pages(make_campaign, manager_client):
    def counts(questions):
        campaign = make_campaign(questions, expert=True, quota=3, set_size=4)
        builders.vote(campaign, times=3 * questions // 4)
        return {
            page: queries(manager_client.get, reverse(page, args=[campaign.id]))[1]
            for page in ("overview", "questions", "results", "quality", "workers", "reviews")
        }

    assert counts(4) == counts(24)


@pytest.mark.parametrize(
    ("statement", "values", "index"),
    [
        (offers.NEXT_WITH_ROOM, (1, [], 1, "address", [], 10), "questions_with_room"),
        (checks.OLDEST_CHECKS, (1, 1, 10), "checks"),
        (places.ANY_OVERDUE, (1, "2030-01-01"), "leases"),
        (sets.YEN_OWED, (1,), "leases"),
        (offers.LEASES, (1,), "leases"),
    ],
    ids=["room", "checks", "overdue", "owed", "in hand"],
)
def test_plain_sql_still_matches_its_partial_index(db, statement, values, index):
    if connection.vendor == "sqlite":
        plan = str(sql.run(f"EXPLAIN QUERY PLAN {statement}", *values))
        assert f"INDEX {index} " in plan
        assert "TEMP B-TREE" not in plan
    else:
        # On empty tables any plan is as cheap, so leave no other index on the campaign.
        rivals = "SELECT indexname FROM pg_indexes WHERE indexdef LIKE %s"
        for (name,) in sql.run(rivals, "CREATE INDEX %(campaign_id)"):
            sql.run(f"DROP INDEX {name}")
        sql.run("SET LOCAL enable_seqscan = off")
        assert re.search(rf"(using|on) {index} ", str(sql.run(f"EXPLAIN {statement}", *values)))
