"""Erasing workers' personal data. Their ticks, codes and pseudonyms stay."""

import secrets
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import connection, transaction
from django.db.models import Q, QuerySet, TextField, Value
from django.db.models.functions import MD5, Concat, Left
from django.utils.translation import gettext as _

from annotation.models import Campaign, Event, Vote, VoteSet
from annotation.selectors.claims import ERASED
from annotation.selectors.personal_data import Subject, holds
from annotation.services.turns import in_turns

SETS_AT_ONCE = 100
CHECKPOINT_MILLISECONDS = 200


def erase(*, subject: Subject, user: User | None) -> None:
    """Erase what one person, or everyone in a closed campaign, typed, and their ids and addresses.

    An id or an address becomes a token that nothing leads back from. Equal ones stay equal, so
    joins, payouts and decisions do not change. If it is interrupted, it can be run again.
    """
    campaign = Campaign.objects.get(id=subject.campaign.id)
    if subject.is_everyone and campaign.state != Campaign.State.CLOSED:
        raise ValidationError(_("Close the campaign before you erase everyone's data."))
    salt = secrets.token_hex()  # forgotten when this returns
    _update(subject.typed_votes(), other_text="")
    # A file's digest covers its ids, so it would confirm a guess at the erased one.
    files = campaign.result_files.filter(id__in=subject.claims().values("file"))
    _update(files, digest=_token("digest", salt))
    _update(subject.claims(), marketplace_id=_token("marketplace_id", salt))
    _update(subject.participant_links(), participant=_token("participant", salt))
    _erase_addresses(subject, salt)
    details = {} if subject.is_everyone else {"worker": ", ".join(subject.pseudonyms)}
    campaign.events.create(user=user, action=Event.Action.ERASED, details=details)
    if connection.vendor == "sqlite":
        transaction.on_commit(_empty_write_ahead_log)


def _erase_addresses(subject: Subject, salt: str) -> None:
    """Replace the subject's digests wherever they stand, as a neighbour's is the same one."""
    token = _token("address", salt, length=16)
    theirs = holds("address")
    if not subject.is_everyone:
        theirs &= Q(address__in=subject.addresses())
    sets = subject.campaign.sets.filter(theirs).order_by("address")
    for ids in in_turns(sets.values_list("id", flat=True), SETS_AT_ONCE):
        with transaction.atomic():
            Vote.objects.filter(holds("address"), vote_set__in=ids).update(address=token)
            VoteSet.objects.filter(id__in=ids).update(address=token)
    _update(subject.campaign.workers.filter(theirs), address=token)


def _empty_write_ahead_log() -> None:
    """Overwrite the old pages, which SQLite keeps in its files until a checkpoint.

    Writers wait for this, so it soon gives way to a long reader. A later checkpoint then does it.
    """
    with connection.cursor() as cursor:
        (usual,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout = {CHECKPOINT_MILLISECONDS}")
        try:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual}")


def _token(field: str, salt: str, length: int = 39) -> Left:
    # MD5 is the one digest that both databases have built in. It hides all that the salt does.
    digest = MD5(Concat(Value(salt), field, output_field=TextField()))
    return Left(Concat(Value(ERASED), digest, output_field=TextField()), length)


def _update(rows: QuerySet[Any], **values: object) -> None:
    for ids in in_turns(rows.values_list("id", flat=True)):
        rows.model.objects.filter(id__in=ids).update(**values)
