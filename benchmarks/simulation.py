"""Quality control and adaptive stopping, with simulated workers, through the real services.

    python -m benchmarks.simulation KWDLC

Each run asks the same seeded sample of the training documents' questions.
"""

import argparse
import json
import shutil
from pathlib import Path

from benchmarks.servers import Site

EVERYONE = (
    "--spammers 0.15 --with minority-readers --with cookie-clearer --with fast-clicker"
    " --with bad-first-arrival"
)
RUNS = {
    "threshold": "--spammers 0",
    "threshold, 30% spammers": "--spammers 0.3",
    "threshold, 30% spammers, no quality control": "--spammers 0.3 --quality-control off",
    "adaptive": "--spammers 0 --rule adaptive",
    "adaptive, 30% spammers": "--spammers 0.3 --rule adaptive",
    "everyone": EVERYONE,
    "everyone, mostly author": f"{EVERYONE} --mostly author",
    "everyone, mostly the first option": f"{EVERYONE} --mostly first-option",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="KWDLC's folder, with knp/ and id/")
    parser.add_argument("--questions", type=int, default=7012)
    parser.add_argument("--documents", type=int, default=3016)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--runs", nargs="+", choices=RUNS, default=list(RUNS))
    arguments = parser.parse_args()
    files = {path.stem: path for path in arguments.corpus.glob("knp/*/*.knp")}
    ids = (arguments.corpus / "id/split_for_pas/train.id").read_text().split()
    for name in arguments.runs:
        site = Site()
        corpus = site.folder / "train.knp"
        corpus.write_bytes(b"".join(files[doc].read_bytes() for doc in ids[: arguments.documents]))
        options = f"--sample {arguments.questions} --seed {arguments.seed} {RUNS[name]}"
        outcome = json.loads(site.run("campaign", "simulate", "run", corpus, *options.split()))
        print(json.dumps({"run": name, **outcome}), flush=True)
        shutil.rmtree(site.folder)


if __name__ == "__main__":
    main()
