"""Making a release public, and private again. Its archive is never touched."""

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from annotation.models import Event, Release
from annotation.models.releases import Publication
from annotation.selectors.releases import typed_text_in
from annotation.services.voting import places


def make_public(
    *, release: Release, user: User, citation: str, licence: str = "", typed_text_read: bool = False
) -> Publication:
    """Give the release a page that anyone can download it from, or change that page's terms.

    The licence is the one in its data card, if that states one. If the release holds text that
    workers typed, the caller must first show it and then set `typed_text_read`.
    """
    if not release.sha256:
        raise ValidationError(_("This release is not written yet."))
    if release.licence and licence.strip() not in ("", release.licence):
        raise ValidationError(
            _("This release's data card states its licence. For another, publish a new release.")
        )
    publication = Publication(
        release=release, licence=release.licence or licence, citation=citation
    )
    publication.clean_fields()
    is_public = Publication.objects.filter(release=release).exists()
    if not (is_public or typed_text_read) and any(typed_text_in(release)):
        raise ValidationError(
            _("This release holds text that workers typed. Read it, and confirm that you have.")
        )
    with places.locked(release.campaign_id) as campaign:
        publication.save()
        details = {"release": release.number, "licence": publication.licence}
        campaign.events.create(user=user, action=Event.Action.MADE_PUBLIC, details=details)
    return publication


def make_private(*, release: Release, user: User) -> None:
    with places.locked(release.campaign_id) as campaign:
        deleted, _kinds = Publication.objects.filter(release=release).delete()
        if deleted:
            details = {"release": release.number}
            campaign.events.create(user=user, action=Event.Action.MADE_PRIVATE, details=details)
