"""The paper's job over HTTP: raw text in, ten scripted votes a question, a release out.

    python -m benchmarks.paper_job KWDLC [--postgresql]

It fails on any error, and on any question that has more or fewer votes than its quota.
"""

import argparse
import csv
import io
import itertools
import json
import time
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

from benchmarks.scripted import ScriptedWorker
from benchmarks.servers import PostgreSQL, Redis, Server, Site
from nlp.document import Document
from nlp.formats.knp.reader import read_knp

QUOTA = 10


@contextmanager
def installation(postgresql: bool) -> Iterator[tuple[Site, list[Server]]]:
    """A running site, and every server that belongs to it."""
    with ExitStack() as stack:
        others, urls = [], {}
        if postgresql:
            database, broker = others = [stack.enter_context(s()) for s in (PostgreSQL, Redis)]
            urls = {"database_url": database.new_database(), "broker_url": broker.url}
        site = stack.enter_context(Site(**urls))
        yield site, [site, *others]


def write_raw_text(corpus: Path, count: int, target: Path) -> None:
    files = {path.stem: path for path in corpus.glob("knp/*/*.knp")}
    ids = (corpus / "id/split_for_pas/train.id").read_text().split()[:count]
    with target.open("w", encoding="utf-8") as lines:
        for name in ids:
            (document,) = read_knp(files[name].read_text("utf-8").splitlines(), name)
            assert isinstance(document, Document), document
            print(json.dumps({"id": name, "text": document.text}), file=lines)


def drain(link: str, clients: int) -> list[str]:
    """Send new workers, `clients` at a time, until each client is told that nothing is left."""
    seeds = itertools.count()

    def client(_: int) -> list[str]:
        return list(iter(lambda: ScriptedWorker(link, next(seeds)).do_set(), None))

    with ThreadPoolExecutor(clients) as pool:
        return [code for codes in pool.map(client, range(clients)) for code in codes]


def audit(release: Path) -> dict[str, int]:
    with zipfile.ZipFile(release) as archive:
        folder = zipfile.Path(archive, f"{release.stem}/")
        questions = [
            json.loads(line) for line in (folder / "questions.jsonl").open(encoding="utf-8")
        ]
        votes = csv.DictReader(io.StringIO((folder / "votes.csv").read_text(encoding="utf-8-sig")))
    voters = defaultdict(list)
    for vote in votes:
        voters[vote["question"]].append(vote["worker"])
    return {
        "questions": len(questions),
        "votes": sum(map(len, voters.values())),
        "labels": sum(bool(question["accepted"]) for question in questions),
        "off_quota": sum(
            not (q["voters"] == len(voters[q["id"]]) == len(set(voters[q["id"]])) == QUOTA)
            for q in questions
        ),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="KWDLC's folder, with knp/ and id/")
    parser.add_argument("--documents", type=int, default=3016)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--postgresql", action="store_true", help="with PostgreSQL and Redis")
    arguments = parser.parse_args()
    with installation(arguments.postgresql) as (site, _):
        write_raw_text(arguments.corpus, arguments.documents, site.folder / "raw.jsonl")
        site.run("campaign", "create", "paper", "--votes", QUOTA, "--quality-control", "off")
        times = [time.perf_counter()]
        site.run("campaign", "import", "paper", site.folder / "raw.jsonl")
        times.append(time.perf_counter())
        codes = drain(site.run("campaign", "open", "paper").strip(), arguments.clients)
        times.append(time.perf_counter())
        release = Path(site.run("campaign", "publish", "paper").strip())
        times.append(time.perf_counter())
        figures = audit(release) | {
            "sets": len(codes),
            "repeated_codes": len(codes) - len(set(codes)),
        }
        figures["logged_errors"] = site.log.read_text().count(" ERROR ")
    seconds = (round(end - start, 1) for start, end in itertools.pairwise(times))
    print(
        json.dumps(figures | dict(zip(("import_s", "voting_s", "release_s"), seconds, strict=True)))
    )
    if figures["off_quota"] or figures["repeated_codes"] or figures["logged_errors"]:
        raise SystemExit(1)


if __name__ == "__main__":
    main()
