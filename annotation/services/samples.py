"""A ready-made campaign for a first visit."""

from importlib.resources import files

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from annotation.models import Campaign
from annotation.services.campaigns import create_campaign
from annotation.services.uploading import upload_files

SAMPLES = files("annotation") / "samples"


@transaction.atomic
def create_sample(*, user: User) -> Campaign:
    """One vote decides, so that a newcomer's own answers become labels to download."""
    campaign = create_campaign(user=user, name=_unused_name(_("Sample")), quota=1, threshold=1)
    with (SAMPLES / "sample.txt").open("rb") as text:
        upload_files(
            campaign=campaign, files=[("sample.txt", text)], unit="paragraph", opens_campaign=True
        )
    return campaign


def _unused_name(stem: str) -> str:
    name, number = stem, 1
    while Campaign.objects.filter(name=name).exists():
        number += 1
        name = f"{stem} {number}"
    return name
