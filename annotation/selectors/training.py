"""A campaign's corpora and models, and who may use them."""

from django.contrib.auth.models import User
from django.db.models import QuerySet

from annotation.models import Campaign, Corpus, Job, Ranking, Role, Runner, Task, TrainedModel
from annotation.selectors.accounts import campaigns_of, role_in
from nlp.training.extra import has_extra

TRAINERS = (Role.MANAGER, Role.RESEARCHER)


def can_train() -> bool:
    """The extra may be installed only where the training runner is, which may be down now."""
    return has_extra() or Runner.objects.filter(queue=Job.Queue.TRAINING).exists()


def models_of(campaign: Campaign) -> QuerySet[TrainedModel]:
    related = ("job", "user", "release", "expert", "examples", "dev", "test", "source")
    return campaign.trained_models.select_related(*related).order_by("-id")


def finished_models(campaign: Campaign) -> QuerySet[TrainedModel]:
    return models_of(campaign).filter(scores__isnull=False)


def usable_corpora(campaign: Campaign, task: Task) -> QuerySet[Corpus]:
    return campaign.corpora.filter(task=task, counts__isnull=False).order_by("-id")


def resolvers_for(user: User) -> QuerySet[TrainedModel]:
    """The finished ones, in every campaign whose models the user may see."""
    campaigns = campaigns_of(user).filter(role__in=TRAINERS)  # type: ignore[misc]
    found = TrainedModel.objects.filter(
        campaign__in=campaigns.values("id"), task=Task.ARGUMENTS, scores__isnull=False
    )
    return found.select_related("campaign", "release").order_by("-id")


def may_change(thing: TrainedModel | Corpus, user: User) -> bool:
    """A researcher stops and removes only their own."""
    return thing.user_id == user.id or role_in(thing.campaign, user) == Role.MANAGER


def latest_ranking(campaign: Campaign) -> Ranking | None:
    rankings = Ranking.objects.filter(job__campaign=campaign).select_related("job", "model")
    return rankings.order_by("id").last()
