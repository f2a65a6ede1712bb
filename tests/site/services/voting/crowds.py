"""Workers who take their time, and come from their own addresses."""

from datetime import timedelta

from django.utils import timezone

from annotation.models import Campaign, VoteSet, Worker
from annotation.models.tokens import digest
from annotation.services.campaigns import set_state
from annotation.services.voting.answers import Answer, submit_set
from annotation.services.voting.screening import assess
from tests.site import builders
from tests.site.builders import questions_of


def campaign_on(texts, **settings):
    """An open campaign with quality control, on raw text."""
    campaign = builders.draft_campaign(**{"quality_control": True} | settings)
    builders.imported(campaign, "\n".join(texts), "texts.txt", unit="line")
    return set_state(campaign=campaign, user=None, state=Campaign.State.OPEN)


def always(answer):
    """Choose a kind of option, or the option at a position."""
    return lambda question: question.kinds.index(answer) if isinstance(answer, str) else answer


def at_random(rng):
    return lambda question: rng.randrange(len(question.kinds))


def work(campaign, name, choose, *, sets=100, seconds=10, address=None):
    """Answer sets while there are any, with an assessment after each. Returns the worker."""
    for _ in range(sets):
        vote_set = builders.start_practised(campaign, name, name if address is None else address)
        if not isinstance(vote_set, VoteSet):
            break
        questions = questions_of(vote_set)
        shown = timezone.now() - timedelta(seconds=seconds * len(questions))
        VoteSet.objects.filter(id=vote_set.id).update(shown=shown)
        submit_set(vote_set=vote_set, answers=[Answer((choose(q),)) for q in questions])
        assess(campaign.id)
    return campaign.workers.get(key_digest=digest(name))


def state_of(worker):
    return Worker.objects.get(id=worker.id).state


def standings(worker):
    return set(worker.votes.exclude(standing="check").values_list("standing", flat=True))
