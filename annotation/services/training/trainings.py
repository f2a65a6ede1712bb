"""Starting, stopping, resuming and removing a model's training."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from annotation.models import Campaign, Event, Job, Task, TrainedModel
from annotation.selectors.jobs import worded
from annotation.selectors.training import can_train, may_change
from annotation.services.jobs import lifecycle
from annotation.services.voting import places
from nlp.extras import missing_extra
from nlp.problems import InputError
from nlp.resolver import settings as resolver
from nlp.roles import settings as roles

SHARED = ("encoder", "epochs", "learning_rate")
CHOICES = {
    Task.ARGUMENTS: (
        *("release", "expert", "regime", *SHARED),
        *("threshold", "soft_targets", "coreference"),
    ),
    Task.ROLES: ("examples", "dev", "test", "method", *SHARED, "source"),
}


def start_training(*, campaign: Campaign, user: User, task: Task, **choices: Any) -> TrainedModel:
    """Queue a training. Of the task's `CHOICES`, those left empty get their usual values."""
    refuse_without_extra()
    model = TrainedModel(campaign=campaign, user=user, task=task, **choices)
    model.encoder = model.encoder or settings.ENCODERS[0]
    if model.encoder not in settings.ENCODERS:
        raise ValidationError({"encoder": _("Choose one of the encoders that this site lists.")})
    with as_refusal():
        (_complete_roles if task == Task.ROLES else _complete_resolver)(model)
    with transaction.atomic():
        model.job = lifecycle.queue(campaign=campaign, kind=Job.Kind.TRAIN)
        model.save()
        campaign.events.create(user=user, action=Event.Action.TRAINED, details={"model": model.id})
    return model


@contextmanager
def as_refusal() -> Iterator[None]:
    """Turn a fault in an input into the refusal that pages and the API show."""
    try:
        yield
    except InputError as error:
        raise ValidationError(worded(error.problem.to_record())) from error


def refuse_without_extra() -> None:
    if not can_train():
        raise ValidationError(worded(missing_extra("train").to_record()))


def cancel_training(*, model: TrainedModel, user: User) -> None:
    """Stop a training after its present step. It keeps a checkpoint."""
    with places.locked(model.campaign_id):
        _refresh_for(model, user)
        lifecycle.cancel(model.job)


def resume_training(*, model: TrainedModel, user: User) -> None:
    refuse_without_extra()
    with places.locked(model.campaign_id) as campaign:
        _refresh_for(model, user)
        if model.job.state in (Job.State.CANCELLED, Job.State.FAILED):
            model.job = lifecycle.queue(campaign=campaign, kind=Job.Kind.TRAIN)
            model.save(update_fields=["job"])


def remove_model(*, model: TrainedModel, user: User) -> None:
    with places.locked(model.campaign_id) as campaign:
        _refresh_for(model, user)
        if not model.job.finished:
            raise ValidationError(_("This model is still being trained. Cancel that first."))
        details = {"model": model.id}
        campaign.events.create(user=user, action=Event.Action.UNTRAINED, details=details)
        campaign.jobs.filter(prediction__model=model).delete()
        model.delete()
    shutil.rmtree(model.folder.parent, ignore_errors=True)


def _given(model: TrainedModel, *names: str) -> dict[str, Any]:
    values = {name: getattr(model, name) for name in (*SHARED, *names)}
    return {name: value for name, value in values.items() if value not in (None, "")}


def resolver_settings(model: TrainedModel) -> resolver.Settings:
    given = resolver.Settings(**_given(model, "regime", "threshold", "soft_targets", "coreference"))
    return resolver.checked(given, has_expert=bool(model.expert), has_crowd=bool(model.release))


def role_settings(model: TrainedModel) -> roles.Settings:
    given = roles.Settings(**_given(model))
    if model.method:
        given = given._replace(model=roles.Model(model.method))
    return roles.checked(given, has_source=bool(model.source))


def _complete_resolver(model: TrainedModel) -> None:
    """Keep only what the regime uses, so that a model is never credited with other data."""
    chosen = resolver_settings(model)
    regime = resolver.Regime(chosen.regime or "")
    model.regime, model.epochs, model.learning_rate = regime, chosen.epochs, chosen.learning_rate
    if not regime.needs_expert:
        model.expert, model.coreference = None, False
    if not regime.needs_crowd:
        model.release, model.threshold, model.soft_targets = None, None, False


def _complete_roles(model: TrainedModel) -> None:
    if not model.examples:
        raise ValidationError({"examples": _("Choose the examples to train on.")})
    if model.examples in (model.dev, model.test):
        raise ValidationError(_("Dev and test examples must not be the training examples."))
    chosen = role_settings(model)
    model.method, model.epochs = chosen.model, chosen.epochs
    model.learning_rate, model.coreference = chosen.learning_rate, False


def _refresh_for(model: TrainedModel, user: User) -> None:
    if not may_change(model, user):
        raise PermissionDenied
    model.refresh_from_db()
