"""What a campaign buys on a new kind of text: F1 on dialogue against yen, with simulated workers.

    python -m benchmarks.resolver_campaign KWDLC JCRE3 FOLDER

A resolver learns from KWDLC alone. For each budget, simulated workers then answer the questions
that JCRE3's training dialogues give as raw text, and resolvers learn from that release.
All are scored on JCRE3's dev dialogues. FOLDER keeps what is finished, for a second run.
"""

import argparse
import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.resolver_crowd import MINI_LM, darega
from nlp.training.folders import CARD

BUDGETS = (2000, 5000, 10000, 40000)  # yen; the last is enough for every question
REGIMES = ("mixed", "mixed-then-expert", "crowd")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("kwdlc", "jcre3", "folder"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--encoder", default=MINI_LM)
    parser.add_argument("--epochs", type=int, default=6)
    parser.add_argument("--seed", type=int, default=0, help="of the trainings")
    parser.add_argument("--jobs", type=int, default=1, help="trainings at once; 0 only simulates")
    options = parser.parse_args()
    os.environ["DAREGA_HOME"] = str(options.folder.resolve() / "home")
    for budget in BUDGETS:
        print(json.dumps(simulate(options.jcre3, options.folder, budget)), flush=True)
    if options.jobs:
        Trainings(options).run_all()


def simulate(corpus: Path, folder: Path, budget: int) -> dict[str, object]:
    """Run a campaign on the training dialogues, keep its release, and give its outcome."""
    outcome, dialogues = folder / f"{budget}.json", folder / "dialogues"
    if not outcome.exists():
        if not dialogues.exists():
            (dialogues / "id").mkdir(parents=True)
            shutil.copy(corpus / "id/train.id", dialogues / "id")
            for name in (corpus / "id/train.id").read_text().split():
                shutil.copy(next(corpus.rglob(f"{name}.knp")), dialogues)
        shutil.rmtree(folder / "home", ignore_errors=True)
        found = darega("campaign", "simulate", "talk", dialogues, "--from-text", "--budget", budget)
        shutil.move(darega("campaign", "publish", "talk").strip(), folder / f"{budget}.zip")
        outcome.write_text(found)
    return {"budget": budget, **json.loads(outcome.read_text())}


class Trainings:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options, self.models = options, options.folder / f"seed-{options.seed}"
        self.from_start = ["--expert", options.kwdlc, "--encoder", options.encoder]
        self.from_start += ["--frozen-layers", 0, "--learning-rate", 2e-4]

    def run_all(self) -> None:
        with ThreadPoolExecutor(self.options.jobs) as pool:
            alone = pool.submit(self.run, "kwdlc", *self.from_start)
            experts = ["--expert", self.options.jcre3]
            runs = [pool.submit(self.run, "kwdlc+experts", *self.from_start, *experts)]
            for regime in REGIMES:
                start = self.from_start
                if regime == "crowd":  # it goes on from the model of KWDLC alone
                    alone.result()
                    start = ["--encoder", self.models / "kwdlc"]
                for budget in BUDGETS:
                    data = ["--crowd", self.options.folder / f"{budget}.zip", "--regime", regime]
                    runs.append(pool.submit(self.run, f"{regime}-{budget}", *start, *data))
            for run in (alone, *runs):
                run.result()

    def run(self, name: str, *arguments: object) -> None:
        model, options = self.models / name, self.options
        if not (model / CARD).exists():
            common = ["--epochs", options.epochs, "--seed", options.seed, "--resume"]
            darega("train", *arguments, *common, "--out", model)
        card = json.loads((model / CARD).read_bytes())
        scores = json.loads(darega("evaluate", model, options.jcre3, "--split", "dev"))
        row = {"model": name, "seed": options.seed, "labels": card["counts"]["crowd_labels"]}
        row["dialogue"] = scores["ガ:zero"]["f1"]
        row["kwdlc_test"] = card["test"].get("ガ:zero", {}).get("f1")
        print(json.dumps(row), flush=True)


if __name__ == "__main__":
    main()
