"""Server CPU per answer on the paper's job, beside Potato's, and the time of an export.

    python -m benchmarks.answer_cost KWDLC [--postgresql] [--potato PYTHON DRIVER]

Every set is a new worker's, at an address of their own, from the first page to the code. All of the
server's processes count: web, job runner, and any database and broker.
"""

import argparse
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from benchmarks.paper_job import installation, write_raw_text
from benchmarks.scripted import ScriptedWorker
from benchmarks.servers import DAREGA, HOST, Server, Site

CLIENTS = 8
PATROL_SECONDS = 6  # after the last answer, so that the job runner's share of it is counted


def report(measurement: str, **figures: object) -> None:
    load = round(os.getloadavg()[0], 1)
    print(json.dumps({"measurement": measurement, **figures, "load_average": load}), flush=True)


def cpu_seconds(servers: list[Server]) -> float:
    total = 0.0
    for server in servers:
        root = psutil.Process(server.process.pid)
        for process in (root, *root.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += sum(process.cpu_times()[:4])
    return total


def cost_of_answers(servers: list[Server], link: str, sets: int) -> float:
    """In milliseconds, after a warm-up."""

    def answer(seed: int) -> int:
        worker = ScriptedWorker(link, seed, own_address=True)
        options = worker.start()
        worker.submit(worker.choose(options))
        return len(options)

    with ThreadPoolExecutor(CLIENTS) as pool:
        sum(pool.map(answer, range(40)))
        time.sleep(PATROL_SECONDS)
        before = cpu_seconds(servers)
        answers = sum(pool.map(answer, range(40, 40 + sets)))
    time.sleep(PATROL_SECONDS)
    return round((cpu_seconds(servers) - before) * 1000 / answers, 2)


def in_django(site: Site, *arguments: object) -> str:
    """What Python prints when it is run on the site's database."""
    command = [sys.executable, *map(str, arguments)]
    return subprocess.check_output(command, env=site.environment, text=True)


def shell(site: Site, code: str) -> str:
    return in_django(site, "manage.py", "shell", "-c", code)


def export_cost(site: Site, format: str) -> dict[str, float]:
    return cost_of(
        [DAREGA, "campaign", "export", "paper", "--format", format], env=site.environment
    )


def cost_of(command: list[str], **options: Any) -> dict[str, float]:
    started = time.perf_counter()
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, **options)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed")
    return {
        "seconds": round(time.perf_counter() - started, 2),
        "cpu_s": round(usage.ru_utime + usage.ru_stime, 2),
        "peak_mb": usage.ru_maxrss // 1024,
    }


def potato(python: str, driver: Path, corpus: Path) -> None:
    """Its driver times the export by the clock, so that is run again here for its CPU time."""
    with tempfile.TemporaryDirectory() as scratch, socket.create_server((HOST, 0)) as probe:
        options = ["--port", probe.getsockname()[1], "--corpus", corpus / "org"]
        probe.close()
        command = [python, driver, "load", "export", "--clients", CLIENTS, "--scratch", scratch]
        subprocess.run(list(map(str, command + options)), check=True)
        for format in ("jsonl", "csv") * 3:
            export = f"-m potato.export --config config.yaml --format {format} --output {format}"
            figures = cost_of([python, *export.split()], cwd=Path(scratch, "export"))
            report("Potato's export", format=format, **figures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="KWDLC's folder, with knp/, id/ and org/")
    parser.add_argument("--sets", type=int, default=500, help="for each figure")
    parser.add_argument("--postgresql", action="store_true", help="with PostgreSQL and Redis")
    parser.add_argument("--potato", nargs=2, metavar=("PYTHON", "DRIVER"), help="potato_bench.py")
    arguments = parser.parse_args()
    if arguments.potato:
        potato(*arguments.potato, arguments.corpus)
    with installation(arguments.postgresql) as (site, servers):
        write_raw_text(arguments.corpus, 3016, site.folder / "raw.jsonl")
        site.run("campaign", "create", "paper")
        site.run("campaign", "import", "paper", site.folder / "raw.jsonl")
        link = site.run("campaign", "open", "paper").strip()
        questions = len(site.run("campaign", "export", "paper").split("\n")) - 1
        for on in (True, False):
            shell(site, f"Campaign.objects.update(quality_control={on})")
            cost = cost_of_answers(servers, link, arguments.sets)
            report("fresh", quality_control=on, cpu_ms_per_answer=cost)
        in_django(site, "-m", "benchmarks.filling", "--complete", 7012)
        shell(site, "Question.objects.filter(started=False).update(asked=False)")  # as Potato's job
        for format in ("jsonl", "votes") * 3:
            report("export of 70,000 votes", format=format, **export_cost(site, format))
        shell(site, "Question.objects.update(asked=True)")
        in_django(site, "-m", "benchmarks.filling", "--complete", questions * 9 // 10)
        report("90% complete", cpu_ms_per_answer=cost_of_answers(servers, link, arguments.sets))
        site.stop()
        in_django(site, "-m", "benchmarks.filling", "--questions", 3 * questions, "--complete", 0)
        shell(site, "Campaign.objects.update(quality_control=True)")
        veteran = json.loads(in_django(site, "-m", "benchmarks.veteran"))
        report("one worker at 500 and at 10,000 votes, in one process", **veteran)


if __name__ == "__main__":
    main()
