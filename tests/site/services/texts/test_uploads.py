"""Reading an upload again, cancelling its import and removing it lose nobody's work."""

import json
import os
import signal
from unittest.mock import Mock

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from typer.testing import CliRunner

from annotation.cli.campaign import app
from annotation.models import Document, Question, Review, Upload
from annotation.selectors.questions import questions_of
from annotation.selectors.search import Search
from annotation.selectors.uploads import Removal, removal_of
from annotation.services.campaigns import set_state
from annotation.services.jobs import runner
from annotation.services.texts import imports, removal
from annotation.services.texts.selection import exclude_found, set_excluded, undo_exclusion
from annotation.services.texts.uploads import cancel_import, import_again, remove_upload
from annotation.services.voting.answers import Answer
from annotation.services.voting.reviews import review_question
from nlp.problems import InputError, Problem
from tests.site import builders
from tests.site.builders import exported, imported, knp_corpus, queue_upload
from tests.site.teams import bearer

DIARY = "本を読みました。\n映画を見ました。\n手紙を書きました。\n"
TALK = (
    "田中：佐藤さん、本を読みましたか？\n佐藤：読みました。\n"
    "田中：貸してください。\n佐藤：明日持ってきます。"
)
SURVEY = "id,本文,ご意見,年代\n1,ご利用ありがとうございます。,窓口で長く待ちました。,20代\n"


@pytest.fixture
def campaign(manager):
    return builders.draft_campaign(manager)


def read_again(upload, **options):
    import_again(upload=upload, **options)
    runner.see_through(upload.job)
    upload.refresh_from_db()
    return upload.report


def asked(campaign):
    return sorted(question.wording[:1] for question in questions_of(campaign))


def names(campaign):
    return sorted(campaign.documents.values_list("name", flat=True))


def notes(report):
    return [kind["examples"][0]["values"]["count"] for kind in report["notes"]]


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def test_exclusions_survive_however_the_text_is_divided(campaign):
    upload = imported(campaign, DIARY, "diary.txt", unit="line")
    set_excluded(target=campaign.documents.get(name="diary-1"), excluded=True)
    step = exclude_found(campaign=campaign, search=Search(words="映画"), user=None)
    assert notes(read_again(upload)) == [2]
    assert (asked(campaign), campaign.documents.filter(excluded=True).count()) == (["書"], 1)
    read_again(upload, unit="file")
    assert (asked(campaign), campaign.documents.count()) == (["書"], 1)
    undo_exclusion(exclusion=step, user=None)
    assert asked(campaign) == ["書", "見"]


def test_an_exclusion_waits_out_a_reading_that_lacks_its_question(campaign):
    upload = imported(campaign, SURVEY, "survey.csv", text_column="ご意見")
    set_excluded(target=campaign.questions.get(), excluded=True)
    assert notes(read_again(upload, text_column="感想")) == [1]
    read_again(upload, text_column="ご意見")
    assert (campaign.questions.get().excluded, upload.exclusions) == (True, [])


def test_the_same_words_in_another_document_are_not_excluded(campaign):
    upload = imported(campaign, "雨だ。本を読んだ。\n雪だ。本を読んだ。\n", "a.txt", unit="line")
    reading = campaign.questions.filter(wording__startswith="読")
    set_excluded(target=reading.get(document__name="a-2"), excluded=True)
    read_again(upload)
    assert [q.document.name for q in reading.filter(excluded=True)] == ["a-2"]


def test_a_review_outlives_another_reading_and_does_not_prevent_removal(campaign, manager):
    upload = imported(campaign, knp_corpus(2))
    question = campaign.questions.first()
    review_question(question=question, user=manager, answer=Answer((0,)), is_check=False)
    Question.objects.filter(id=question.id).update(started=True)  # as 0.1.0 left it
    assert notes(read_again(upload)) == [1]
    assert (Review.objects.get().question, len(asked(campaign))) == (question, 2)
    assert removal_of(upload) == Removal(documents=2, questions=2, reviews=1, repeated=0)
    remove_upload(upload=upload, user=manager)
    assert not Document.objects.exists()
    assert not upload.folder.exists()
    logged = campaign.events.filter(details={"files": "corpus.knp"}).order_by("id")
    assert [event.action for event in logged] == ["uploaded", "reread", "removed upload"]


