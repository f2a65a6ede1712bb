"""Choosing which of a campaign's questions are asked: exclusions, and the random sample."""

import heapq

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from annotation.models import Campaign, Document, Event, Exclusion, Question
from annotation.models.batches import batches
from annotation.models.tokens import digest
from annotation.selectors.questions import (
    BELONGS,
    EXCLUDED,
    built_questions,
    documents_of,
    question_name,
    questions_of,
)
from annotation.selectors.search import Search, found_by
from annotation.services.turns import in_turns
from annotation.services.voting import places

# One that was in a set stays in the sample without a vote, since a late answer may yet bring one.
_WORKED_ON = Q(counted__gt=0) | Q(review__isnull=False) | Q(BELONGS, started=True)


def set_excluded(*, target: Question | Document, excluded: bool, user: User | None = None) -> None:
    """Leave a question or a whole document out of sets and releases, or take it in again.

    Its votes are kept.
    """
    if isinstance(target, Document):
        questions, details = target.questions.all(), {"document": target.name}
    else:
        questions = Question.objects.filter(id=target.id)
        details = {"question": question_name(target.id)}
    with places.locked(target.campaign_id) as campaign:
        row = type(target).objects.filter(id=target.id, excluded=not excluded)
        if row.update(excluded=excluded):
            action = Event.Action.EXCLUDED if excluded else Event.Action.INCLUDED
            campaign.events.create(user=user, action=action, details=details)
            questions.update(asked=False)  # the refresh below asks those that belong
            places.reconsider(campaign, questions.values_list("id", flat=True))
            if isinstance(target, Question) and not excluded:
                _drop_from_steps(campaign, [target.id])
    refresh_asked_in_turns(target.campaign_id)
    target.excluded = excluded


def exclude_found(*, campaign: Campaign, search: Search, user: User | None) -> Exclusion:
    """Exclude every question that the search finds, as one step that can be undone."""
    if not search.criteria:
        raise ValidationError(_("Say what to look for first, or every question would go."))
    found = found_by(search, built_questions(campaign)).exclude(EXCLUDED)
    ids = list(found.values_list("id", flat=True))
    if not ids:
        raise ValidationError(_("The search finds no question that is not excluded already."))
    with places.locked(campaign.id):
        details = {"questions": len(ids), **search.criteria}
        campaign.events.create(user=user, action=Event.Action.EXCLUDED, details=details)
        step = campaign.exclusions.create(search=search.criteria, question_ids=ids, size=len(ids))
    _mark(campaign.id, ids, excluded=True)
    return step


def undo_exclusion(*, exclusion: Exclusion, user: User | None) -> int:
    """Include again the questions that this step excluded, and return how many there were."""
    rows = Exclusion.objects.filter(id=exclusion.id)
    step = rows.first()  # it may have been undone meanwhile
    included = _include(step.campaign, step.question_ids, step.search, user) if step else 0
    rows.delete()
    return included


def include_found(*, campaign: Campaign, search: Search, user: User | None) -> int:
    """Include again the excluded questions that the search finds, and return how many.

    An excluded document stays excluded.
    """
    found = found_by(search, built_questions(campaign)).filter(excluded=True)
    return _include(campaign, list(found.values_list("id", flat=True)), search.criteria, user)


def refresh_asked(campaign: Campaign) -> None:
    """Bring `Question.asked` up to date at once. Needs the campaign's lock."""
    before, after = _asked_now_and_due(campaign)
    for changed, value in ((before - after, False), (after - before, True)):
        for ids in batches(changed):
            Question.objects.filter(id__in=ids).update(asked=value)
    _note_dialogue_share(campaign)


def refresh_asked_in_turns(campaign_id: int) -> None:
    """Do as `refresh_asked`, but find the changes without the lock, and make a few at a time."""
    campaign = Campaign.objects.get(id=campaign_id)
    before, after = _asked_now_and_due(campaign)
    for batch in in_turns(before ^ after):
        with places.locked(campaign_id) as current:
            if (current.sample_size, current.seed) != (campaign.sample_size, campaign.seed):
                break  # whoever changed those has refreshed it
            wanted = _wanted(current).filter(id__in=batch)
            staying = wanted.filter(Q(id__in=after.intersection(batch)) | _WORKED_ON)
            questions_of(current).filter(id__in=batch).exclude(id__in=staying).update(asked=False)
            staying.update(asked=True)
    _note_dialogue_share(campaign)


def _include(
    campaign: Campaign, ids: list[int], criteria: dict[str, object], user: User | None
) -> int:
    included = _mark(campaign.id, ids, excluded=False)
    with places.locked(campaign.id):
        _drop_from_steps(campaign, ids)
    if included:
        details = {"questions": included, **criteria}
        campaign.events.create(user=user, action=Event.Action.INCLUDED, details=details)
    return included


def _drop_from_steps(campaign: Campaign, included: list[int]) -> None:
    """Leave each step only what it can still undo. Needs the campaign's lock."""
    dropped = set(included)
    for step in campaign.exclusions.all():
        left = [pk for pk in step.question_ids if pk not in dropped]
        size = step.size - (len(step.question_ids) - len(left))
        if size <= 0:
            step.delete()
        elif size < step.size:
            step.question_ids, step.size = left, size
            step.save(update_fields=["question_ids", "size"])


def _mark(campaign_id: int, ids: list[int], *, excluded: bool) -> int:
    """Set the questions' `excluded` a few at a time, so that voting goes on; count the changes."""
    changed = 0
    for batch in in_turns(ids):
        with places.locked(campaign_id) as campaign:
            to_change = Question.objects.filter(id__in=batch, excluded=not excluded)
            changed += to_change.update(excluded=excluded, asked=False)
            places.reconsider(campaign, batch)
    refresh_asked_in_turns(campaign_id)
    return changed


def _asked_now_and_due(campaign: Campaign) -> tuple[set[int], set[int]]:
    """The ids of the questions that are asked, and of those that should be."""
    now, wanted = set(questions_of(campaign).values_list("id", flat=True)), _wanted(campaign)
    if campaign.sample_size is None:
        return now, set(wanted.values_list("id", flat=True))
    return now, _sample(campaign, wanted, campaign.sample_size)


def _wanted(campaign: Campaign) -> QuerySet[Question]:
    return built_questions(campaign).exclude(EXCLUDED)


def _note_dialogue_share(campaign: Campaign) -> None:
    documents = documents_of(campaign)
    campaign.dialogue_share = documents.exclude(turns=[]).count() / max(documents.count(), 1)
    campaign.save(update_fields=["dialogue_share"])


def _sample(campaign: Campaign, questions: QuerySet[Question], size: int) -> set[int]:
    """The ids of the questions that were worked on, filled up to `size` with the lowest draws.

    A draw depends only on the seed and the question's text, so a larger sample holds the smaller.
    """
    kept = set(questions.filter(_WORKED_ON).values_list("id", flat=True))
    others = questions.exclude(_WORKED_ON).values_list(
        "id", "document__text_digest", "start", "case"
    )
    draws = [(digest(f"{campaign.seed} {identity}"), pk) for pk, *identity in others]
    return kept | {pk for _, pk in heapq.nsmallest(size - len(kept), draws)}
