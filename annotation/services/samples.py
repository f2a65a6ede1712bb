"""Ready-made campaigns for a first visit."""

from importlib.resources import files

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from annotation.models import Campaign
from annotation.selectors.simulations import Crowd
from annotation.services.campaigns import create_campaign, unused_name
from annotation.services.simulations import start_simulation
from annotation.services.texts.uploads import upload_files

SAMPLES = files("annotation") / "samples"


@transaction.atomic
def create_sample(*, user: User) -> Campaign:
    """Create a campaign in which one vote decides, so that a newcomer's answers become labels."""
    campaign = create_campaign(
        user=user, name=unused_name(_("Sample")), quota=1, threshold=1, quality_control=False
    )
    with (SAMPLES / "sample.txt").open("rb") as text:
        upload_files(
            campaign=campaign, files=[("sample.txt", text)], unit="paragraph", opens_campaign=True
        )
    return campaign


def create_simulated(*, user: User) -> Campaign:
    """Create a simulation that fills every chart. Its answers are model-labelled."""
    with (SAMPLES / "labelled.knp").open("rb") as corpus:
        return start_simulation(
            user=user,
            files=[("labelled.knp", corpus)],
            crowd=Crowd(spammers=0.15, model_labelled=True),
            name=unused_name(_("Simulated sample")),
        ).campaign
