"""Fitting the skill of a campaign's workers and suggestions again, as votes come in."""

import json
from collections.abc import Hashable, Iterator

from django.db.models import F, Sum

from annotation.models import Campaign, SuggestionSet, Vote, Worker, sql
from annotation.models.batches import batches
from annotation.selectors.quality import voted
from annotation.selectors.questions import questions_of
from annotation.selectors.suggestions import assisting_set
from annotation.selectors.workers import skills_of
from annotation.services.training.suggestions import keep_assisting
from annotation.services.turns import in_turns
from annotation.services.voting import places
from nlp.aggregation.assisted import with_suggester
from nlp.aggregation.skills import SharedSkill, Skills, WorkerSkill
from nlp.aggregation.stopping import refit_due

# `bulk_update` takes many times as long to build this as the database takes to run it.
_SAVE_SKILL = "UPDATE annotation_worker SET skill = %s WHERE id = %s"


def refit_if_due(campaign_id: int, *, has_new_votes: bool) -> None:
    """Fit the skills again if enough has changed, and settle every question by them.

    It takes the campaign's lock itself, for one batch at a time.
    """
    campaign = Campaign.objects.get(id=campaign_id)
    if campaign.rule == Campaign.Rule.THRESHOLD:
        return
    keep_assisting(campaign_id)
    assisting = _applied_set(campaign)
    if _is_due(campaign, assisting, has_new_votes):
        _refit(campaign, assisting)


def _is_due(campaign: Campaign, assisting: SuggestionSet | None, has_new_votes: bool) -> bool:
    votes = campaign.questions.aggregate(votes=Sum("counted", default=0))["votes"]
    skills = skills_of(campaign, [])
    if votes and assisting and "suggester" not in skills.shared:
        return True
    if campaign.state == Campaign.State.CLOSED:
        return bool(votes != skills.shared["votes"])
    # Blocking alone changes no skill, so that undoing it brings back the same labels.
    return refit_due(votes, skills) and (has_new_votes or votes > skills.shared["votes"])


def _refit(campaign: Campaign, assisting: SuggestionSet | None) -> None:
    from nlp.aggregation.fitting import fit_in_parts  # web processes need no NumPy

    questions = campaign.questions.filter(started=True)
    shared, workers = fit_in_parts(question for _, question in voted(questions))
    _save_workers(campaign, workers)
    measured = _with_suggester(shared, assisting) if assisting else shared
    with places.locked(campaign.id) as current:
        # Another set may have been chosen meanwhile.
        current.skill = measured if _applied_set(current) == assisting else shared
        current.save(update_fields=["skill"])
    for ids in in_turns(questions.values_list("id", flat=True)):
        with places.locked(campaign.id) as current:
            places.settle(current, ids)


def _save_workers(campaign: Campaign, fitted: Iterator[tuple[Hashable, WorkerSkill]]) -> None:
    """Store the workers' skills, and forget those of workers whose votes no longer count."""
    unfitted = set[Hashable](
        campaign.workers.filter(skill__isnull=False).values_list("id", flat=True)
    )
    for batch in batches(fitted):
        rows = [(json.dumps(skill), pk) for pk, skill in batch]
        with places.locked(campaign.id):
            sql.run_each(_SAVE_SKILL, rows)
        unfitted.difference_update(pk for pk, _ in batch)
    for ids in in_turns(unfitted):
        with places.locked(campaign.id):
            sql.run_each(_SAVE_SKILL, [(None, pk) for pk in ids])


def _with_suggester(shared: SharedSkill, assisting: SuggestionSet) -> SharedSkill:
    """Measure the set on its held-out questions that have all the votes they want."""
    campaign = assisting.campaign
    held_out = assisting.suggestions.filter(held_out=True, option__isnull=False)
    suggested = dict(held_out.values_list("question_id", "option"))
    finished = questions_of(campaign).filter(id__in=held_out.values("question_id"))
    if campaign.state != Campaign.State.CLOSED:
        finished = finished.filter(counted=F("quota"))
    trials = [(q, option) for pk, q in voted(finished) if (option := suggested.get(pk)) is not None]
    voters = Vote.objects.filter(question__in=finished).values("worker_id")
    stored = Worker.objects.filter(id__in=voters).values_list("id", "skill")
    skills = Skills(shared, {pk: skill for pk, skill in stored if skill})
    return with_suggester(skills, trials).shared


def _applied_set(campaign: Campaign) -> SuggestionSet | None:
    assisting = assisting_set(campaign)
    return assisting if assisting and assisting.is_applied else None
