import io
import json
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from annotation.config import broker
from annotation.models import Job
from annotation.services.jobs import lifecycle, runner
from annotation.services.texts import imports
from annotation.services.texts.uploads import import_again, remove_upload, upload_files
from nlp.problems import InputError, Problem
from tests.site import builders
from tests.site.builders import exported, imported, knp_corpus, knp_document, queue_upload

TWO_LINES = "昨日は本を読みました。\n明日は映画を見に行きます。\n"


@pytest.fixture
def campaign(transactional_db):
    return builders.draft_campaign()


def problems(upload):
    return [Problem(**example) for kind in upload.report["skipped"] for example in kind["examples"]]


def test_the_same_file_twice_adds_nothing_and_says_so(campaign):
    imported(campaign, knp_corpus(2))
    again = imported(campaign, knp_corpus(2))
    assert campaign.documents.count() == 2
    assert [p.template for p in problems(again)] == [imports.ALREADY_IMPORTED] * 2


def test_another_text_under_a_used_id_gets_an_id_of_its_own(campaign):
    imported(campaign, '{"id": "d1", "text": "本を読みました。"}', "a.jsonl")
    imported(campaign, '{"id": "d1", "text": "映画を見ました。"}', "b.jsonl")
    assert [question["document"] for question in exported(campaign)] == ["d1", "d1_2"]
    assert "S-ID:d1_2-" in campaign.documents.get(name="d1_2").knp


def test_a_damaged_document_is_named_and_the_others_import(campaign):
    damaged = knp_document(1).replace("+ 3D\n妹", "+ 99D\n妹")
    upload = imported(campaign, knp_document(0) + damaged + knp_document(2))
    (problem,) = problems(upload)
    assert (problem.file, problem.line) == ("corpus.knp", knp_document(0).count("\n") + 7)
    assert [question["document"] for question in exported(campaign)] == ["doc0", "doc2"]


def test_raw_text_is_cut_and_the_report_says_how_much(campaign):
    text = "朝早く起きました。顔を洗いました。パンを食べました。家を出ました。駅まで走りました。"
    upload = imported(campaign, text, "diary.txt")
    assert (upload.report["cut_documents"], upload.report["cut_sentences"]) == (1, 2)
    assert max(q["predicate"]["end"] for q in exported(campaign)) < text.index("家")


def test_plain_text_can_be_divided_another_way_until_workers_have_seen_it(make_campaign):
    campaign = make_campaign(1)
    upload = imported(campaign, TWO_LINES, "lines.txt", unit="file")
    import_again(upload=upload, unit="line")
    runner.see_through(upload.job)
    assert upload.documents.count() == 2
    builders.start(campaign)
    with pytest.raises(ValidationError, match="Workers have seen"):
        remove_upload(upload=upload)


def test_a_failed_import_shows_nothing_and_does_not_block_its_texts(campaign, monkeypatch):
    store = imports._store

    def fail_on_the_second_batch(campaign, upload, *items):
        if upload.documents.exists():
            raise OSError("No space left on device")
        store(campaign, upload, *items)

    with monkeypatch.context() as patch:
        patch.setattr(imports, "_store", fail_on_the_second_batch)
        with pytest.raises(InputError, match="No space left"):
            imported(campaign, knp_corpus(imports.BATCH + 1))
    assert campaign.documents.exists()
    assert exported(campaign) == []
    assert imported(campaign, knp_corpus(2)).report["documents"] == 2


def test_a_repeated_message_changes_nothing(campaign):
    upload = imported(campaign, knp_corpus(2))
    runner.run_job(upload.job_id)
    assert Job.objects.get().attempt == 1


def test_a_job_whose_runner_fell_silent_starts_again_and_the_old_attempt_cannot_write(campaign):
    upload = queue_upload(campaign, knp_corpus(2))
    long_ago = timezone.now() - timedelta(minutes=5)
    Job.objects.update(state=Job.State.RUNNING, attempt=1, heartbeat=long_ago)
    old_attempt = Job.objects.get()
    assert runner.patrol("runner") == [upload.job_id]
    runner.run_job(upload.job_id)
    assert len(exported(campaign)) == 2
    with pytest.raises(lifecycle.TakenOverError):
        lifecycle.confirm(old_attempt)


def test_a_job_that_keeps_killing_its_runner_is_given_up(campaign):
    queue_upload(campaign, knp_corpus(1))
    long_ago = timezone.now() - timedelta(minutes=5)
    Job.objects.update(state=Job.State.RUNNING, attempt=lifecycle.MAX_ATTEMPTS, heartbeat=long_ago)
    assert runner.patrol("runner") == []
    assert "interrupted" in str(Problem(**Job.objects.get().error))


def test_the_file_broker_passes_over_a_message_that_is_not_written_yet(settings):
    (settings.HOME / "broker" / "1_a.own.msg").touch()
    with broker.app.connection() as connection, connection.SimpleQueue("own") as queue:
        queue.put("next")
        assert queue.get(timeout=5).payload == "next"


def test_a_report_that_quotes_a_damaged_file_is_stored(manager):
    files = [("good.txt", "本を買った。".encode()), ("bad.csv", "a,b\n1,2\n".encode("utf-16-le"))]
    upload = upload_files(
        campaign=builders.draft_campaign(manager),
        files=[(name, io.BytesIO(content)) for name, content in files],
    )
    runner.see_through(upload.job)
    upload.refresh_from_db()
    assert (upload.report["documents"], upload.report["lost_a_file"]) == (1, True)
    assert "\\u0000" not in json.dumps(upload.report)
