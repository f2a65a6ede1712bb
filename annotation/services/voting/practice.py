"""A worker's practice before their first set."""

from annotation.models import Campaign
from annotation.selectors.workers import worker_with_key
from annotation.services.voting import places


def record_practice(*, campaign: Campaign, worker_key: str, score: int) -> bool:
    """Whether the worker has passed. Only a first try counts, since it shows the answers."""
    with places.locked(campaign.id):
        worker = worker_with_key(campaign, worker_key)
        if worker.practice_score is None:
            worker.practice_score = score
            worker.save()
    return worker.practice_score >= campaign.pass_mark
