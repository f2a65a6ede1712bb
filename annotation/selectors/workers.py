"""Finding a worker by their key, and reading workers' fitted skills."""

from collections.abc import Collection, Hashable

from annotation.models import Campaign, Worker
from annotation.models.tokens import digest
from nlp.aggregation.skills import NO_FIT, Skills


def worker_with_key(campaign: Campaign, key: str) -> Worker:
    """The worker whose cookie or study holds this key. A newcomer is unsaved, and has no id."""
    key_digest = digest(key)
    # Every set does this several times, and `raw` takes a third as long as `get`.
    statement = "SELECT * FROM annotation_worker WHERE campaign_id = %s AND key_digest = %s"
    known = list(Worker.objects.raw(statement, [campaign.id, key_digest]))
    return known[0] if known else Worker(campaign=campaign, key_digest=key_digest)


def skills_of(campaign: Campaign, worker_ids: Collection[Hashable]) -> Skills:
    """The latest fit of these workers' skills, where the campaign's rule uses one."""
    if campaign.rule == Campaign.Rule.THRESHOLD or not campaign.skill:
        return NO_FIT
    fitted = Worker.objects.filter(id__in=worker_ids)
    rows = fitted.values_list("id", "skill")
    return Skills(campaign.skill, {pk: skill for pk, skill in rows if skill})
