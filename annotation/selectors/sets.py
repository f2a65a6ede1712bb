"""Finding a worker's sets, their questions and their codes."""

import unicodedata
from collections.abc import Sequence

from django.db.models import Prefetch, prefetch_related_objects
from django.shortcuts import get_object_or_404

from annotation.models import Campaign, Document, PaidLink, Question, Study, VoteSet, Worker
from annotation.models.instructions import LAYOUT_FIELDS, POSED_FIELDS


def campaign_at(link: str) -> Campaign:
    return get_object_or_404(Campaign, link=link, deleted=False)


def set_at(token: str) -> VoteSet:
    sets = VoteSet.objects.select_related("campaign")
    return get_object_or_404(sets, token=token, campaign__deleted=False)


def paid_link_at(token: str) -> PaidLink:
    links = PaidLink.objects.select_related("campaign", "order")
    return get_object_or_404(links, token=token, campaign__deleted=False)


def way_back_from(vote_set: VoteSet) -> tuple[str, str]:
    """For a one-use link's set: its study's completion URL, and its order's pass phrase."""
    link = PaidLink.objects.select_related("order").get(sets=vote_set)
    if link.order:
        return "", link.order.pass_phrase
    return Study.objects.get(campaign=link.campaign_id).completion_url, ""


def questions_of(vote_set: VoteSet) -> list[Question]:
    """The set's questions in the order shown."""
    questions = Question.with_made_checks.only("document", "expert", *POSED_FIELDS)
    by_id = {question.id: question for question in questions.filter(id__in=vote_set.question_ids)}
    return [by_id[question_id] for question_id in vote_set.question_ids]


def load_layouts(questions: Sequence[Question]) -> None:
    """Give the questions their documents' turns and titles, in one query."""
    prefetch_related_objects(questions, Prefetch("document", Document.objects.only(*LAYOUT_FIELDS)))


def unfinished_sets(worker: Worker) -> list[VoteSet]:
    return list(worker.sets.filter(submitted=None).order_by("id")) if worker.id else []


def finished_sets(worker: Worker, count: int | None) -> list[VoteSet]:
    """The latest `count` sets that earned the worker a code, newest first; with None, all."""
    return list(worker.sets.exclude(code=None).order_by("-id")[:count]) if worker.id else []


def set_with_code(campaign: Campaign, typed: str) -> VoteSet | None:
    """The set that earned a code, however its width, case and spaces were typed."""
    code = "".join(unicodedata.normalize("NFKC", typed).upper().split()).replace("\0", "")
    return campaign.sets.filter(code=code).first()
