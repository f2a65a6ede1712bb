"""Creating a campaign, changing its settings, and opening, closing and archiving it."""

import math
import re
from itertools import count
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, Max, QuerySet
from django.utils.translation import gettext as _

from annotation.models import Campaign, Event, Role
from annotation.models.campaigns import NAME_LENGTH
from annotation.selectors.accounts import ADD_CAMPAIGN
from annotation.selectors.questions import questions_of
from annotation.selectors.tallies import first_quota
from annotation.services.texts.selection import refresh_asked
from annotation.services.voting import places
from nlp.aggregation.stopping import FEWEST_BACKERS
from nlp.document import CASES

SETTLED_AT_ONCE = 2000  # questions; the job runner does the rest, while voting goes on
_SUFFIXES = re.compile(r"(\.[A-Za-z][A-Za-z0-9]{1,4})+$")  # not the end of 2024.04 or v1.2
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
    """Create a draft that the user manages. Unless it is given, the threshold is half the votes."""
    campaign = Campaign(**_with_implied(settings))
    if settings.get("threshold") is None:
        campaign.threshold = (campaign.quota + 1) // 2
    _validate(campaign)
    campaign.save()
    if user:
        campaign.memberships.create(user=user, role=Role.MANAGER)
        user.user_permissions.remove(*user.user_permissions.filter(codename=ADD_CAMPAIGN))
    campaign.events.create(user=user, action=Event.Action.CREATED)
    return campaign


def change_settings(*, campaign: Campaign, user: User | None, **settings: Any) -> Campaign:
    """Change the given settings and no others, and log those that differ."""
    settings = _with_implied(settings)
    with places.locked(campaign.id) as campaign:
        changes = {
            name: [getattr(campaign, name), value]
            for name, value in settings.items()
            if getattr(campaign, name) != value
        }
        if not changes:
            return campaign
        lowers_quota = settings.get("quota", campaign.quota) < campaign.quota
        for name in changes:
            setattr(campaign, name, settings[name])
        _validate(campaign)
        if lowers_quota:
            _take_places_away(campaign)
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
    """Change the threshold, or whatever takes its place under the campaign's rule."""
    if campaign.rule != Campaign.Rule.THRESHOLD:
        return change_settings(campaign=campaign, user=user, confidence=level)
    if not float(level).is_integer():
        raise ValidationError(_("The threshold is a whole number of votes."))
    return change_settings(campaign=campaign, user=user, threshold=int(level))


def set_state(*, campaign: Campaign, user: User | None, state: Campaign.State) -> Campaign:
    """Open, pause or close the campaign. One that is opened again leaves the archive."""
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
        campaign.archived &= state == Campaign.State.CLOSED
        campaign.save(update_fields=["state", "archived"])
        if state == Campaign.State.CLOSED:
            places.end_leases(campaign, campaign.sets.all())
            campaign.note_new_votes()
        return campaign


def set_archived(*, campaign: Campaign, user: User | None, archived: bool) -> Campaign:
    """Move the campaign out of the list, closing it if workers can come, or move it back."""
    with places.locked(campaign.id) as campaign:
        if archived == campaign.archived:
            return campaign
        if archived and campaign.state != Campaign.State.DRAFT:
            campaign = set_state(campaign=campaign, user=user, state=Campaign.State.CLOSED)
        campaign.archived = archived
        campaign.save(update_fields=["archived"])
        action = Event.Action.ARCHIVED if archived else Event.Action.UNARCHIVED
        campaign.events.create(user=user, action=action)
        return campaign


def name_after_files(file_names: list[str]) -> str:
    """An unused name for a campaign of these files: "KWDLC" for KWDLC.tar.gz."""
    stems = sorted(_SUFFIXES.sub("", name) or name for name in file_names)
    if len(stems) == 1:
        return unused_name(stems[0])
    name = _("%(first)s and %(others)s more")
    return unused_name(name % {"first": stems[0][:60], "others": len(stems) - 1})


def unused_name(stem: str, among: QuerySet[Any] | None = None) -> str:
    """The stem, with a number after it if a campaign, or one of these rows, has that name."""
    rows = Campaign.objects.all() if among is None else among
    stem = stem[: NAME_LENGTH - len(" 1000")].strip()
    names = (f"{stem} {number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if not rows.filter(name=name).exists())


def _with_implied(settings: dict[str, Any]) -> dict[str, Any]:
    """Add that a sentence limit which the user gives cuts dialogues too, unless they say not."""
    if settings.get("sentences") is None:
        return settings
    return {"cuts_dialogues": True} | settings


def _take_places_away(campaign: Campaign) -> None:
    """Bring every question down to the campaign's new, lower quota. Needs the campaign's lock.

    A set in hand that would overfill a question loses its lease. It is still paid, and its
    answers count where there is room.
    """
    cast = campaign.questions.aggregate(most=Max("counted", default=0))["most"]
    if campaign.quota < cast:
        message = _("A question has %(votes)s votes already, so this cannot go below %(votes)s.")
        raise ValidationError({"quota": message % {"votes": cast}})
    overfull = campaign.questions.filter(held__gt=campaign.quota - F("counted"))
    overfull_ids = set(overfull.values_list("id", flat=True))
    leases = campaign.sets.exclude(expires=None).values_list("id", "held_ids")
    ending = [pk for pk, held_ids in leases if overfull_ids.intersection(held_ids)]
    places.end_leases(campaign, campaign.sets.filter(id__in=ending))
    campaign.questions.filter(quota__gt=campaign.quota).update(quota=campaign.quota)


def _validate(campaign: Campaign) -> None:
    cases = campaign.cases
    if not isinstance(cases, list) or not cases or any(case not in CASES for case in cases):
        raise ValidationError({"cases": _("Choose one or more of ガ, ヲ and ニ.")})
    campaign.cases = [case for case in CASES if case in cases]
    for name in ("confidence", "fee"):
        if math.isnan(getattr(campaign, name)):  # no validator of a range refuses NaN
            raise ValidationError({name: _("Enter a number.")})
    if campaign.rule == Campaign.Rule.ASSISTED and campaign.quota < FEWEST_BACKERS:
        message = _("The assisted rule needs at least two votes per question, since people decide.")
        raise ValidationError({"rule": message})
    campaign.full_clean()
