"""Finding a worker's sets and their codes."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

from django.db.models import Prefetch, prefetch_related_objects
from django.http import Http404

from annotation.models import Campaign, Document, PaidLink, Question, VoteSet, Worker, sql

Row = TypeVar("Row")

# Every page of a worker runs one of these. `raw` takes less than half as long as `get`.
# Each column adds to that, so these name what the pages read; any other loads when it is used.
_CAMPAIGN_AT = """
    SELECT id, state, simulation, notice, guideline, consent_text, set_size, time_limit,
        quality_control, pass_mark, built_in_lessons, dialogue_share, cases
    FROM annotation_campaign WHERE link = %s AND NOT deleted"""
_CAMPAIGN = _CAMPAIGN_AT.replace("WHERE link", "WHERE id")
_STARTABLE = """
    SELECT id FROM annotation_campaign WHERE link = %s AND NOT deleted AND simulation IS NULL"""
_PAID_LINK_AT = "SELECT * FROM annotation_paidlink WHERE token = %s"
_SET_AT = """
    SELECT s.id, s.campaign_id, s.worker_id, s.paid_link_id, s.question_ids, s.check_id,
        s.price, s.shown, s.code, c.link, c.guideline
    FROM annotation_voteset s JOIN annotation_campaign c ON c.id = s.campaign_id
    WHERE s.token = %s AND NOT c.deleted"""
_UNFINISHED = "SELECT * FROM annotation_voteset WHERE worker_id = %s AND submitted IS NULL"
_OF_LINK = "SELECT * FROM annotation_voteset WHERE paid_link_id = %s"
_WAY_BACK = """
    SELECT s.completion_url, o.pass_phrase FROM annotation_paidlink l
    LEFT JOIN annotation_study s ON s.campaign_id = l.campaign_id AND l.order_id IS NULL
    LEFT JOIN annotation_order o ON o.id = l.order_id
    WHERE l.id = %s"""


class OpenedSet(NamedTuple):
    """A set, with what its pages show of its campaign."""

    vote_set: VoteSet
    shared_link: str
    guideline: str


def campaign_at(link: str) -> Campaign:
    """The campaign with this shared link. Like the other `_at` functions, it raises `Http404`."""
    return _found(Campaign.objects.raw(_CAMPAIGN_AT, [link]))


def startable_campaign_id(link: str) -> int | None:
    """The id of the campaign with this link, unless its workers are simulated."""
    return next((pk for (pk,) in sql.run(_STARTABLE, link)), None)


def set_at(token: str) -> OpenedSet:
    vote_set: Any = _found(VoteSet.objects.raw(_SET_AT, [token]))
    return OpenedSet(vote_set, vote_set.link, vote_set.guideline)


def paid_link_at(token: str) -> PaidLink:
    link = _found(PaidLink.objects.raw(_PAID_LINK_AT, [token]))
    link.campaign = _found(Campaign.objects.raw(_CAMPAIGN, [link.campaign_id]))
    return link


def way_back_from(vote_set: VoteSet) -> tuple[str | None, str | None]:
    """For a one-use link's set: its study's completion URL, and its order's pass phrase."""
    ((completion_url, pass_phrase),) = sql.run(_WAY_BACK, vote_set.paid_link_id)
    return completion_url, pass_phrase


def load_layouts(questions: Sequence[Question]) -> None:
    """Give the questions their documents' turns and titles, in one query."""
    layouts = Document.objects.only("turns", "title_end")
    prefetch_related_objects(questions, Prefetch("document", layouts))


def sets_of_link(link_id: int) -> list[VoteSet]:
    """The sets that were started by a one-use link."""
    return list(VoteSet.objects.raw(_OF_LINK, [link_id]))


def unfinished_sets(worker: Worker) -> list[VoteSet]:
    return list(VoteSet.objects.raw(_UNFINISHED, [worker.id])) if worker.id else []


def finished_sets(worker: Worker, count: int | None) -> list[VoteSet]:
    """The latest `count` sets that earned the worker a code, newest first; with None, all."""
    return list(worker.sets.exclude(code=None).order_by("-id")[:count]) if worker.id else []


def set_with_code(campaign: Campaign, typed: str) -> VoteSet | None:
    """The set that earned a code, however its width, case and spaces were typed."""
    code = "".join(unicodedata.normalize("NFKC", typed).upper().split()).replace("\0", "")
    return campaign.sets.filter(code=code).first()


def _found(rows: Iterable[Row]) -> Row:
    for row in rows:
        return row
    raise Http404
