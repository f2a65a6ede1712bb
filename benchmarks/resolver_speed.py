"""The CPU time of the default training, beside that of the paper's model written plainly.

    python -m benchmarks.resolver_speed KWDLC --baseline paper_model.py --out MODEL

The baseline is stopped after some steps, and its time for four epochs is worked out from them;
that leaves out its scoring. Ours runs in full. Each has one thread.
"""

import argparse
import json
import math
import os
import re
import resource
import subprocess
import sys
from pathlib import Path

from nlp.training import DEFAULT_ENCODER

ONE_THREAD = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
EPOCHS, BATCH = 4, 8


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="KWDLC's folder, with knp/ and id/")
    parser.add_argument("--baseline", type=Path, help="its script, which logs steps and CPU time")
    parser.add_argument("--steps", type=int, default=100)
    parser.add_argument("--out", type=Path, help="a new folder for our model")
    arguments = parser.parse_args()
    if arguments.baseline:
        print(json.dumps(time_baseline(arguments.baseline, arguments.corpus, arguments.steps)))
    if arguments.out:
        command = ["-m", "annotation.cli", "train", "--expert", arguments.corpus]
        before = children_seconds()
        subprocess.run(
            [sys.executable, *command, "--out", arguments.out], env=ONE_THREAD, check=True
        )
        print(json.dumps({"darega_cpu_minutes": round((children_seconds() - before) / 60, 1)}))


def time_baseline(script: Path, corpus: Path, steps: int) -> dict[str, float]:
    documents = len((corpus / "id/split_for_pas/train.id").read_text().split())
    command = [sys.executable, script, corpus, DEFAULT_ENCODER, str(EPOCHS), "5e-5", "1"]
    seconds: dict[int, int] = {}
    with subprocess.Popen(command, env=ONE_THREAD, stderr=subprocess.PIPE, text=True) as process:
        for line in process.stderr or ():
            if match := re.match(r"0 (\d+) loss .* cpu (\d+)s", line):
                seconds[int(match[1])] = int(match[2])
                if int(match[1]) >= steps:
                    break
        process.kill()
    if len(seconds) < 2:
        sys.exit("The baseline ended before it had logged two steps.")
    last = max(seconds)
    each = (seconds[last] - seconds[0]) / last
    total = seconds[0] + each * EPOCHS * math.ceil(documents / BATCH)
    return {"steps": last, "seconds_a_step": each, "baseline_cpu_minutes": round(total / 60, 1)}


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    main()
