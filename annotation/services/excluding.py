"""Which of a campaign's questions are asked."""

from django.db.models import Q

from annotation.models import Campaign, Document, Question
from annotation.services import places


def set_excluded(*, target: Question | Document, excluded: bool) -> None:
    """Leave a question or a whole document out of sets and releases. Its votes are kept."""
    with places.locked(target.campaign_id) as campaign:
        target.excluded = excluded
        target.save(update_fields=["excluded"])
        refresh_asked(campaign)


def refresh_asked(campaign: Campaign) -> None:
    wanted = Q(excluded=False, document__excluded=False, document__upload__ready=True)
    campaign.questions.filter(~wanted, asked=True).update(asked=False)
    campaign.questions.filter(wanted, asked=False).update(asked=True)
