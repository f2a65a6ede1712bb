"""Hundreds of scripted workers at a time, who think as long as people do.

    python -m benchmarks.rush KWDLC [--postgresql]

They all arrive within the first ten seconds, each from their own address. Each reads the first
page, practises, answers a set at about four seconds a question, and is replaced by a newcomer. It
fails on any error.
"""

import argparse
import itertools
import random
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import quantiles

from benchmarks.answer_cost import report
from benchmarks.paper_job import installation, write_raw_text
from benchmarks.scripted import ScriptedWorker

ARRIVAL_SECONDS = 10
SECONDS_A_QUESTION = 2, 6
FIRST_PAGE = 3  # it takes as long as so many questions


def visit(link: str, seed: int) -> list[float]:
    """One worker's stay. Returns the seconds that each request took."""
    worker = ScriptedWorker(link, seed, own_address=True)

    def think(questions: int) -> None:
        worker.connection.close()
        time.sleep(questions * worker.random.uniform(*SECONDS_A_QUESTION))

    worker.open(worker.link)
    think(FIRST_PAGE)
    worker.open(worker.link, [])
    think(len(worker.options()))
    worker.open(worker.path, worker.choose(worker.options()))
    think(1)
    worker.open(worker.link, [])
    think(len(worker.options()))
    worker.submit(worker.choose(worker.options()))
    return worker.latencies


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="KWDLC's folder, with knp/ and id/")
    parser.add_argument("--workers", type=int, default=500)
    parser.add_argument("--seconds", type=int, default=90, help="after which nobody new comes")
    parser.add_argument("--postgresql", action="store_true", help="with PostgreSQL and Redis")
    arguments = parser.parse_args()
    with installation(arguments.postgresql) as (site, _):
        write_raw_text(arguments.corpus, 1000, site.folder / "raw.jsonl")
        site.run("campaign", "create", "rush")
        site.run("campaign", "import", "rush", site.folder / "raw.jsonl")
        link = site.run("campaign", "open", "rush").strip()
        seeds, end = itertools.count(), time.monotonic() + arguments.seconds

        def seat(number: int) -> list[list[float]]:
            time.sleep(random.Random(number).uniform(0, ARRIVAL_SECONDS))
            visits = []
            while time.monotonic() < end:
                visits.append(visit(link, next(seeds)))
            return visits

        with ThreadPoolExecutor(arguments.workers) as pool:
            visits = list(itertools.chain(*pool.map(seat, range(arguments.workers))))
        errors = site.log.read_text().count(" ERROR ")
    milliseconds = [seconds * 1000 for latencies in visits for seconds in latencies]
    cuts = quantiles(milliseconds, n=100)
    figures = {f"p{share}_ms": round(cuts[share - 1]) for share in (50, 95, 99)}
    report("rush", sets=len(visits), requests=len(milliseconds), logged_errors=errors, **figures)
    if errors:
        raise SystemExit(1)


if __name__ == "__main__":
    main()
