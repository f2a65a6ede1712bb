"""Creating a campaign, changing its settings, and opening, pausing and closing it."""

from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from annotation.models import Campaign, Event, Role
from annotation.services import places
from nlp.document import CASES

SETTINGS = (
    "name",
    "quota",
    "threshold",
    "set_size",
    "price_per_set",
    "time_limit",
    "notice",
    "sentences",
    "following",
    "cases",
)


@transaction.atomic
def create_campaign(*, user: User | None, **settings: Any) -> Campaign:
    campaign = Campaign(**settings)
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
        if "quota" in changes:
            campaign.questions.update(quota=campaign.quota)
            spares = campaign.questions.filter(votes__standing="spare")
            places.settle(campaign, set(spares.values_list("id", flat=True)))
        return campaign


def set_state(*, campaign: Campaign, user: User | None, state: Campaign.State) -> Campaign:
    with places.locked(campaign.id) as campaign:
        if state == campaign.state:
            return campaign
        if state == Campaign.State.DRAFT:
            raise ValidationError(_("A campaign cannot become a draft again. Pause it instead."))
        if state == Campaign.State.OPEN and not campaign.questions.filter(asked=True).exists():
            raise ValidationError(_("There are no questions yet. Upload some text first."))
        details = {"state": [campaign.state, state]}
        campaign.events.create(user=user, action=Event.Action.STATE, details=details)
        campaign.state = state
        campaign.save(update_fields=["state"])
        if state == Campaign.State.CLOSED:
            places.end_leases(campaign, campaign.sets.all())
        return campaign


def _validate(campaign: Campaign) -> None:
    cases = campaign.cases
    if not isinstance(cases, list) or not cases or any(case not in CASES for case in cases):
        raise ValidationError({"cases": _("Choose one or more of ガ, ヲ and ニ.")})
    campaign.cases = [case for case in CASES if case in cases]
    campaign.full_clean()
