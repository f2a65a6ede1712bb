"""Creating a campaign, changing its settings, and opening, pausing and closing it."""

import math
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from annotation.models import Campaign, Event, Role
from annotation.selectors.questions import questions_of
from annotation.selectors.tallies import first_quota
from annotation.services.texts.selection import refresh_asked
from annotation.services.voting import places
from nlp.document import CASES

SETTLED_AT_ONCE = 2000  # questions; the job runner does the rest, while voting goes on
SETTINGS = (
    "name",
    "quota",
    "threshold",
    "set_size",
    "price_per_set",
    "fee",
    "time_limit",
    "notice",
    "guideline",
    "consent_text",
    "built_in_lessons",
    "sentences",
    "cuts_dialogues",
    "following",
    "cases",
    "keep_speaker_names",
    "rule",
    "confidence",
    "budget",
    "sample_size",
    "seed",
    "quality_control",
    "shared_network",
    "pass_mark",
)


@transaction.atomic
def create_campaign(*, user: User | None, **settings: Any) -> Campaign:
    """With no threshold, it is half of the votes."""
    campaign = Campaign(**settings)
    if settings.get("threshold") is None:
        campaign.threshold = (campaign.quota + 1) // 2
    _validate(campaign)
    campaign.save()
    if user:
        campaign.memberships.create(user=user, role=Role.MANAGER)
    campaign.events.create(user=user, action=Event.Action.CREATED)
    return campaign


def change_settings(*, campaign: Campaign, user: User | None, **settings: Any) -> Campaign:
    with places.locked(campaign.id) as campaign:
        changes = {
            name: [getattr(campaign, name), value]
            for name, value in settings.items()
            if getattr(campaign, name) != value
        }
        if not changes:
            return campaign
        lowers_quota = settings.get("quota", campaign.quota) < campaign.quota
        if lowers_quota and campaign.sets.exists():
            message = _("Voting has begun, so the votes per question can only be raised.")
            raise ValidationError({"quota": message})
        for name in changes:
            setattr(campaign, name, settings[name])
        _validate(campaign)
        campaign.save()
        campaign.events.create(user=user, action=Event.Action.CHANGED, details=changes)
        if changes.keys() & {"quota", "rule", "quality_control", "shared_network"}:
            untouched = campaign.questions.filter(started=False, review=None)
            untouched.update(quota=first_quota(campaign))
            campaign.settled_to = 0
            places.settle_onward(campaign, SETTLED_AT_ONCE)
            campaign.note_new_votes()
        if changes.keys() & {"sample_size", "seed"}:
            refresh_asked(campaign)
        return campaign


def change_level(*, campaign: Campaign, user: User | None, level: float) -> Campaign:
    """The threshold, or whatever takes its place under the campaign's rule."""
    if campaign.rule != Campaign.Rule.THRESHOLD:
        return change_settings(campaign=campaign, user=user, confidence=level)
    if not float(level).is_integer():
        raise ValidationError(_("The threshold is a whole number of votes."))
    return change_settings(campaign=campaign, user=user, threshold=int(level))


def set_state(*, campaign: Campaign, user: User | None, state: Campaign.State) -> Campaign:
    with places.locked(campaign.id) as campaign:
        if state == campaign.state:
            return campaign
        if state == Campaign.State.DRAFT:
            raise ValidationError(_("A campaign cannot become a draft again. Pause it instead."))
        if state == Campaign.State.OPEN and not questions_of(campaign).exists():
            raise ValidationError(_("There are no questions yet. Upload some text first."))
        details = {"state": [campaign.state, state]}
        campaign.events.create(user=user, action=Event.Action.STATE, details=details)
        campaign.state = state
        campaign.save(update_fields=["state"])
        if state == Campaign.State.CLOSED:
            places.end_leases(campaign, campaign.sets.all())
            campaign.note_new_votes()
        return campaign


def _validate(campaign: Campaign) -> None:
    cases = campaign.cases
    if not isinstance(cases, list) or not cases or any(case not in CASES for case in cases):
        raise ValidationError({"cases": _("Choose one or more of ガ, ヲ and ニ.")})
    campaign.cases = [case for case in CASES if case in cases]
    if math.isnan(campaign.confidence):  # it passes every comparison
        raise ValidationError({"confidence": _("Enter a number.")})
    campaign.full_clean()
