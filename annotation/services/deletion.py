"""Deleting a campaign, with all its rows and files.

It vanishes at once. Its rows then go in short transactions, so that other campaigns' workers do
not wait, and whatever a request has no time for is left to the job runner.
"""

import logging
import math
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from django.contrib.auth.models import Permission, User
from django.core.exceptions import ValidationError
from django.db.models import SET_NULL, ForeignObjectRel, Model, QuerySet
from django.utils.translation import gettext as _

from annotation.models import (
    Campaign,
    Corpus,
    Job,
    Publication,
    Release,
    SuggestionSet,
    TrainedModel,
    Upload,
)
from annotation.models.tokens import new_token
from annotation.selectors.accounts import ADD_CAMPAIGN, may_create_campaigns
from annotation.selectors.contents import holds_work
from annotation.services.jobs import lifecycle
from annotation.services.turns import turns
from annotation.services.voting import places

logger = logging.getLogger(__name__)

BATCH = 200  # rows a statement
SLICE_SECONDS = 0.1  # one transaction's length
FILES: dict[type[Model], Callable[[Any], list[Path]]] = {
    Upload: lambda upload: [upload.folder],
    Release: lambda release: [release.path, release.completed_path],
    Corpus: lambda corpus: [corpus.path],
    SuggestionSet: lambda suggestion_set: [suggestion_set.path],
    TrainedModel: lambda model: [model.folder.parent],
}


def delete_campaign(
    *, campaign: Campaign, user: User | None = None, typed_name: str = "", seconds: float = 2
) -> None:
    """Delete the campaign for good, spending about `seconds` on its rows.

    If it has votes or reviews, `typed_name` must be its name. A user who is left with no
    campaign to manage may still create their next one.
    """
    with places.locked(campaign.id) as campaign:
        if typed_name.split() != campaign.name.split() and holds_work(campaign):
            raise ValidationError(_("To delete this campaign, give its name exactly."))
        logger.warning("Deleting campaign %s, %r, for %s", campaign.id, campaign.name, user or "-")
        campaign.deleted, campaign.state = True, Campaign.State.CLOSED
        campaign.name = campaign.link = new_token()  # frees the name, and ends the link
        campaign.unassessed, campaign.settled_to = False, None  # leaves the job runner no work
        campaign.save()
        campaign.sets.filter(submitted=None).delete()
        campaign.memberships.all().delete()
        if user and not may_create_campaigns(user):
            user.user_permissions.add(Permission.objects.get(codename=ADD_CAMPAIGN))
        campaign.invitations.all().delete()
        Publication.objects.filter(release__campaign=campaign).delete()
        for job in campaign.jobs.filter(state__in=Job.UNFINISHED):
            lifecycle.cancel(job)
    _purge(campaign.id, time.monotonic() + seconds)


def purge_deleted(seconds: float = math.inf) -> None:
    """Go on removing the rows of deleted campaigns, for about `seconds`."""
    deadline = time.monotonic() + seconds
    for campaign_id in Campaign.objects.filter(deleted=True).values_list("id", flat=True):
        _purge(campaign_id, deadline)


@contextmanager
def deleted_on_failure(campaign: Campaign) -> Iterator[None]:
    """Take a new campaign back if setting it up fails.

    A transaction would do that too, but would lock SQLite while large files are copied.
    """
    try:
        yield
    except BaseException:
        creator = User.objects.filter(memberships__campaign=campaign).first()
        delete_campaign(campaign=campaign, user=creator)
        raise


def _purge(campaign_id: int, deadline: float) -> None:
    with suppress(Campaign.DoesNotExist):  # another process has finished it
        for _turn in turns():
            if time.monotonic() >= deadline or _purge_a_slice(campaign_id):
                return


def _purge_a_slice(campaign_id: int) -> bool:
    """Delete for one short transaction. Returns whether the campaign is gone."""
    with places.locked(campaign_id):
        end = time.monotonic() + SLICE_SECONDS
        for _batch in _delete_in_batches(Campaign.objects.filter(id=campaign_id), ()):
            if time.monotonic() > end:
                return False
    return True


def _delete_in_batches(rows: QuerySet[Any], above: tuple[type[Model], ...]) -> Iterator[None]:
    """Delete the rows, and before them all that refer to them. Yields after each batch.

    `above` are the tables that led here. It follows the foreign keys, also those that protect
    votes from every other deletion, so a new table needs no mention.
    """
    above = (*above, rows.model)
    table = rows.model._base_manager
    while ids := list(rows.values_list("pk", flat=True)[:BATCH]):
        for relation in _references_to(rows.model):
            key, other = relation.field, relation.field.model
            referring = other._base_manager.filter(**{f"{key.name}__in": ids})
            if relation.on_delete is SET_NULL or (key.null and other in above):
                referring.update(**{key.name: None})
            else:
                yield from _delete_in_batches(referring, above)
        batch = table.filter(pk__in=ids)
        if paths_of := FILES.get(rows.model):
            for path in [path for row in batch for path in paths_of(row)]:
                _remove(path)
        batch.delete()
        yield


def _references_to(model: type[Model]) -> list[ForeignObjectRel]:
    fields = model._meta.get_fields(include_hidden=True)
    return [f for f in fields if isinstance(f, ForeignObjectRel) and not f.many_to_many]


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)
