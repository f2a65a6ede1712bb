"""The Models tab and its API. The test plays the job runner."""

import json
import re
import shutil
import subprocess
import sys
from datetime import timedelta
from html import unescape
from io import BytesIO
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone
from typer.testing import CliRunner

from annotation.cli.campaign import app
from annotation.models import Campaign, Job, Prediction, Task, TrainedModel
from annotation.selectors import training as selectors
from annotation.selectors.comparison import tables_of
from annotation.services.jobs import runner
from annotation.services.training import corpora, training_process, trainings
from nlp.questions.records import Span
from nlp.resolver.records import Asked
from tests.nlp import tiny_models
from tests.site import builders
from tests.site.forms import form_of, strict_browser_of
from tests.site.teams import bearer, browser_of, member, released

ROLE_ROWS = [
    f"{verb},{noun}{particle},{role}"
    for verb in ("買った", "帰った")
    for nouns, particle, role in (
        (tiny_models.PEOPLE, "が", "動作主"),
        (tiny_models.THINGS, "を", "対象"),
    )
    for noun in nouns
]


def role_table(rows):
    return "\n".join(["predicate,argument,role", *rows]).encode("cp932")


@pytest.fixture(scope="session")
def resolver_folder(encoder, expert_archive, tmp_path_factory):
    from nlp.resolver.training import train

    out = tmp_path_factory.mktemp("resolver")
    train(tiny_models.quick_settings(encoder), out=out, expert=[Path(expert_archive)])
    return out


@pytest.fixture
def make_resolver(manager, add_corpus, expert_archive, resolver_folder):
    """As if its job had been interrupted just after the model was written."""

    def make(campaign):
        archive = Path(expert_archive).read_bytes()
        expert = add_corpus(campaign, "tiny.zip", archive, Task.ARGUMENTS)
        model = trainings.start_training(
            campaign=campaign, user=manager, task=Task.ARGUMENTS, expert=expert
        )
        model.folder.parent.mkdir(parents=True)
        model.folder.symlink_to(resolver_folder)
        runner.see_through(model.job)
        model.refresh_from_db()
        return model

    return make


def work():
    for queue in Job.Queue:
        for job_id in runner.patrol("runner", queue):
            runner.run_job(job_id)


def test_a_role_model_labels_a_resolvers_arguments(
    make_campaign, make_resolver, manager, manager_client, client, encoder
):
    campaign = make_campaign(1)
    resolver, headers = make_resolver(campaign), bearer(manager)
    files = [
        SimpleUploadedFile(name, role_table(rows))
        for name, rows in (
            ("train.csv", ROLE_ROWS[4:-4]),
            ("test.csv", ROLE_ROWS[:4] + ROLE_ROWS[-4:]),
        )
    ]
    manager_client.post(
        reverse("upload-corpus", args=[campaign.id]), {"task": "roles", "files": files}
    )
    work()
    examples, test = campaign.corpora.filter(task="roles").order_by("id")
    choices = {"examples": examples.id, "test": test.id, "method": "svm", "encoder": encoder}
    manager_client.post(reverse("role-models", args=[campaign.id]), choices)
    work()
    listing = manager_client.get(reverse("role-models", args=[campaign.id])).text
    assert "Accuracy on test.csv" in listing
    assert "1.000" in listing

    def predict(model_id, **body):
        url = reverse("api-predictions", args=[campaign.id, model_id])
        asked = client.post(url, body, "application/json", headers=headers).json()
        assert asked["results"] is None
        work()
        url = reverse("api-prediction", args=[campaign.id, asked["id"]])
        return client.get(url, headers=headers).json()["results"]

    pairs = [{"predicate": verb, "argument": "本を"} for verb in ("買った", "買われた")]
    found = predict(campaign.trained_models.latest("id").id, examples=pairs)
    assert [example["role"] for example in found] == ["対象", None]
    url = reverse("api-predictions", args=[campaign.id, resolver.id])
    for pair, status in ((pairs[0], 409), (pairs[0] | {"lemma": "買う"}, 400)):
        refused = client.post(url, {"examples": [pair]}, "application/json", headers=headers)
        assert refused.status_code == status
    found = predict(resolver.id, text=tiny_models.story("母", "花", "すぐに帰った。"))
    assert [(x["argument"]["text"], x["omitted"], x["role"]) for x in found] == [
        ("母", False, "動作主"),
        ("花", False, "対象"),
        ("母", True, "動作主"),
    ]
    page = reverse("model", args=[campaign.id, resolver.id])
    assert "花 <small>対象</small>" in manager_client.get(page).text
    manager_client.post(page, {"text": "<b>母が本を買った。"})
    work()
    assert "<b>母" not in manager_client.get(page).text
    assert "<small>対象" not in manager_client.get(page).text  # no role model was chosen

    colleague = member(campaign, "researcher")
    later = trainings.start_training(
        campaign=campaign, user=colleague, task=Task.ROLES, examples=examples, method="svm"
    )
    TrainedModel.objects.filter(id=later.id).update(scores={})
    usual = [selectors.usual_role_model(campaign, user).user for user in (manager, colleague)]
    assert usual == [manager, colleague]

    Job.objects.update(created=timezone.now() - timedelta(days=2))
    work()
    assert not Prediction.objects.exists()


