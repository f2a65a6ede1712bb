"""Making a release public, and private again. Its archive is never touched."""

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from annotation.models import Event, Release
from annotation.models.releases import Publication
from annotation.services.voting import places


def make_public(*, release: Release, user: User, licence: str, citation: str) -> Publication:
    """On a public release, this replaces the licence and the citation."""
    if not release.sha256:
        raise ValidationError(_("This release is not written yet."))
    publication = Publication(release=release, licence=licence, citation=citation)
    publication.clean_fields()
    with places.locked(release.campaign_id) as campaign:
        publication.save()
        details = {"release": release.number, "licence": licence}
        campaign.events.create(user=user, action=Event.Action.MADE_PUBLIC, details=details)
    return publication


def make_private(*, release: Release, user: User) -> None:
    with places.locked(release.campaign_id) as campaign:
        deleted, _kinds = Publication.objects.filter(release=release).delete()
        if deleted:
            details = {"release": release.number}
            campaign.events.create(user=user, action=Event.Action.MADE_PRIVATE, details=details)
