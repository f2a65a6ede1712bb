"""Time and memory of `darega questions` as the number of documents grows tenfold.

    python benchmarks/intake_scaling.py KWDLC [--documents 5000] [--processes 1 2]

The documents are random triples of the corpus's sentences, so that none is a duplicate.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def write_documents(corpus: Path, count: int, path: Path) -> None:
    sentences = [
        line
        for file in sorted(corpus.rglob("*.org"))
        for line in file.read_text(encoding="utf-8").splitlines()
        if not line.startswith("#")
    ]
    rng = random.Random(0)
    with path.open("w", encoding="utf-8") as file:
        for number in range(count):
            record = {"id": f"d{number}", "text": "".join(rng.sample(sentences, 3))}
            print(json.dumps(record, ensure_ascii=False), file=file)


def measure(path: Path, processes: int) -> tuple[float, float, float]:
    """Seconds elapsed, CPU seconds of all processes, and the largest one's peak megabytes."""
    started = time.monotonic()
    command = subprocess.Popen(
        [Path(sys.executable).with_name("darega"), "questions", path],
        env=os.environ | {"DAREGA_PROCESSES": str(processes)},
        stdout=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(command.pid, 0)
    if status:
        sys.exit("darega questions failed")
    return time.monotonic() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder that holds KWDLC's org/")
    parser.add_argument("--documents", type=int, default=5000)
    parser.add_argument("--processes", type=int, nargs="+", default=[1, os.cpu_count()])
    arguments = parser.parse_args()
    print("documents\tprocesses\telapsed s\tCPU s\tpeak MB")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "documents.jsonl")
        for count in (arguments.documents, 10 * arguments.documents):
            write_documents(arguments.corpus, count, path)
            for processes in arguments.processes:
                elapsed, cpu, megabytes = measure(path, processes)
                print(
                    f"{count}\t{processes}\t{elapsed:.1f}\t{cpu:.1f}\t{megabytes:.0f}", flush=True
                )


if __name__ == "__main__":
    main()
