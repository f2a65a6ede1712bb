"""What the faults strike: a site with a crowd at work, and an audit that reads its tables."""

import hashlib
import io
import itertools
import json
import sqlite3
import threading
import time
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPException
from typing import Any

import psycopg2
import requests

from benchmarks.scripted import Form, HttpError, ScriptedWorker
from benchmarks.servers import PostgreSQL, Redis, Site, wait_until

QUOTA = 10


class BrokenRuleError(Exception):
    pass


def require(holds: object, rule: str) -> None:
    if not holds:
        raise BrokenRuleError(rule)


class Crowd:
    """Scripted workers who, like people, send their answers again until they see a code."""

    def __init__(self, link: str, think: float) -> None:
        self.link, self.think = link, think
        self.earned: list[tuple[str, Form]] = []
        self.errors = 0
        self._seeds = itertools.count()
        self._leaving, self._gone = threading.Event(), threading.Event()

    @contextmanager
    def at_work(self, clients: int) -> Iterator[None]:
        threads = [threading.Thread(target=self._work, daemon=True) for _ in range(clients)]
        for thread in threads:
            thread.start()
        try:
            yield
            self._leaving.set()
            wait_until(lambda: not any(thread.is_alive() for thread in threads))
        finally:
            self._leaving.set()
            self._gone.set()

    @contextmanager
    def rushing(self) -> Iterator[None]:
        """With no time to think, so that a fault meets requests in mid-step."""
        think, self.think = self.think, 0
        yield
        self.think = think

    def wait_for_codes(self, count: int) -> None:
        goal = len(self.earned) + count
        wait_until(lambda: len(self.earned) >= goal)

    def _work(self) -> None:
        while not self._leaving.is_set():
            worker = ScriptedWorker(self.link, next(self._seeds))
            options = self._until_done(worker.start)
            time.sleep(self.think)
            if options:
                form = worker.choose(options)
                self.earned.append((self._until_done(worker.submit, form), form))

    def _until_done(self, step: Any, *arguments: object) -> Any:
        while not self._gone.is_set():
            try:
                return step(*arguments)
            except (OSError, HTTPException, HttpError):
                self.errors += 1
                time.sleep(0.3)
        return None


class Rig:
    """Campaign 1 takes the votes, and campaign 2 the imports."""

    def __init__(self, site: Site, database: PostgreSQL | None, redis: Redis | None) -> None:
        self.site, self.database, self.redis = site, database, redis
        self.documents: dict[int, int] = {}  # by upload
        self._numbers = itertools.count()

    def prepare(self, documents: int, think: float) -> None:
        self.site.run("user", "create", "script", "--admin")
        token = self.site.run("user", "token", "script").strip()
        self._headers = {"Authorization": f"Bearer {token}"}
        for name in ("voted", "imported"):
            settings = {"quota": QUOTA, "threshold": 1, "set_size": 4, "quality_control": False}
            self.post("", json={"name": name, **settings})
        self.require_done(self.upload(1, documents))
        self.request("PUT", "1/state/", json={"state": "open"}).raise_for_status()
        ((link,),) = self.sql("SELECT link FROM annotation_campaign WHERE id = 1")
        self.crowd = Crowd(f"{self.site.url}/w/{link}/", think)

    def request(self, method: str, path: str, **body: Any) -> requests.Response:
        url = f"{self.site.url}/api/campaigns/{path}"
        return requests.request(method, url, headers=self._headers, timeout=60, **body)

    def post(self, path: str, **body: Any) -> Any:
        response = self.request("POST", path, **body)
        require(response.ok, f"POST {path} gave {response.status_code}: {response.text[:300]}")
        return response.json()

    def sql(self, statement: str) -> list[tuple[Any, ...]]:
        if self.database:
            connection = psycopg2.connect(self.site.environment["DAREGA_DATABASE_URL"])
        else:
            connection = sqlite3.connect(self.site.home / "darega.sqlite3", timeout=30)
        with closing(connection), connection:
            cursor = connection.cursor()
            cursor.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def upload(self, campaign: int, documents: int) -> int:
        """The id of the job that imports so many new documents, of one question each."""
        numbers = itertools.islice(self._numbers, documents)
        text = "".join(f"昨日は本を{number}冊読みました。\n" for number in numbers)
        body = {"files": {"files": ("books.txt", text.encode())}, "data": {"unit": "line"}}
        upload = self.post(f"{campaign}/uploads/", **body)
        self.documents[upload["id"]] = documents
        return upload["job"]["id"]

    def publish(self) -> int:
        return self.post("1/releases/")["job"]["id"]

    def state_of(self, job: int) -> str:
        return self.sql(f"SELECT state FROM annotation_job WHERE id = {job}")[0][0]

    def wait_for(self, job: int) -> str:
        wait_until(lambda: self.state_of(job) in ("done", "failed"), seconds=180)
        return self.state_of(job)

    def require_done(self, job: int) -> None:
        done = self.wait_for(job) == "done"
        require(done, f"job failed: {self.sql(f'SELECT error FROM annotation_job WHERE id={job}')}")

    def audit_releases(self) -> None:
        for number, sha256 in self.sql("SELECT number, sha256 FROM annotation_release"):
            response = self.request("GET", f"1/releases/{number}/download/")
            if not sha256:
                require(response.status_code == 404, f"unfinished release {number} was served")
                continue
            require(hashlib.sha256(response.content).hexdigest() == sha256, "a release changed")
            require(not zipfile.ZipFile(io.BytesIO(response.content)).testzip(), "a broken release")

    def audit(self) -> dict[str, int]:
        """Call it when the crowd has left."""
        stored = defaultdict(list)
        for code, question_ids, question, ticks in self.sql(
            "SELECT code, CAST(question_ids AS TEXT), question_id, CAST(ticks AS TEXT) "
            "FROM annotation_vote JOIN annotation_voteset s ON s.id = vote_set_id"
        ):
            position = json.loads(question_ids).index(question) + 1
            stored[code] += [(f"q{position}", str(tick)) for tick in json.loads(ticks)]
        require(len(stored) == len(self.crowd.earned), "the codes are not those that were shown")
        for code, form in self.crowd.earned:
            ticked = sorted(field for field in form if "-" not in field[0])
            require(sorted(stored[code]) == ticked, f"the answers of {code} are not as sent")

        counts = self.sql(
            "SELECT counted, (SELECT COUNT(*) FROM annotation_vote v "
            "WHERE v.question_id = q.id AND standing = 'counted') FROM annotation_question q"
        )
        require(all(noted == votes <= QUOTA for noted, votes in counts), "a quota is off")
        imported = self.sql(
            "SELECT upload_id, COUNT(*) FROM annotation_question JOIN annotation_document d "
            "ON d.id = document_id GROUP BY upload_id"
        )
        require(dict(imported) == self.documents, "an import lost or repeated questions")
        self.audit_releases()
        require(not list(self.site.home.glob("releases/*.part")), "a release's draft is left")
        return {
            "codes": len(stored),
            "votes": sum(map(len, stored.values())),
            "full_questions": sum(votes == QUOTA for _, votes in counts),
            "requests_retried": self.crowd.errors,
        }
