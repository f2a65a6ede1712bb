"""Answers, managers' pages and exports at 110,000 questions with a million made-up votes.

    python -m benchmarks.large_campaign KWDLC [--postgresql]

The questions are copies of an expert upload's, with quality control on: the heaviest kind.
"""

import argparse
import time
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

from benchmarks.answer_cost import (
    cost_of_answers,
    cpu_seconds,
    export_cost,
    in_django,
    report,
    shell,
)
from benchmarks.paper_job import installation
from benchmarks.servers import HOST, Server, Site

LOG_IN = """
from django.test import Client
client = Client()
client.force_login(User.objects.create_superuser("manager"))
print(client.session.session_key)"""
CSRF = "x" * 32
PAGES = (
    *("", "texts/", "questions/", "questions/?q=%E6%97%A5%E6%9C%AC", "questions/?page=10000"),
    *("questions/?excluded=on", "marketplace/", "results/", "results/?status=undecided&page=1000"),
    *("quality/", "quality/?wrong&page=1000", "workers/", "workers/?page=1500", "review/"),
    *("review/50000/", "releases/", "people/", "log/", "settings/"),
)
SETTINGS = {
    "name": "paper",
    "quota": 10,
    "threshold": 6,
    "set_size": 10,
    "price_per_set": 10,
    "time_limit": 30,
    "following": 0,
    "cases": "ガ",
    "rule": "threshold",
    "confidence": 0.24,
    "seed": 0,
    "quality_control": "on",
    "pass_mark": 0,
}
CHANGES = {
    "threshold": ("results/threshold/", {"threshold": 6}),
    "block": ("workers/50000/", {}),
    "restore": ("workers/50000/", {"restore": ""}),
    "exclude": ("questions/50000/exclude/", {"document": ""}),
    "include": ("questions/50000/exclude/", {"document": "", "include": ""}),
    "price": ("settings/", SETTINGS | {"price_per_set": 11}),
    "quota": ("settings/", SETTINGS | {"quota": 11}),
    "rule": ("settings/", SETTINGS | {"quota": 11, "rule": "skill"}),
}


def timed(
    site: Site, servers: list[Server], session: str, path: str, form: dict | None = None
) -> dict[str, int]:
    headers = {
        "Cookie": f"sessionid={session}; csrftoken={CSRF}",
        "X-CSRFToken": CSRF,
        "Content-Type": "application/x-www-form-urlencoded",
    }
    connection = HTTPConnection(HOST, site.port)
    cpu, started = cpu_seconds(servers), time.perf_counter()
    connection.request("GET" if form is None else "POST", path, urlencode(form or {}), headers)
    response = connection.getresponse()
    response.read()
    seconds = time.perf_counter() - started
    connection.close()
    saved = form is None or response.status == 302
    if response.status >= 400 or "login" in response.headers.get("Location", "") or not saved:
        raise RuntimeError(f"{path} gave {response.status}")
    return {"ms": round(seconds * 1000), "cpu_ms": round((cpu_seconds(servers) - cpu) * 1000)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="KWDLC's folder, with knp/")
    parser.add_argument("--sets", type=int, default=400, help="for each cost of an answer")
    parser.add_argument("--postgresql", action="store_true", help="with PostgreSQL and Redis")
    arguments = parser.parse_args()
    with installation(arguments.postgresql) as (site, servers):
        files = sorted(arguments.corpus.glob("knp/*/*.knp"))[:500]
        site.run("campaign", "create", "paper", "--budget", 10**8)
        site.run("campaign", "import", "paper", "--expert", *files)
        link = site.run("campaign", "open", "paper").strip()
        report("small", cpu_ms_per_answer=cost_of_answers(servers, link, arguments.sets))
        report("small export", **export_cost(site, "votes"))
        in_django(site, "-m", "benchmarks.filling", "--questions", 110_000, "--complete", 100_000)
        report("large", cpu_ms_per_answer=cost_of_answers(servers, link, arguments.sets))
        for format in ("votes", "jsonl", "knp"):
            report("large export", format=format, **export_cost(site, format))
        session = shell(site, LOG_IN).split()[-1]
        for path in ("/", *(f"/campaigns/1/{page}" for page in PAGES)):
            tries = sorted(
                (timed(site, servers, session, path) for _ in range(3)), key=lambda t: t["ms"]
            )
            report("page", path=path, **tries[1])
        for name, (page, form) in CHANGES.items():
            figures = timed(site, servers, session, f"/campaigns/1/{page}", form)
            report("change", name=name, **figures)


if __name__ == "__main__":
    main()
