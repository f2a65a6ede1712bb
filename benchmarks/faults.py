"""Break the site while scripted workers vote, then check that nothing was lost or repeated.

    python -m benchmarks.faults [--postgresql] [--quick]

It needs Linux and the `dev` extra. As root it fills a real disk, a tmpfs of its own; otherwise a
limit on the size of files stands in for that. The quick form always uses the limit, trains
nothing, and winds a dead job's heartbeat back instead of waiting for its silence.
"""

import argparse
import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import redis

from benchmarks.faults_rig import Rig, require
from benchmarks.servers import PostgreSQL, Redis, Site, wait_until

WEB, RUNNER, TRAINER = r" web \d+$", " runner$", "--queue training|multiprocessing"


class Faults:
    def __init__(self, rig: Rig, quick: bool, disk: Path | None = None) -> None:
        self.rig, self.site, self.quick, self.disk = rig, rig.site, quick, disk
        self.size = 800 if quick else 4000

    def run(self) -> dict[str, int]:
        faults = [self.kill_web, self.kill_import, self.kill_release]
        if self.rig.database:
            faults += [self.flush_redis, self.restart_redis, self.restart_postgresql]
        if not self.quick:
            faults += [self.kill_training, self.kill_serve, self.kill_everything]
        self.rig.prepare(self.size, think=0.5 if self.quick else 2)
        clients = 3 if self.quick else 8
        with self.rig.crowd.at_work(clients):
            for fault in [*faults, self.fill_disk]:
                print(fault.__name__, file=sys.stderr)
                fault()
                self.rig.crowd.wait_for_codes(clients + 1)
        return self.rig.audit()

    def kill_web(self) -> None:
        with self.rig.crowd.rushing():
            for _ in range(1 if self.quick else 10):
                self.rig.crowd.wait_for_codes(20)
                self._signal(WEB, signal.SIGKILL)

    def kill_import(self) -> None:
        job = self._frozen_import()
        self._signal(RUNNER, signal.SIGKILL)
        self._see_revived(job)

    def kill_release(self) -> None:
        job = self._frozen_release()
        self._signal(RUNNER, signal.SIGKILL)
        self.rig.audit_releases()
        self._see_revived(job)

    def kill_training(self) -> None:
        from tests.nlp import tiny_models

        tiny_models.write_encoder(self.site.folder / "encoder")
        corpus = tiny_models.write_corpus(self.site.folder / "corpus")
        archive = Path(shutil.make_archive(str(corpus), "zip", corpus))
        expert = self.rig.post("1/corpora/", files={"file": (archive.name, archive.read_bytes())})
        self.rig.require_done(expert["job"]["id"])
        job = self.rig.post("1/models/", json={"expert": expert["id"], "epochs": 40})["job"]["id"]
        begun = f"SELECT 1 FROM annotation_job WHERE id = {job} AND progress > 0"
        wait_until(lambda: self.rig.sql(begun), seconds=300)
        self._signal(TRAINER, signal.SIGKILL)
        self._see_revived(job)
        trained = self.rig.sql("SELECT 1 FROM annotation_trainedmodel WHERE scores IS NOT NULL")
        require(len(trained) == 1, "the training did not give one model")

    def kill_everything(self) -> None:
        self._signal("", signal.SIGKILL)
        self._start_again()

    def kill_serve(self) -> None:
        self.site.process.kill()
        self._start_again()

    def flush_redis(self) -> None:
        runners = f"{RUNNER}|{TRAINER}"
        self._signal(runners, signal.SIGSTOP)
        with redis.from_url(self.rig.redis.url) as client:
            # While a runner still waits for a message, Redis would hand it over at once.
            wait_until(lambda: not client.info("clients")["blocked_clients"])
            job = self.rig.upload(2, 10)
            require(client.llen("main"), "there was no message to lose")
            client.flushall()
        self._signal(runners, signal.SIGCONT)
        self.rig.require_done(job)

    def restart_redis(self) -> None:
        self.rig.redis.stop()
        job = self.rig.upload(2, 10)
        self.rig.crowd.wait_for_codes(2)
        self.rig.redis.start()
        self.rig.require_done(job)

    def restart_postgresql(self) -> None:
        """In the middle of an import, and as after a power cut: with no orderly shutdown."""
        job = self._frozen_import()
        self.rig.database.process.send_signal(signal.SIGQUIT)
        self.rig.database.process.wait()
        self.rig.database.start()
        self._signal(RUNNER, signal.SIGCONT)
        self._see_revived(job)

    def fill_disk(self) -> None:
        """In the middle of a release, which may fail but can then be made again."""
        job = self._frozen_release()
        errors = self.rig.crowd.errors
        with self._full_disk(), self.rig.crowd.rushing():
            self._signal(RUNNER, signal.SIGCONT)
            if self.rig.database and not self.disk:  # the limit does not reach the database
                self.rig.wait_for(job)
            else:
                wait_until(lambda: self.rig.crowd.errors > errors + 5, seconds=300)
        if self.rig.database and self.rig.database.process.poll() is not None:
            self.rig.database.start()  # as Compose would
        self.rig.crowd.wait_for_codes(2)
        self._skip_silence(job)
        if self.rig.wait_for(job) == "failed":
            self.rig.audit_releases()
            self.rig.require_done(self.rig.publish())

    def _start_again(self) -> None:
        wait_until(lambda: not self.site.processes())
        self.site.start()

    def _frozen_import(self) -> int:
        stored = "SELECT 1 FROM annotation_document d JOIN annotation_upload u ON u.id = upload_id"
        return self._frozen(
            lambda: self.rig.upload(2, self.size),
            lambda: self.rig.sql(f"{stored} WHERE NOT ready LIMIT 1"),
        )

    def _frozen_release(self) -> int:
        return self._frozen(self.rig.publish, lambda: list(self.site.home.glob("releases/*.part")))

    def _frozen(self, start: Callable[[], int], is_underway: Callable[[], object]) -> int:
        """Start a job and suspend its runner in the middle, so that no fault comes too late."""
        for _ in range(5):
            job = start()
            wait_until(lambda job=job: is_underway() or self.rig.state_of(job) == "done")
            self._signal(RUNNER, signal.SIGSTOP)
            if is_underway():
                return job
            self._signal(RUNNER, signal.SIGCONT)
            self.rig.require_done(job)
        raise TimeoutError("every job ended before it could be interrupted")

    def _see_revived(self, job: int) -> None:
        self._skip_silence(job)
        self.rig.require_done(job)
        ((attempts,),) = self.rig.sql(f"SELECT attempt FROM annotation_job WHERE id = {job}")
        require(attempts > 1, "the fault missed its job")

    def _skip_silence(self, job: int) -> None:
        if self.quick:
            self.rig.sql(f"UPDATE annotation_job SET heartbeat = '2000-01-01' WHERE id = {job}")

    def _signal(self, pattern: str, number: signal.Signals) -> None:
        for pid in wait_until(lambda: self.site.processes(pattern)):
            with suppress(ProcessLookupError):
                os.kill(pid, number)

    @contextmanager
    def _full_disk(self) -> Iterator[None]:
        if self.disk:
            filler = self.disk / "filler"
            with suppress(OSError), filler.open("wb", buffering=0) as file:
                while file.write(bytes(1 << 20)):
                    pass
            yield
            filler.unlink()
        else:
            self._limit_files(0)
            yield
            self._limit_files(resource.RLIM_INFINITY)

    def _limit_files(self, size: int) -> None:
        for pid in self.site.processes(f"{WEB}|{RUNNER}"):
            with suppress(ProcessLookupError):
                resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def strike(*, postgresql: bool, quick: bool) -> dict[str, int]:
    with ExitStack() as stack:
        disk = None if quick else stack.enter_context(_small_disk())
        database = broker = None
        urls = {}
        if postgresql:
            database, broker = PostgreSQL(fsync=not quick), stack.enter_context(Redis())
            if disk:
                subprocess.run(["mv", database.folder / "data", disk], check=True)
                (database.folder / "data").symlink_to(disk / "data")
            stack.enter_context(database)
            urls = {"database_url": database.new_database(), "broker_url": broker.url}
        site = Site(**urls)
        site.environment["DAREGA_ENCODERS"] = str(site.folder / "encoder")
        site.serve_options = ["--no-training-runner"] if quick else []
        if disk:
            (disk / "home").mkdir()
            site.home.symlink_to(disk / "home")
        stack.enter_context(site)
        try:
            return Faults(Rig(site, database, broker), quick, disk).run()
        except Exception:
            print(site.log.read_text()[-5000:], file=sys.stderr)
            raise


@contextmanager
def _small_disk() -> Iterator[Path | None]:
    with tempfile.TemporaryDirectory(prefix="darega-disk-") as folder:
        mount = ["mount", "-t", "tmpfs", "-o", "size=600m", "tmpfs", folder]
        if subprocess.run(mount, capture_output=True).returncode:
            print("No tmpfs can be mounted, so a file size limit stands in.", file=sys.stderr)
            yield None
            return
        try:
            yield Path(folder)
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgresql", action="store_true", help="with PostgreSQL and Redis")
    parser.add_argument("--quick", action="store_true")
    print(json.dumps(strike(**vars(parser.parse_args()))))


if __name__ == "__main__":
    main()
