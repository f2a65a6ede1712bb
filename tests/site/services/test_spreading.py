import socket

import pytest

from annotation.models import Job
from annotation.services import importing, jobs, spreading
from nlp.intake import pipeline
from tests.site import builders

TEXT = "".join(f"昨日は本を{number}冊読みました。\n" for number in range(12))


@pytest.fixture(autouse=True)
def small_batches(monkeypatch, transactional_db):
    monkeypatch.setitem(pipeline._BATCH_ITEMS, "builtin", 2)
    monkeypatch.setattr(importing, "BATCH", 1)


def import_with(meanwhile, monkeypatch):
    """What an import gives, when `meanwhile` happens before each document is stored."""
    store = importing._store
    with monkeypatch.context() as patch:
        patch.setattr(importing, "_store", lambda *given: (meanwhile(), store(*given)))
        upload = builders.imported(builders.draft_campaign(), TEXT, "a.txt", unit="line")
    return list(upload.documents.order_by("id").values_list("name", "knp", "questions__phrases"))


def test_another_runner_does_each_batch_once_and_the_result_is_the_same(monkeypatch, settings):
    piles, helped = [], []
    jobs.note_runner(socket.gethostname(), Job.Queue.MAIN)
    alone = import_with(lambda: piles.extend(settings.HOME.glob("piles/*")), monkeypatch)
    assert (len(alone), piles) == (12, [])

    jobs.note_runner("elsewhere", Job.Queue.MAIN)
    assert (
        import_with(lambda: helped.append(spreading.help_others("elsewhere")), monkeypatch) == alone
    )
    assert helped[0] >= 5
    assert not any(helped[1:])
    assert not list(settings.HOME.glob("piles/*"))


def test_a_runner_that_dies_with_batches_in_hand_holds_nothing_up(monkeypatch, settings):
    def take_all_and_die():
        for task in settings.HOME.glob("piles/*/*.task"):
            task.with_suffix(".begun").touch()
            taken.append(task)

    taken = []
    jobs.note_runner("elsewhere", Job.Queue.MAIN)
    assert len(import_with(take_all_and_die, monkeypatch)) == 12
    assert taken


def test_the_pile_of_a_dead_attempt_is_cleared_away(settings):
    (pile := settings.HOME / "piles/7@1@gone").mkdir(parents=True)
    assert spreading.help_others("elsewhere") == 0
    assert not pile.exists()