@pytest.mark.parametrize("stored_by_0_1_0", [False, True])
def test_removing_an_upload_keeps_the_documents_of_a_later_one(
    campaign, manager_client, stored_by_0_1_0
):
    first, second = imported(campaign, knp_corpus(2)), imported(campaign, knp_corpus(3))
    if stored_by_0_1_0:
        removal.forget_repeats(second)
        old = ("documents", "questions", "cut_documents", "cut_sentences", "units", "skipped")
        second.report = {field: second.report[field] for field in old} | {"lost_a_file": False}
        second.options = {"sentences": 3, "cases": ["ガ"], "following": 0, "unit": None}
        second.save()
        assert "2 skipped" in manager_client.get(reverse("texts", args=[campaign.id])).text
    url = reverse("change-upload", args=[campaign.id, first.id])
    asking = manager_client.post(url, {"remove": ""}, follow=True)
    assert "holds them too: 2." in asking.text
    assert campaign.uploads.count() == 2
    done = manager_client.post(url, {"remove": "", "confirmed": ""}, follow=True)
    assert "own: 2." in done.text
    assert [question["document"] for question in exported(campaign)] == ["doc0", "doc1", "doc2"]
    assert read_again(second)["documents"] == 3
    remove_upload(upload=second)
    assert names(campaign) == []


def test_a_repeated_document_is_read_anew_or_else_passes_to_the_other_upload(campaign):
    text = "顔を洗った。パンを食べた。家を出た。駅まで走った。\n本を読んだ。\n"
    first = imported(campaign, text, "a.txt", unit="line")
    second = imported(campaign, text, "b.txt", unit="line")
    campaign.sentences = None
    campaign.save()
    assert read_again(first)["questions"] == 5
    assert (names(campaign), second.repeats.count()) == (["a-1", "a-2"], 2)
    read_again(first, unit="file")
    assert (first.documents.count(), second.documents.count(), len(asked(campaign))) == (1, 2, 10)


def test_a_document_that_a_worker_gets_during_a_removal_stays(campaign, monkeypatch):
    upload = imported(campaign, knp_corpus(12))
    campaign = set_state(campaign=campaign, user=None, state="open")
    sets = []
    monkeypatch.setattr(removal, "forget_repeats", lambda _: sets.append(builders.start(campaign)))
    with pytest.raises(ValidationError, match="just now"):
        remove_upload(upload=upload)
    assert sorted(campaign.questions.values_list("id", flat=True)) == sorted(sets[0].question_ids)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_command_leaves_nothing_for_the_next_import(
    campaign, tmp_path, monkeypatch, number
):
    (tmp_path / "a.knp").write_text(knp_corpus(3))
    (tmp_path / "b.txt").write_text("本を読んだ。")
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job's is to ignore it
    with monkeypatch.context() as patch:
        patch.setattr(imports, "stock_checks", lambda _: os.kill(os.getpid(), number))
        stopped = run("import", campaign.name, tmp_path / "a.knp")
    assert (stopped.exit_code, Upload.objects.count(), names(campaign)) == (130, 0, [])
    assert run("import", campaign.name, tmp_path / "b.txt").exit_code == 0
    assert names(campaign) == ["b"]


def test_an_import_is_cancelled_by_page_api_and_command(campaign, manager, manager_client, client):
    uploads = [queue_upload(campaign, knp_corpus(1)) for _ in range(3)]
    assert "Cancel the import" in manager_client.get(reverse("texts", args=[campaign.id])).text
    manager_client.post(reverse("change-upload", args=[campaign.id, uploads[0].id]), {"cancel": ""})
    url = reverse("api-cancel-import", args=[campaign.id, uploads[1].id])
    assert client.post(url, headers=bearer(manager)).status_code == 204
    assert list(campaign.uploads.all()) == uploads[2:]
    assert run("cancel-import", campaign.name).exit_code == 0
    assert not campaign.uploads.exists()
    assert not any(upload.folder.exists() for upload in uploads)
    assert runner.patrol("runner") == []


def test_a_running_import_stores_nothing_once_it_is_cancelled(campaign, monkeypatch):
    upload, batches = queue_upload(campaign, knp_corpus(3)), imports._batches

    def cancel_after_the_first(*arguments):
        first, *others = batches(*arguments)
        yield first
        cancel_import(upload=upload)
        yield from others

    monkeypatch.setattr(imports, "BATCH", 1)
    monkeypatch.setattr(imports, "_batches", cancel_after_the_first)
    runner.run_job(upload.job_id)
    assert (Upload.objects.count(), names(campaign)) == (0, [])


def test_cancelling_another_reading_before_it_starts_changes_nothing(campaign):
    upload = imported(campaign, DIARY, "diary.txt", unit="line")
    before = exported(campaign)
    import_again(upload=upload, unit="file")
    cancel_import(upload=upload)
    assert exported(campaign) == before


@pytest.mark.parametrize("ending", ["failed", "was cancelled"])
def test_another_reading_that_ends_midway_changes_nothing(
    campaign, manager_client, monkeypatch, ending
):
    upload, intake = imported(campaign, DIARY, "diary.txt", unit="line"), imports.intake
    before = exported(campaign)

    def end_after_a_document(*arguments, **options):
        yield from list(intake(*arguments, **options))[:2]
        if ending == "failed":
            raise InputError(Problem("It broke."))
        cancel_import(upload=upload)

    monkeypatch.setattr(imports, "intake", end_after_a_document)
    import_again(upload=upload, unit="file")
    runner.run_job(upload.job_id)
    assert exported(campaign) == before
    page = manager_client.get(reverse("texts", args=[campaign.id])).text
    assert f"{ending}. Nothing changed." in page


