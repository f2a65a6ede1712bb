"""Fitting the skill of a campaign's workers and suggestions again, as votes come in."""

import json

from django.db.models import F, Sum

from annotation.models import Campaign, SuggestionSet, sql
from annotation.selectors.quality import voted
from annotation.selectors.questions import questions_of
from annotation.selectors.suggestions import assisting_set
from annotation.selectors.workers import skills_of
from annotation.services.training.suggestions import keep_assisting
from annotation.services.turns import in_turns
from annotation.services.voting import places
from nlp.aggregation.assisted import with_suggester
from nlp.aggregation.skills import Skills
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
    from nlp.aggregation.fitting import fit  # web processes need no NumPy

    questions = campaign.questions.filter(started=True)
    skills = fit(question for _, question in voted(questions))
    measured = _with_suggester(skills, assisting) if assisting else skills
    for ids in in_turns(campaign.workers.values_list("id", flat=True)):
        rows = [
            (json.dumps(skills.workers[pk]) if pk in skills.workers else None, pk) for pk in ids
        ]
        with places.locked(campaign.id):
            sql.run_each(_SAVE_SKILL, rows)
    with places.locked(campaign.id) as current:
        # Another set may have been chosen meanwhile.
        current.skill = (measured if _applied_set(current) == assisting else skills).shared
        current.save(update_fields=["skill"])
    for ids in in_turns(questions.values_list("id", flat=True)):
        with places.locked(campaign.id) as current:
            places.settle(current, ids)


def _with_suggester(skills: Skills, assisting: SuggestionSet) -> Skills:
    """Measure the set on its held-out questions that have all the votes they want."""
    held_out = assisting.suggestions.filter(held_out=True, option__isnull=False)
    suggested = dict(held_out.values_list("question_id", "option"))
    finished = questions_of(assisting.campaign).filter(id__in=held_out.values("question_id"))
    if assisting.campaign.state != Campaign.State.CLOSED:
        finished = finished.filter(counted=F("quota"))
    trials = ((question, suggested.get(pk)) for pk, question in voted(finished))
    return with_suggester(skills, ((q, option) for q, option in trials if option is not None))


def _applied_set(campaign: Campaign) -> SuggestionSet | None:
    assisting = assisting_set(campaign)
    return assisting if assisting and assisting.is_applied else None
