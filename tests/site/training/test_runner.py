"""Training through a real Celery worker, as `darega runner --queue training` starts it."""

import io
import os
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import psutil
import pytest
from django.db import connection
from django.urls import reverse

from annotation.models import Job, Task
from annotation.services.training import predictions, trainings
from benchmarks.servers import wait_until
from nlp.resolver.cards import read_card
from tests.nlp import tiny_models
from tests.site.teams import bearer, browser_of, member

# The runner's own start-up would choose the home's database, and not the test's.
RUNNER = """
import django
from django.conf import settings
from annotation.config import settings as own
settings.configure(**{{n: getattr(own, n) for n in dir(own) if n.isupper()}} | {changes!r})
django.setup()
from annotation.cli.runner import app
app(["--queue", "training"])
"""


@pytest.fixture
def start_runner(settings, tmp_path):
    database = {k: str(v) if k == "NAME" else v for k, v in connection.settings_dict.items()}
    changes = {"DATABASES": {"default": database | {"TEST": {}}}}
    started = []

    def start():
        command = [sys.executable, "-c", RUNNER.format(changes=changes)]
        environment = os.environ | {"DAREGA_HOME": str(settings.HOME)}
        started.append(subprocess.Popen(command, env=environment, cwd=tmp_path))
        return started[-1]

    yield start
    for runner in started:
        runner.terminate()
        runner.wait(30)


def until(row, condition):
    def holds():
        row.refresh_from_db()
        assert not row.job.error
        return condition()

    wait_until(holds, seconds=240)


def has_torch(pid):
    return "libtorch" in Path(f"/proc/{pid}/maps").read_text()


def trainers(runner):
    return [child.pid for child in psutil.Process(runner.pid).children() if has_torch(child.pid)]


@pytest.mark.skipif(sys.platform != "linux", reason="It looks at processes through /proc")
def test_a_model_learns_a_release_and_answers_while_another_training_is_interrupted(
    story_release, start_runner, encoder, client, tmp_path
):
    campaign = story_release.campaign
    researcher = member(campaign, "researcher")
    browser, headers = browser_of(researcher), bearer(researcher)
    choices = {"release": story_release.id, "encoder": encoder, "epochs": 12, "learning_rate": 0.01}
    page = browser.post(reverse("models", args=[campaign.id]), choices, follow=True)
    assert "data-no-runner>" in page.text
    model, runner = campaign.trained_models.get(), start_runner()
    until(model, lambda: model.job.finished)

    # Each ending has another subject, so a model that had not learned would get about a third.
    assert model.scores["test"]["ガ:zero"]["gold"] >= 10
    assert model.scores["test"]["ガ:zero"]["f1"] >= 0.9
    losses = [loss for _, loss, _ in model.progress["curve"]]
    assert losses[-1] < losses[0] / 5
    assert not has_torch(runner.pid)
    download = client.get(
        reverse("api-model-download", args=[campaign.id, model.id]), headers=headers
    )
    zipfile.ZipFile(io.BytesIO(download.getvalue())).extractall(tmp_path)
    assert read_card(tmp_path / model.name).test == model.scores["test"]

    # With more trainings than the runner has threads, a prediction still gets its turn.
    owner = {"campaign": campaign, "user": researcher, "task": Task.ARGUMENTS}
    long = trainings.start_training(**owner, release=story_release, epochs=200)
    until(long, lambda: long.progress)
    queued = [trainings.start_training(**owner, release=story_release) for _ in range(3)]
    (trainer,) = trainers(runner)
    os.kill(trainer, signal.SIGSTOP)  # so that it cannot finish first
    try:
        text = tiny_models.story("先生", "本", "また来てください。")
        prediction = predictions.ask(model=model, user=researcher, text=text)
        until(prediction, lambda: prediction.results)
        assert prediction.results[-1]["argument"] == {"kind": "reader"}
        assert "読者" in browser.get(page.request["PATH_INFO"]).text
        for other in [*queued, long]:
            trainings.cancel_training(model=other, user=researcher)
    finally:
        os.kill(trainer, signal.SIGCONT)
    wait_until(lambda: not psutil.pid_exists(trainer))
    long.refresh_from_db()
    assert (long.job.state, long.scores) == (Job.State.CANCELLED, None)
    assert list(long.folder.glob("checkpoint*"))

    # Its process is killed while it loads. The next attempt goes on from the checkpoint.
    before = long.progress
    trainings.resume_training(model=long, user=researcher)
    os.kill(wait_until(lambda: trainers(runner))[0], signal.SIGKILL)
    until(long, lambda: long.progress != before)
    assert long.job.attempt == 2
    assert long.progress["step"] > before["step"]
    assert long.progress["curve"][: len(before["curve"])] == before["curve"]
