"""Recording what a worker does before their first set: their consent and their practice."""

from annotation.models import Campaign
from annotation.selectors.lessons import consent_digest, failed_practice
from annotation.selectors.workers import worker_with_key
from annotation.services.voting import places


def record_consent(*, campaign_id: int, worker_key: str, text_digest: str) -> None:
    """Record that the worker accepted the consent text, unless it has changed since they saw it."""
    with places.locked(campaign_id) as campaign:
        if not campaign.consent_text or text_digest != consent_digest(campaign):
            return
        consent, _created = campaign.consents.get_or_create(
            text=campaign.consent_text, defaults={"version": lambda: campaign.consents.count() + 1}
        )
        worker = worker_with_key(campaign, worker_key)
        if not worker.id:
            worker.save()
        consent.acceptances.get_or_create(worker=worker)


def record_practice(
    *, campaign: Campaign, worker_key: str, score: int, seconds: int | None = None
) -> bool:
    """Record a worker's practice, and return whether they have passed.

    Only a first try counts, since it shows the answers.
    """
    with places.locked(campaign.id):
        worker = worker_with_key(campaign, worker_key)
        if worker.practice_score is None:
            worker.practice_score, worker.practice_seconds = score, seconds
            worker.save()
    return not failed_practice(campaign, worker)
