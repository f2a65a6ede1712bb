"""What a campaign holds, so that whoever deletes it can be told what goes."""

from typing import NamedTuple

from django.utils import timezone

from annotation.models import Campaign, Review, Vote


class Contents(NamedTuple):
    documents: int
    questions: int
    votes: int  # of any standing
    reviews: int
    completion_codes: int
    sets_in_hand: int
    releases: int
    public_releases: int
    models: int


def contents_of(campaign: Campaign) -> Contents:
    return Contents(
        documents=campaign.documents.count(),
        questions=campaign.questions.count(),
        votes=Vote.objects.filter(worker__campaign=campaign).count(),
        reviews=Review.objects.filter(question__campaign=campaign).count(),
        completion_codes=campaign.sets.exclude(code=None).count(),
        sets_in_hand=campaign.sets.filter(expires__gt=timezone.now()).count(),
        releases=campaign.releases.count(),
        public_releases=campaign.releases.exclude(publication=None).count(),
        models=campaign.trained_models.count(),
    )


def holds_work(campaign: Campaign) -> bool:
    """Whether anyone has voted in it or reviewed one of its questions."""
    return (
        Vote.objects.filter(worker__campaign=campaign).exists()
        or Review.objects.filter(question__campaign=campaign).exists()
    )
