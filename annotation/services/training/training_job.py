"""The job that trains a model."""

import shutil
import time
from contextlib import closing
from typing import Any

from django.db import transaction

from annotation.models import Job, Task, TrainedModel
from annotation.services.jobs import lifecycle
from annotation.services.training import training_process
from annotation.services.training.corpora import naming_files
from annotation.services.training.trainings import resolver_settings, role_settings
from nlp.resolver import cards as resolver_cards
from nlp.roles import cards as role_cards
from nlp.training.extra import require_extra
from nlp.training.folders import CARD


def run_training(job: Job) -> None:
    """Train the job's model, from its checkpoint if it has one, and store its scores."""
    require_extra()
    model = job.trained_model
    rows = TrainedModel.objects.filter(id=model.id)
    card_file = model.folder / CARD
    if not card_file.exists():  # or else it was interrupted after its very end
        names = {corpus.path: corpus.name for corpus in model.corpora}
        if model.release:
            names[model.release.path] = model.release.name
        try:
            with naming_files(names):
                _train(job, model)
        finally:
            # A training that is stopped saves a checkpoint, even after its campaign has gone.
            if not rows.filter(campaign__deleted=False).exists():
                shutil.rmtree(model.folder.parent, ignore_errors=True)
    if not card_file.exists():
        raise lifecycle.CrashedError
    card = (role_cards if model.task == Task.ROLES else resolver_cards).read_card(model.folder)
    scores = {
        split: score._asdict() if isinstance(score, role_cards.Score) else score
        for split, score in (("dev", card.dev), ("test", card.test))
    }
    with transaction.atomic():
        lifecycle.finish(job)
        rows.update(
            progress=(model.progress or {}) | {"curve": card.curve, "seconds_left": 0},
            scores=scores,
            size=sum(path.stat().st_size for path in model.folder.rglob("*")),
        )


def _train(job: Job, model: TrainedModel) -> None:
    package = "nlp.roles" if model.task == Task.ROLES else "nlp.resolver"
    saved = 0.0
    with closing(training_process.follow(package, model.folder, **_arguments(model))) as steps:
        for progress in steps:
            if progress:
                job.progress, model.progress = progress.step / progress.steps, progress._asdict()
            if time.monotonic() - saved >= lifecycle.REPORT_SECONDS:
                with transaction.atomic():
                    lifecycle.confirm(job)
                    model.save(update_fields=["progress"])
                saved = time.monotonic()


def _arguments(model: TrainedModel) -> dict[str, Any]:
    if model.task == Task.ROLES:
        files = {name: getattr(model, name) for name in ("examples", "dev", "test", "source")}
        paths = {name: corpus.path for name, corpus in files.items() if corpus}
        return {"settings": role_settings(model), **paths}
    return {
        "settings": resolver_settings(model),
        "expert": [model.expert.path] if model.expert else [],
        "crowd": [model.release.path] if model.release else [],
    }
