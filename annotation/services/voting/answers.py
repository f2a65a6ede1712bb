"""Storing a worker's answers to a set, and giving the completion code."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy

from annotation.models import Vote, VoteSet, Worker, sql
from annotation.models.tokens import new_code
from annotation.services.voting import places
from annotation.services.voting.workers import review_standings
from nlp.questions.records import Kind

OTHER_TEXT_LENGTH = 200
NO_SUCH_OPTION = gettext_lazy("That is not one of this question's options. Please choose again.")

_IN_HAND = """
    SELECT s.code, s.held_ids, s.address, w.state, w.person_id
    FROM annotation_voteset s JOIN annotation_worker w ON w.id = s.worker_id WHERE s.id = %s"""
_LINK_USED = "SELECT 1 FROM annotation_voteset WHERE paid_link_id = %s AND code IS NOT NULL"
_FINISH_SET = """
    UPDATE annotation_voteset
    SET code = %s, submitted = %s, surplus = %s, expires = NULL, held_ids = '[]' WHERE id = %s"""
_OWE = "UPDATE annotation_campaign SET spent = spent + %s, unassessed = true WHERE id = %s"
_ADD_VOTES = """
    INSERT INTO annotation_vote (
        question_id, worker_id, vote_set_id, address, standing,
        ticks, unspecified_type, other_text, milliseconds
    ) VALUES """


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
        ((code, held, vote_set.address, state, person_id),) = sql.run(_IN_HAND, vote_set.id)
        if code:
            return str(code)
        held_ids = json.loads(held)
        is_surplus = bool(vote_set.paid_link_id and sql.run(_LINK_USED, vote_set.paid_link_id))
        _add_votes(vote_set, answers, held_ids, is_surplus)
        code = new_code()
        sql.run(_FINISH_SET, code, timezone.now(), is_surplus, vote_set.id)
        # A marketplace pays for a link once.
        sql.run(_OWE, 0 if is_surplus else vote_set.price, campaign.id)

        voted_ids = [pk for pk in vote_set.question_ids if pk != vote_set.check_id]
        may_not_count = state in Worker.BARRED or person_id
        if held_ids and len(held_ids) == len(voted_ids) and not may_not_count:  # the usual set
            places.free_and_settle(campaign, held_ids)
            return code
        places.free_places(held_ids)
        if may_not_count:
            review_standings(campaign, Worker.objects.get(id=vote_set.worker_id), voted_ids)
        places.end_overdue_leases(campaign)  # so that its spares take what places there are
        if vote_set.paid_link_id and not held_ids:  # the link may have passed to someone else
            places.end_leases(campaign, VoteSet.objects.filter(paid_link=vote_set.paid_link_id))
        places.settle(campaign, voted_ids)
        return code


def _add_votes(
    vote_set: VoteSet, answers: Sequence[Answer], held_ids: list[int], is_surplus: bool
) -> None:
    origin = vote_set.worker_id, vote_set.id, vote_set.address
    rows = []
    for pk, (ticks, *details) in zip(vote_set.question_ids, answers, strict=True):
        if pk == vote_set.check_id:
            standing = Vote.Standing.CHECK
        elif is_surplus:
            standing = Vote.Standing.WITHDRAWN
        else:
            standing = Vote.Standing.COUNTED if pk in held_ids else Vote.Standing.SPARE
        rows.append([pk, *origin, standing.value, json.dumps(ticks), *details])
    sql.run(_ADD_VOTES + ", ".join(["(%s)"] * len(rows)), *rows)
