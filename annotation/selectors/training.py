"""A campaign's corpora and models, and who may use them."""

from django.contrib.auth.models import User
from django.db.models import QuerySet

from annotation.models import (
    Campaign,
    Corpus,
    Job,
    Ranking,
    Role,
    Runner,
    SuggestionSet,
    Task,
    TrainedModel,
)
from annotation.selectors.accounts import campaigns_of, role_in
from nlp.training.extra import has_extra

TRAINERS = (Role.MANAGER, Role.RESEARCHER)


def can_train() -> bool:
    """Whether PyTorch is here, or wherever a training runner is or has been."""
    return has_extra() or Runner.objects.filter(queue=Job.Queue.TRAINING).exists()


def models_of(campaign: Campaign) -> QuerySet[TrainedModel]:
    related = ("job", "user", "release", "expert", "examples", "dev", "test", "source")
    return campaign.trained_models.select_related(*related).order_by("-id")


def finished_models(campaign: Campaign) -> QuerySet[TrainedModel]:
    return models_of(campaign).filter(scores__isnull=False)


def usual_role_model(campaign: Campaign, user: User) -> TrainedModel | None:
    """The user's own newest, or else the campaign's first, which no colleague's trial replaces."""
    role_models = finished_models(campaign).filter(task=Task.ROLES)
    return role_models.filter(user=user).first() or role_models.last()


def usable_corpora(campaign: Campaign, task: Task) -> QuerySet[Corpus]:
    return campaign.corpora.filter(task=task, counts__isnull=False).order_by("-id")


def resolvers_for(user: User) -> QuerySet[TrainedModel]:
    """The finished resolvers of every campaign whose models the user may see."""
    campaigns = campaigns_of(user).filter(role__in=TRAINERS)  # type: ignore[misc]
    found = TrainedModel.objects.filter(
        campaign__in=campaigns.values("id"), task=Task.ARGUMENTS, scores__isnull=False
    )
    return found.select_related("campaign", "release").order_by("-id")


def may_change(thing: TrainedModel | Corpus | SuggestionSet, user: User) -> bool:
    """Whether the user may stop or remove it: a manager any, and a researcher their own."""
    return thing.user_id == user.id or role_in(thing.campaign, user) == Role.MANAGER


def latest_ranking(campaign: Campaign) -> Ranking | None:
    rankings = Ranking.objects.filter(job__campaign=campaign).select_related(
        "job", "model", "suggestions"
    )
    return rankings.order_by("id").last()
