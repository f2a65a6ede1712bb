"""How long a worker waits for the lock while an upload is removed, at 110,000 questions.

    python -m benchmarks.removal_wait KWDLC

The large upload is copies of a few hundred of the corpus's documents. Another process takes the
lock and writes twenty times a second, as answers would. It uses a scratch home with SQLite.
"""

import argparse
import multiprocessing
import os
import tempfile
import time
from pathlib import Path

from annotation.cli import database

QUESTIONS = 110_000


def take_the_lock(campaign_id, stop, longest) -> None:
    from annotation.services.voting import places

    while not stop.wait(0.05):
        started = time.monotonic()
        with places.locked(campaign_id) as campaign:
            longest.value = max(longest.value, time.monotonic() - started)
            campaign.save(update_fields=["notice"])


def measure(name: str, upload) -> None:
    from django.db import connection

    from annotation.services.texts.uploads import remove_upload

    connection.close()  # the other process must not inherit it
    forking = multiprocessing.get_context("fork")
    stop, longest = forking.Event(), forking.Value("d")
    worker = forking.Process(target=take_the_lock, args=(upload.campaign_id, stop, longest))
    worker.start()
    started, cpu = time.monotonic(), time.process_time()
    remove_upload(upload=upload)
    seconds, cpu = time.monotonic() - started, time.process_time() - cpu
    stop.set()
    worker.join()
    print(f"{name}\t{longest.value:.2f}\t{seconds:.1f}\t{cpu:.1f}", flush=True)


def run(corpus: Path) -> None:
    from annotation.services.campaigns import change_settings, create_campaign
    from annotation.services.jobs.runner import see_through
    from annotation.services.texts.uploads import upload_files
    from benchmarks.filling import grow

    campaign = create_campaign(user=None, name="large", quality_control=False)
    knp = [path.read_bytes() for path in sorted(corpus.rglob("*.knp"))[:500]]

    def imported(documents: list[bytes]):
        upload = upload_files(campaign=campaign, files=[("a.knp", b"".join(documents))])
        see_through(upload.job)
        return upload

    large = imported(knp[:400])
    grow(QUESTIONS)
    print("removed\tlongest wait s\telapsed s\tCPU s")
    measure("a small upload beside the large one", imported(knp[400:]))
    change_settings(campaign=campaign, user=None, sample_size=QUESTIONS // 10)
    measure("the same, with a sample", imported(knp[400:]))
    change_settings(campaign=campaign, user=None, sample_size=None)
    measure("the large upload", large)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder that holds KWDLC's knp/")
    corpus = parser.parse_args().corpus
    with tempfile.TemporaryDirectory() as home:
        os.environ["DAREGA_HOME"] = home  # before Django is loaded
        with database.opened(migrate=True):
            run(corpus)


if __name__ == "__main__":
    main()
