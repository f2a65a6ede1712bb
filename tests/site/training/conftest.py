"""A tiny encoder, and campaigns whose releases it can learn in seconds."""

import io
import json
import shutil

import pytest

from annotation.models import Campaign, Task
from annotation.services import campaigns
from annotation.services.jobs.runner import see_through
from annotation.services.training import corpora
from annotation.services.voting.answers import Answer, submit_set
from nlp.training.extra import has_extra
from tests.nlp import tiny_models
from tests.site import builders
from tests.site.builders import questions_of
from tests.site.teams import released


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    if not has_extra():
        pytest.skip("The extra train is not installed")
    return str(tiny_models.write_encoder(tmp_path_factory.mktemp("tiny") / "tiny-bert"))


@pytest.fixture(autouse=True)
def listed_encoder(settings, monkeypatch, encoder):
    settings.ENCODERS = [encoder]
    monkeypatch.setenv("DAREGA_TRAINING_THREADS", "1")


@pytest.fixture(scope="session")
def expert_archive(tmp_path_factory):
    folder = tiny_models.write_corpus(tmp_path_factory.mktemp("expert") / "corpus")
    return shutil.make_archive(folder, "zip", folder)


@pytest.fixture
def story_campaign(manager):
    """An open campaign about the tiny stories, each with its last subject omitted."""
    campaign = builders.draft_campaign(manager, quota=1, set_size=100)
    texts = (json.dumps({"text": text}) for text, *_ in tiny_models.stories())
    builders.imported(campaign, "\n".join(texts), "stories.jsonl")
    return campaigns.set_state(campaign=campaign, user=manager, state=Campaign.State.OPEN)


@pytest.fixture
def story_release(story_campaign):
    subjects = {text: subject for text, *_, subject in tiny_models.stories()}

    def answer(question):
        subject = subjects[question.document.text]
        wanted = {"著者": "author", "読者": "reader"}.get(subject, subject)
        names = [question.text_at(o.start, o.end) or o.kind for o in question.options]
        return Answer((names.index(wanted if wanted in names else "none"),))

    while story_campaign.questions.filter(started=False).exists():
        vote_set = builders.start(story_campaign)
        submit_set(vote_set=vote_set, answers=[answer(q) for q in questions_of(vote_set)])
    return released(story_campaign)


@pytest.fixture
def add_corpus(manager):
    def add(campaign, name, content, task=Task.ROLES):
        corpus = corpora.upload_corpus(
            campaign=campaign, user=manager, task=task, name=name, content=io.BytesIO(content)
        )
        see_through(corpus.job)
        corpus.refresh_from_db()
        return corpus

    return add
