"""Choosing the check for a set, and how workers have fared on one."""

import random
from collections.abc import Collection
from typing import NamedTuple

from django.db import connection

from annotation.models import Campaign, Vote, Worker, sql
from annotation.models.votes import limits_addresses
from nlp.aggregation.screening import Opinion

CHECKS_IN_USE = 10  # few enough that each is met often, and a bad one is soon retired
# Of the oldest checks, and then of the newest. A search of all would slow as a worker goes on.
CHECKS_SEARCHED = 50
LATEST_TRIALS = 100

# Newer releases of SQLite would take the index of all the campaign's questions.
_INDEX_HINT = "INDEXED BY checks" if connection.vendor == "sqlite" else ""
# Every set runs these, and the ORM takes several times as long to build them as they take to run.
# The last condition repeats that of the index `checks`, so that the database can use it.
OLDEST_CHECKS = f"""
    SELECT q.id, q.document_id, q.blank, q.hidden_end,
        NOT EXISTS (SELECT 1 FROM annotation_vote WHERE question_id = q.id AND worker_id = %s)
    FROM annotation_question q {_INDEX_HINT}
    WHERE q.campaign_id = %s AND (
        SELECT u.ready AND NOT d.excluded
        FROM annotation_document d JOIN annotation_upload u ON u.id = d.upload_id
        WHERE d.id = q.document_id
    )
    AND q.check_answer IS NOT NULL AND NOT q.check_retired AND NOT q.excluded
    AND (NOT q.asked OR q.counted = q.quota)
    ORDER BY q.id LIMIT %s"""
_NEWEST_CHECKS = OLDEST_CHECKS.replace("ORDER BY q.id", "ORDER BY q.id DESC")
_EXCERPTS = """
    SELECT excerpt_start, length(excerpt) FROM annotation_question
    WHERE id IN (%s) AND document_id = %s"""


class Check(NamedTuple):
    question_id: int
    document_id: int


def choose_check(
    campaign: Campaign, worker_id: int | None, given_ids: Collection[int], chosen_ids: list[int]
) -> Check | None:
    """A check that the worker has not met, for a set that holds the questions `chosen_ids`.

    It is none of `given_ids`, and never hides a subject that one of the set's questions shows.
    """
    if not campaign.checks_per_set:
        return None
    left_out = {*given_ids, *chosen_ids}
    for statement in (OLDEST_CHECKS, _NEWEST_CHECKS):
        searched = sql.run(statement, worker_id, campaign.id, CHECKS_SEARCHED)
        unseen = [check for *check, is_new in searched if is_new and check[0] not in left_out]
        in_use, in_reserve = unseen[:CHECKS_IN_USE], unseen[CHECKS_IN_USE:]
        random.shuffle(in_use)
        for question_id, document_id, blank, hidden_end in in_use + in_reserve:
            if hidden_end is None or not _shows(chosen_ids, document_id, blank):
                return Check(question_id, document_id)
        if len(searched) < CHECKS_SEARCHED:  # those were all
            break
    return None


def trials_of(campaign: Campaign, question_id: int) -> list[Opinion]:
    """What the latest voters to meet a check ticked, one for each address."""
    votes = Vote.objects.filter(question=question_id, standing=Vote.Standing.CHECK)
    latest = votes.exclude(worker__state=Worker.State.BLOCKED).order_by("-worker_id")
    rows = latest.values_list("worker_id", "address", "ticks", "worker__state")[:LATEST_TRIALS]
    trials = {}
    for worker_id, address, ticks, state in rows:
        voter = address if address and limits_addresses(campaign) else worker_id
        trials[voter] = Opinion(ticks, stopped=state == Worker.State.STOPPED)
    return list(trials.values())


def _shows(question_ids: list[int], document_id: int, offset: int) -> bool:
    excerpts = sql.run(_EXCERPTS, question_ids, document_id)
    return any(start <= offset < start + length for start, length in excerpts)