def test_a_document_that_is_reviewed_during_another_reading_keeps_its_name(
    campaign, manager, monkeypatch
):
    upload = imported(campaign, DIARY, "diary.txt", unit="line")
    question = campaign.questions.get(document__name="diary-1")

    def review(_upload):
        review_question(question=question, user=manager, answer=Answer((0,)), is_check=False)

    monkeypatch.setattr(imports, "remember_exclusions", review)
    read_again(upload, unit="paragraph")
    assert names(campaign) == ["diary-1", "diary-1_2"]


def test_a_failure_to_store_says_what_is_hidden_and_the_next_reading_restores_it(
    campaign, manager_client, monkeypatch
):
    upload = imported(campaign, DIARY, "diary.txt", unit="line")
    before = names(campaign)
    import_again(upload=upload)
    with monkeypatch.context() as patch:
        patch.setattr(imports, "_store", Mock(side_effect=InputError(Problem("It broke."))))
        runner.run_job(upload.job_id)
    assert "hidden from workers" in manager_client.get(reverse("texts", args=[campaign.id])).text
    assert run("read-again", campaign.name, upload.id).exit_code == 0
    assert names(campaign) == before


def test_a_column_is_chosen_from_a_list_for_one_file_alone(campaign, manager_client):
    texts = reverse("texts", args=[campaign.id])
    files = {"a.csv": SURVEY, "b.csv": "感想\n<b>本</b>を読みました。\n", "c.srt": "1\n"}
    uploaded = [SimpleUploadedFile(name, text.encode("cp932")) for name, text in files.items()]
    manager_client.post(texts, {"files": uploaded})
    upload = campaign.uploads.get()
    runner.run_job(upload.job_id)
    page = manager_client.get(texts).text
    for shown in (
        "Shift_JIS",
        "Text in “本文”",
        "prose too: ご意見",
        "File not read",
        "&lt;b&gt;本",
    ):
        assert shown in page
    url = reverse("change-upload", args=[campaign.id, upload.id]) + "?file=a.csv"
    assert '<option value="3">ご意見</option>' in manager_client.get(url).text
    manager_client.post(url, {"text_column": "3", "keep_columns": ["4"]})
    runner.run_job(campaign.uploads.get().job_id)
    assert list(campaign.documents.order_by("id").values_list("text", "metadata")) == [
        ("窓口で長く待ちました。", {"年代": "20代"}),
        ("<b>本</b>を読みました。", {}),
    ]


def test_a_dialogue_is_stored_whole_under_neutral_names_unless_the_manager_says_otherwise(
    campaign, manager, client
):
    upload = imported(campaign, TALK, "talk.txt")
    document = campaign.documents.get()
    assert [turn.speaker for turn in document.raw.turns] == ["Aさん", "Bさん"] * 2
    assert "持" in [question.wording[0] for question in campaign.questions.all()]
    stored = json.dumps([document.knp, exported(campaign), upload.report], ensure_ascii=False)
    assert "田中" not in stored
    assert "佐藤" not in stored

    campaign.keep_speaker_names = campaign.cuts_dialogues = True
    campaign.save()
    report = read_again(upload)
    assert (report["cut_dialogues"], report["cut_sentences"]) == (1, 1)
    assert campaign.documents.get().text == TALK

    url = reverse("api-read-again", args=[campaign.id, upload.id])
    body = {"file": "talk.txt", "dialogue": False}
    answer = client.post(url, body, content_type="application/json", headers=bearer(manager))
    runner.run_job(answer.json()["job"]["id"])
    assert campaign.documents.get().turns == []
    again = run("read-again", campaign.name, upload.id, "--file", "talk.txt", "--dialogue")
    assert "1 read as dialogue" in again.stderr


def test_a_folder_keeps_its_corpus_splits_and_counts_what_it_passes_over(campaign, tmp_path):
    files = {"knp/all.knp": knp_corpus(3), "id/valid.id": "doc0", "id/test.id": "doc1", ".x": "x"}
    for name, text in files.items():
        (tmp_path / "corpus" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "corpus" / name).write_text(text)
    assert "1 whole file" in run("import", campaign.name, tmp_path / "corpus").stderr
    assert [d.split for d in campaign.documents.order_by("name")] == ["dev", "test", ""]
    number = run("uploads", campaign.name).stdout.split()[0]
    assert "documents: 3" in run("remove-upload", campaign.name, number).exception.code
    assert run("remove-upload", campaign.name, number, "--yes").exit_code == 0
    assert names(campaign) == []
