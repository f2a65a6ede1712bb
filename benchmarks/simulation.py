"""Quality control against simulated people and texts, through the site's own services.

    python -m benchmarks.simulation KWDLC [--texts author] [--crowds spammers] [--rule adaptive]

For each text, every crowd is asked the same seeded sample of the training documents' questions.
Its agreement is set beside that of the same honest workers with no quality control.
"""

import argparse
import json
import shutil
from collections import Counter
from functools import cache
from pathlib import Path

from benchmarks.servers import Site

TEXTS = {"web": "", "author": "--mostly author", "first-option": "--mostly first-option"}
MINORITY = "--with minority-readers"
CHEATS = "--with cookie-clearer --with fast-clicker --with bad-first-arrival"
CROWDS = {
    "honest": "--spammers 0",
    "spammers": "--spammers 0.3",
    "minority-readers": f"--spammers 0 {MINORITY}",
    "cookie-clearer": "--spammers 0 --with cookie-clearer",
    "fast-clicker": "--spammers 0 --with fast-clicker",
    "bad-first-arrival": "--spammers 0 --with bad-first-arrival",
    "everyone": f"--spammers 0.15 {MINORITY} {CHEATS}",
}


@cache
def simulate(corpus: bytes, options: str) -> Counter:
    """The outcome's counts, with the labels on which the experts agree as `right`."""
    site = Site()
    file = site.folder / "train.knp"
    file.write_bytes(corpus)
    outcome = json.loads(site.run("campaign", "simulate", "run", file, *options.split()))
    shutil.rmtree(site.folder)
    counts = {name: value for name, value in outcome.items() if isinstance(value, int)}
    return Counter(counts, right=round(outcome["agreement"] * outcome["labels"]))


def figures(run: Counter, baseline: Counter) -> dict:
    agreement, before = (100 * counts["right"] / counts["labels"] for counts in (run, baseline))
    wrong = "often_wrong_spammers"
    return {
        "honest stopped": f"{run['honest_stopped']}/{run['honest_workers']}",
        "often wrong stopped": f"{run[f'{wrong}_stopped']}/{run[wrong]}",
        "all spammers stopped": f"{run['spammers_stopped']}/{run['spammers']}",
        "agreement": round(agreement, 1),
        "change": round(agreement - before, 1),
        "labels %": round(100 * run["labels"] / run["questions"], 1),
        "baseline labels %": round(100 * baseline["labels"] / baseline["questions"], 1),
        "sets a question": round(run["sets"] / run["questions"], 2),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="KWDLC's folder, with knp/ and id/")
    parser.add_argument("--questions", type=int, default=1000)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0], help="their runs are pooled")
    parser.add_argument("--rule", default="threshold")
    parser.add_argument("--texts", nargs="+", choices=TEXTS, default=list(TEXTS))
    parser.add_argument("--crowds", nargs="+", choices=CROWDS, default=list(CROWDS))
    arguments = parser.parse_args()
    files = {path.stem: path for path in arguments.corpus.glob("knp/*/*.knp")}
    ids = (arguments.corpus / "id/split_for_pas/train.id").read_text().split()
    documents = [files[name].read_bytes() for name in ids]

    def pooled(text: str, crowd: str) -> Counter:
        # A text with one usual answer is sifted from many documents.
        corpus = b"".join(documents[: arguments.questions * (3 if TEXTS[text] else 1)])
        options = f"--sample {arguments.questions} --rule {arguments.rule} {TEXTS[text]} {crowd}"
        return sum((simulate(corpus, f"{options} --seed {n}") for n in arguments.seeds), Counter())

    for text in arguments.texts:
        for name in arguments.crowds:
            readers = MINORITY if MINORITY in CROWDS[name] else ""
            baseline = pooled(text, f"--spammers 0 {readers} --quality-control off")
            run = figures(pooled(text, CROWDS[name]), baseline)
            print(
                json.dumps({"workers": "simulated", "text": text, "crowd": name, **run}), flush=True
            )


if __name__ == "__main__":
    main()
