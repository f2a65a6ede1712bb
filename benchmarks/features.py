"""The seconds that each feature takes, as a command, a page and an API call.

    python -m benchmarks.features KWDLC DOCUMENTS

The documents are random triples of the corpus's sentences, and every question gets ten made-up
votes. Work that a job does is timed until the job has finished.
"""

import argparse
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import requests

from benchmarks.answer_cost import in_django, shell
from benchmarks.intake_scaling import write_documents
from benchmarks.large_campaign import CSRF, LOG_IN
from benchmarks.servers import Site, wait_until

PAGES = ("", "texts/", "questions/", "marketplace/", "results/", "quality/", "workers/", "review/")
CODES = "print(*VoteSet.objects.values_list('code', flat=True))"


@contextmanager
def timing(feature: str, interface: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    print(f"{feature}\t{interface}\t{time.perf_counter() - started:.2f}", flush=True)


class Manager:
    def __init__(self, site: Site) -> None:
        self.site, session = site, shell(site, LOG_IN).split()[-1]
        self._headers = {
            "Cookie": f"sessionid={session}; csrftoken={CSRF}",
            "X-CSRFToken": CSRF,
            "Authorization": f"Bearer {site.run('user', 'token', 'manager').strip()}",
        }

    def command(self, feature: str, *arguments: object) -> str:
        with timing(feature, "command"):
            return self.site.run(*arguments)

    def request(self, feature: str, path: str, method: str = "GET", **body: Any) -> None:
        with timing(feature, "API" if path.startswith("api/") else "page"):
            self._send(method, path, **body)
            if method == "POST":
                jobs = f"api/campaigns/{path.partition('campaigns/')[2].split('/')[0]}/jobs/"
                wait_until(lambda: self._are_done(jobs), seconds=900)

    def _are_done(self, jobs: str) -> bool:
        listed = self._send("GET", jobs).json()["results"]
        if errors := [job["error"] for job in listed if job["error"]]:
            raise RuntimeError(errors)
        return all(job["finished"] for job in listed)

    def _send(self, method: str, path: str, **body: Any) -> requests.Response:
        url = f"{self.site.url}/{path}"
        response = requests.request(
            method, url, headers=self._headers, allow_redirects=False, **body
        )
        if response.status_code == 302 and "login" not in response.headers["Location"]:
            return self._send("GET", response.headers["Location"][1:])
        if response.status_code >= 300:
            raise RuntimeError(f"{path} gave {response.status_code}")
        return response


def time_results(manager: Manager) -> None:
    manager.command("progress", "campaign", "status", "paper")
    for page in PAGES:
        manager.request(page or "overview", f"campaigns/1/{page}")
    for path in ("", "questions/", "votes/", "workers/"):
        manager.request(path or "progress", f"api/campaigns/1/{path}")
    for format in ("jsonl", "knp", "votes"):
        exported = manager.command(
            f"export {format}", "campaign", "export", "paper", "--format", format
        )
    votes = manager.site.folder / "votes.csv"
    votes.write_text(exported, encoding="utf-8")
    for name in ("aggregate", "replay"):
        manager.command(name, name, votes)
    manager.command("publish", "campaign", "publish", "paper")
    manager.request("publish", "campaigns/1/releases/new/", "POST")
    manager.request("publish", "api/campaigns/1/releases/", "POST")
    for prefix in ("", "api/"):
        manager.request("download", f"{prefix}campaigns/1/releases/1/download/")


def time_marketplace(manager: Manager) -> None:
    site, page = manager.site, "campaigns/1/marketplace/"
    codes = [word for word in shell(site, CODES).split() if word.startswith("DG")]
    manager.command("order links", "campaign", "links", "paper", "--rows", len(codes))
    order = {"form": "links", "rows": len(codes), "anyway": "on", "orders_seen": 1}
    manager.request("order links", page, "POST", data=order)
    rows = ["task,worker id,answer", *(f"{n},p{n},{code}" for n, code in enumerate(codes))]
    (site.folder / "results.csv").write_text("\n".join(rows[:-1]))
    manager.command("reconcile", "campaign", "reconcile", "paper", site.folder / "results.csv")
    files = {"results": ("results.csv", "\n".join(rows))}
    manager.request("reconcile", page, "POST", data={"form": "results"}, files=files)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder that holds KWDLC's org/")
    parser.add_argument("documents", type=int)
    arguments = parser.parse_args()
    with Site() as site:
        manager, text = Manager(site), site.folder / "text.jsonl"
        write_documents(arguments.corpus, arguments.documents, text)
        manager.command("help", "--help")
        questions = manager.command("questions", "questions", text).count("\n")
        print(f"{questions} questions")
        manager.command("create", "campaign", "create", "paper")
        manager.command("import", "campaign", "import", "paper", text)
        in_django(site, "-m", "benchmarks.filling", "--complete", questions)
        time_results(manager)
        time_marketplace(manager)
        manager.command("backup", "backup", site.folder / "backup.zip")
        empty = Site()
        with timing("restore", "command"):
            empty.run("restore", site.folder / "backup.zip")
        empty.__exit__()
        for path in ("campaigns/2/texts/", "api/campaigns/3/uploads/"):
            site.run("campaign", "create", path)
            manager.request("import", path, "POST", files={"files": (text.name, text.read_bytes())})


if __name__ == "__main__":
    main()
