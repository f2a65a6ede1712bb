"""A worker's practice before their first set."""

from annotation.models import Campaign
from annotation.models.tokens import digest
from annotation.services import places


def record_practice(*, campaign: Campaign, worker_key: str, score: int) -> bool:
    """Whether the worker has passed. Only a first try counts, since it shows the answers."""
    with places.locked(campaign.id):
        worker, _ = campaign.workers.get_or_create(key_digest=digest(worker_key))
        if worker.practice_score is None:
            worker.practice_score = score
            worker.save(update_fields=["practice_score"])
    return worker.practice_score >= campaign.pass_mark