def test_the_least_sure_document_is_asked_first(
    make_campaign, make_resolver, story_campaign, manager_client, resolver_folder
):
    from nlp.resolver.trained import Resolver

    model, url = (
        make_resolver(make_campaign(1)),
        reverse("question-order", args=[story_campaign.id]),
    )
    builders.imported(story_campaign, "昨日は弟と妹に会って、長い手紙を読みました。", "odd.txt")
    Campaign.objects.filter(id=story_campaign.id).update(set_size=1)
    manager_client.post(url, {"model": model.id})
    work()
    assert f": {story_campaign.questions.count()}." in manager_client.get(url).text
    first = story_campaign.questions.get(id=builders.start(story_campaign).question_ids[0])
    assert first.document.text.startswith("昨日")
    asked = [
        Asked(first.document.text, q.case, Span(q.start, q.end), q.options)
        for q in first.document.questions.all()
    ]
    doubts = Resolver.load(resolver_folder).uncertainty(asked)
    assert first.rank == pytest.approx(-sum(doubts) / len(doubts), abs=0.05)
    assert not story_campaign.questions.filter(counted__gt=0).exists()

    stranger = member(make_campaign(1), "manager", "stranger")
    elsewhere = reverse("api-question-order", args=[stranger.memberships.get().campaign_id])
    body = {"model": model.id}
    refused = manager_client.post(elsewhere, body, "application/json", headers=bearer(stranger))
    assert refused.status_code == 409


def test_a_simulation_spends_its_budget_in_the_models_order(
    transactional_db, resolver_folder, expert_archive, manager, manager_client
):
    options = f"--votes 1 --quality-control off --budget 30 --model {resolver_folder}"
    result = CliRunner().invoke(
        app, ["simulate", "trial", expert_archive, *options.split()], catch_exceptions=False
    )
    assert json.loads(result.stdout)["yen"] == 30
    campaign = Campaign.objects.get()
    ranks = {
        started: list(campaign.questions.filter(started=started).values_list("rank", flat=True))
        for started in (True, False)
    }
    assert max(ranks[True]) <= min(ranks[False]) < max(ranks[False])

    release = released(campaign)
    model = trainings.start_training(
        campaign=campaign, user=manager, task=Task.ARGUMENTS, release=release
    )
    campaign.memberships.create(user=manager, role="manager")
    page = manager_client.get(reverse("model", args=[campaign.id, model.id]))
    assert "learned from simulated workers" in page.text


def test_a_training_that_cannot_work_is_refused_or_says_why(
    make_campaign, manager, manager_client, client, encoder
):
    campaign, headers = make_campaign(1, quota=1), bearer(manager)
    builders.vote(campaign)
    release = released(campaign)
    url = reverse("api-models", args=[campaign.id])
    for body, status, words in [
        ({}, 409, "nothing to train on"),
        ({"release": 1, "regime": "mixed"}, 409, "needs an expert corpus"),
        ({"release": 2}, 409, "does not exist"),
        ({"release": 1, "encoder": "someone/else"}, 400, "encoder"),
        ({"release": 1, "method": "svm"}, 409, "has no method"),
        ({"task": "roles"}, 409, "Choose the examples"),
    ]:
        response = client.post(url, body, "application/json", headers=headers)
        assert (response.status_code, words in response.text) == (status, True), body
    choices = {"release": release.id, "encoder": "someone/else"}
    assert "errorlist" in manager_client.post(reverse("models", args=[campaign.id]), choices).text
    assert not campaign.trained_models.exists()

    choices |= {"encoder": encoder, "threshold": 9}
    page = manager_client.post(reverse("models", args=[campaign.id]), choices).url
    work()
    assert f">{release.name}: The release has no accepted" in manager_client.get(page).text


def test_a_double_click_on_train_makes_one_training(make_campaign, manager):
    campaign, browser = make_campaign(1, quota=1), strict_browser_of(manager)
    builders.vote(campaign)
    released(campaign)
    form = form_of(browser.get(reverse("models", args=[campaign.id])), "encoder")
    assert browser.post(*form).url == browser.post(*form).url
    assert campaign.trained_models.count() == 1


def test_a_training_that_keeps_dying_fails_and_can_be_resumed(make_campaign, manager, monkeypatch):
    campaign = make_campaign(1, quota=1)
    builders.vote(campaign)
    model = trainings.start_training(
        campaign=campaign, user=manager, task=Task.ARGUMENTS, release=released(campaign)
    )
    monkeypatch.setattr(training_process, "follow", lambda *_, **__: (news for news in ()))
    for _ in range(3):
        assert runner.patrol("runner") == []
        assert runner.patrol("runner", Job.Queue.TRAINING) == [model.job_id]
        runner.run_job(model.job_id)
    model.refresh_from_db()
    assert "interrupted again and again" in model.job.error["template"]
    trainings.resume_training(model=model, user=manager)
    assert model.job.state == Job.State.WAITING


