"""Trying a model on a user's own text or examples."""

from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.models import Job, Prediction, Task, TrainedModel
from annotation.services.jobs import lifecycle
from annotation.services.training import model_cache
from annotation.services.training.trainings import refuse_without_extra
from nlp.document import RawDocument
from nlp.resolver.cards import BUILTIN
from nlp.resolver.records import Argument, to_records

LONGEST_TEXT = 10_000
LONGEST_PHRASE = 200
MOST_EXAMPLES = 1000
KEPT_FOR = timedelta(days=1)


def resolve_now(text: str) -> list[dict[str, Any]]:
    """A text's argument records by the built-in resolver, which is loaded on first use."""
    with model_cache.in_use:
        return to_records(*_resolve(BUILTIN, RawDocument("", text)))


def ask(
    *,
    model: TrainedModel,
    user: User,
    text: str = "",
    role_model: TrainedModel | None = None,
    examples: Sequence[dict[str, str]] = (),
) -> Prediction:
    """Queue a prediction. A role model takes examples.

    A resolver takes a text, and a role model if its arguments are to have roles.
    """
    refuse_without_extra()
    if model.scores is None:
        raise ValidationError(_("This model's training has not finished."))
    if model.task == Task.ROLES:
        if text or role_model or not examples:
            raise ValidationError(_("A role model needs a predicate and an argument, not a text."))
    elif examples or not text.strip():
        raise ValidationError(_("A resolver needs a text, and nothing else."))
    with transaction.atomic():
        return model.predictions.create(
            job=lifecycle.queue(campaign=model.campaign, kind=Job.Kind.PREDICT),
            user=user,
            text=text,
            examples=list(examples),
            role_model=role_model,
        )


def run_prediction(job: Job) -> None:
    prediction = job.prediction
    with model_cache.in_use:
        results = _roles(prediction) if prediction.examples else _arguments(prediction)
    with transaction.atomic():
        lifecycle.finish(job)
        Prediction.objects.filter(id=prediction.id).update(results=results)


def forget_old_predictions() -> None:
    """Delete the predictions, with their texts, that are older than `KEPT_FOR`."""
    old = Job.objects.filter(prediction__isnull=False, created__lt=timezone.now() - KEPT_FOR)
    if old.exists():
        old.delete()


def _resolve(folder: Path, given: RawDocument) -> tuple[RawDocument, list[Argument]]:
    """The document with its turns, if it is a dialogue, and its arguments."""
    from nlp.intake.pipeline import as_found  # the site loads no reader until it is used

    document = as_found(given).raw
    return document, model_cache.resolver_in(folder).predict([document])[0]


def _arguments(prediction: Prediction) -> list[dict[str, Any]]:
    given = RawDocument(str(prediction.id), prediction.text)
    document, arguments = _resolve(prediction.model.folder, given)
    roles: Sequence[str | None] = [None] * len(arguments)
    if prediction.role_model:
        labeller = model_cache.labeller_in(prediction.role_model.folder)
        roles = labeller.label_arguments(prediction.text, arguments)
    records = to_records(document, arguments)
    return [record | {"role": role} for record, role in zip(records, roles, strict=True)]


def _roles(prediction: Prediction) -> list[dict[str, Any]]:
    from nlp.roles.examples import Example  # the site loads no reader until it is used

    labeller = model_cache.labeller_in(prediction.model.folder)
    roles = labeller.predict([Example(**example) for example in prediction.examples])
    return [x | {"role": role} for x, role in zip(prediction.examples, roles, strict=True)]
