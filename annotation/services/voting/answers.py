"""Storing a worker's answers to a set, and giving the completion code."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy

from annotation.models import Campaign, Question, Vote, VoteSet, sql
from annotation.models.tokens import new_code
from annotation.services.voting import places
from annotation.services.voting.workers import review_standings
from nlp.questions.records import Kind

OTHER_TEXT_LENGTH = 200
NO_SUCH_OPTION = gettext_lazy("That is not one of this question's options. Please choose again.")

_ADD_VOTE = """
    INSERT INTO annotation_vote (
        question_id, worker_id, vote_set_id, address, standing,
        ticks, unspecified_type, other_text, milliseconds
    ) VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s)"""


class Answer(NamedTuple):
    ticks: tuple[int, ...]
    unspecified_type: str = ""
    other_text: str = ""
    milliseconds: int | None = None


def fault_in(answer: Answer, kinds: list[Kind]) -> str:
    """What must be put right in an answer to options of these kinds, or "" if nothing."""
    if not answer.ticks:
        return gettext("Please choose at least one option.")
    if max(answer.ticks) >= len(kinds):
        return str(NO_SUCH_OPTION)
    ticked = {kinds[tick] for tick in answer.ticks}
    if Kind.NONE in ticked and len(answer.ticks) > 1:
        return gettext("“Nothing fits the blank” cannot go with another option.")
    if Kind.UNSPECIFIED in ticked and not answer.unspecified_type:
        return gettext("Please choose a person, a thing or a situation.")
    if Kind.OTHER in ticked and not answer.other_text:
        return gettext("You chose “Other”. Please write your answer.")
    if len(answer.other_text) > OTHER_TEXT_LENGTH:
        message = gettext("Please keep your text within %(limit)s characters.")
        return message % {"limit": OTHER_TEXT_LENGTH}
    return ""


def submit_set(*, vote_set: VoteSet, answers: Sequence[Answer]) -> str:
    """Store an answer for each of the set's questions, in order, and return the completion code.

    It never refuses. An answer with no place held for it is a spare, which counts as soon as
    there is room; a second submission changes nothing and returns the same code. Of the sets of
    one one-use link, only the first to be submitted counts.
    """
    with places.locked(vote_set.campaign_id) as campaign:
        vote_set = VoteSet.objects.select_related("worker").get(id=vote_set.id)
        if vote_set.code:
            return vote_set.code
        vote_set.surplus = _is_link_used(vote_set)
        _add_votes(vote_set, answers)
        held_ids = vote_set.held_ids
        Question.objects.filter(id__in=held_ids).update(held=F("held") - 1)
        code = _finish(campaign, vote_set)

        voted_ids = [pk for pk in vote_set.question_ids if pk != vote_set.check_id]
        if vote_set.worker.is_barred or vote_set.worker.person_id:
            review_standings(campaign, vote_set.worker, voted_ids)
        if len(held_ids) < len(voted_ids):  # its spares take whatever places can be freed
            places.end_overdue_leases(campaign)
        if vote_set.paid_link_id and not held_ids:  # the link may have passed to someone else
            places.end_leases(campaign, VoteSet.objects.filter(paid_link=vote_set.paid_link_id))
        places.settle(campaign, voted_ids)
        return code


def _is_link_used(vote_set: VoteSet) -> bool:
    if not vote_set.paid_link_id:
        return False
    return VoteSet.objects.filter(paid_link=vote_set.paid_link_id, code__isnull=False).exists()


def _add_votes(vote_set: VoteSet, answers: Sequence[Answer]) -> None:
    rows = []
    for pk, (ticks, *details) in zip(vote_set.question_ids, answers, strict=True):
        origin = vote_set.worker_id, vote_set.id, vote_set.address
        rows.append((pk, *origin, _standing(vote_set, pk).value, json.dumps(ticks), *details))
    sql.run_each(_ADD_VOTE, rows)


def _standing(vote_set: VoteSet, question_id: int) -> Vote.Standing:
    if question_id == vote_set.check_id:
        return Vote.Standing.CHECK
    if vote_set.surplus:
        return Vote.Standing.WITHDRAWN
    return Vote.Standing.COUNTED if question_id in vote_set.held_ids else Vote.Standing.SPARE


def _finish(campaign: Campaign, vote_set: VoteSet) -> str:
    """End the set's lease, give it its code, and add its price to what is owed."""
    vote_set.code, vote_set.submitted = new_code(), timezone.now()
    vote_set.expires, vote_set.held_ids = None, []
    vote_set.save(update_fields=["code", "submitted", "expires", "held_ids", "surplus"])
    if not vote_set.surplus:  # a marketplace pays for a link once
        campaign.spent += vote_set.price
    campaign.unassessed = True
    campaign.save(update_fields=["spent", "unassessed"])
    return vote_set.code