def test_a_bad_file_is_named_as_it_was_uploaded(make_campaign, manager_client):
    campaign = make_campaign(1)
    for task, page, name, content, words in [
        ("arguments", "models", "私の.txt", b"text", "私の.txt: This is neither a folder"),
        ("roles", "role-models", "r.jsonl", b'{"predicate": "a"}', "r.jsonl:1: The example has no"),
    ]:
        upload = {"task": task, "files": SimpleUploadedFile(name, content)}
        manager_client.post(reverse("upload-corpus", args=[campaign.id]), upload)
        work()
        shown = manager_client.get(reverse(page, args=[campaign.id])).text
        assert f">{words}" in shown
        assert not re.search(f"<option[^>]*>{name}", shown)


def test_a_researcher_changes_only_their_own(make_campaign, make_resolver, manager_client):
    campaign = make_campaign(1)
    model, researcher = make_resolver(campaign), browser_of(member(campaign, "researcher"))
    change, path = reverse("change-model", args=[campaign.id, model.id]), model.expert.path
    remove = reverse("remove-corpus", args=[campaign.id, model.expert_id])
    assert researcher.post(change, {"remove": ""}).status_code == 403
    assert researcher.post(remove).status_code == 403
    assert researcher.get(reverse("job", args=[campaign.id, model.job_id])).status_code == 200
    assert "Remove the model first" in manager_client.post(remove, follow=True).text
    manager_client.post(change, {"remove": ""})
    manager_client.post(remove)
    assert not model.folder.parent.exists()
    assert not path.exists()


def test_without_the_extra_the_page_says_how_to_get_it(make_campaign, manager_client, monkeypatch):
    monkeypatch.setattr(selectors, "has_extra", lambda: False)
    url = reverse("models", args=[make_campaign(1).id])
    assert f"{sys.executable} -m pip install" in manager_client.get(url).text
    runner.patrol("another machine", Job.Queue.TRAINING)
    assert "pip install" not in manager_client.get(url).text


def test_the_site_loads_no_model_until_one_is_used():
    script = (
        "import sys; from annotation.config import startup; startup.load();"
        "import annotation.config.urls, tasks.app;"
        "sys.exit(bool({'torch', 'onnxruntime', 'tokenizers'} & sys.modules.keys()))"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_only_models_measured_on_the_same_data_are_compared(make_campaign, make_resolver):
    campaign = make_campaign(1)
    first, twin, other = (make_resolver(campaign) for _ in range(3))
    other.expert.digest = "of other contents"
    scores = {"test": {"ガ:zero": {"f1": 0.1, "gold": 5}, "ヲ:zero": {"f1": 0, "gold": 0}}}
    worse = TrainedModel(task=Task.ARGUMENTS, expert=twin.expert, scores=scores)
    together, alone = tables_of([first, other, worse], "test")
    assert [cells[1].is_best for _, cells in together.rows] == [True, False]
    assert [cell.score for cell in together.rows[1][1]] == [None, 0.1, None, None, None, None]
    assert [model for model, _ in alone.rows] == [other]
    assert alone.has_namesake


def test_a_releases_own_threshold_compares_with_none_given(make_campaign):
    campaign = make_campaign(1, quota=1)
    builders.vote(campaign)
    shared = {"task": Task.ARGUMENTS, "release": released(campaign)}
    scores = {"test": {"ガ:zero": {"f1": 0.5, "gold": 5}}}
    models = [TrainedModel(**shared, threshold=level, scores=scores) for level in (None, 1.0, 2.0)]
    assert [(t.level, len(t.rows)) for t in tables_of(models, "test")] == [(1, 2), (2, 1)]


def test_a_damaged_corpus_names_the_document_and_the_line(
    make_campaign, manager_client, add_corpus, tmp_path
):
    folder = tiny_models.write_corpus(tmp_path / "corpus")
    damaged = sorted(folder.rglob("*.knp"))[0]
    damaged.write_text(damaged.read_text("utf-8").replace("\n+ ", "\n+ x", 1), "utf-8")
    campaign, archive = make_campaign(1), Path(shutil.make_archive(folder, "zip", folder))
    add_corpus(campaign, "mine.zip", archive.read_bytes(), Task.ARGUMENTS)
    page = manager_client.get(reverse("models", args=[campaign.id])).text
    assert re.search(rf"<li>mine\.zip\S*{damaged.name}:\d+: ", page)


def test_the_command_for_a_missing_runner_works_from_anywhere(
    make_campaign, manager, manager_client, tmp_path
):
    campaign = make_campaign(1)
    corpora.upload_corpus(
        campaign=campaign, user=manager, task=Task.ROLES, name="a", content=BytesIO()
    )
    page = manager_client.get(reverse("role-models", args=[campaign.id])).text
    command = unescape(re.search('class="command">(.*?)<', page)[1])
    helped = subprocess.check_output(f"{command} --help", shell=True, cwd=tmp_path, env={})
    assert b"--queue" in helped
