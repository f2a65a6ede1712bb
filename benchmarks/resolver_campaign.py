"""What a campaign buys on a new kind of text: F1 on dialogue against yen, with simulated workers.

    python -m benchmarks.resolver_campaign KWDLC JCRE3 FOLDER

A resolver learns from KWDLC alone. For each budget, simulated workers then answer the questions
that JCRE3's training dialogues give as raw text, and resolvers learn from that release.
All are scored on both corpora's dev splits. FOLDER keeps what is finished, for a second run.
"""

import argparse
import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.resolver_crowd import MINI_LM, darega
from nlp.training.folders import CARD

BUDGETS = (2000, 5000, 40000)  # yen; the last is enough for every question
CROWD_EPOCHS = 8  # a release alone is small, and an epoch only a few steps


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("kwdlc", "jcre3", "folder"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--encoder", default=MINI_LM)
    parser.add_argument("--layers", type=int, default=4)
    parser.add_argument("--frozen-layers", type=int, default=2)
    parser.add_argument("--epochs", type=int, default=3)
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
    """The experiment's models. Each prints its row when it is scored."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options, self.models = options, options.folder / f"seed-{options.seed}"
        self.from_start = [
            *("--expert", options.kwdlc, "--encoder", options.encoder, "--epochs", options.epochs),
            *("--layers", options.layers, "--frozen-layers", options.frozen_layers),
        ]

    def run_all(self) -> None:
        self.run("kwdlc", *self.from_start)
        going_on = ["--encoder", self.models / "kwdlc", "--epochs", CROWD_EPOCHS, "--soft-targets"]
        rows = {
            f"crowd-{budget}": [*going_on, "--crowd", self.options.folder / f"{budget}.zip"]
            for budget in BUDGETS
        }
        with ThreadPoolExecutor(self.options.jobs) as pool:
            list(pool.map(lambda name: self.run(name, *rows[name]), rows))

    def run(self, name: str, *arguments: object) -> None:
        model, options = self.models / name, self.options
        if not (model / CARD).exists():
            common = ["--learning-rate", 4e-4, "--small-vocabulary", "--seed", options.seed]
            darega("train", *arguments, *common, "--resume", "--out", model)
        card = json.loads((model / CARD).read_bytes())
        scores = json.loads(darega("evaluate", model, options.jcre3, "--split", "dev"))
        row = {"model": name, "seed": options.seed, "labels": card["counts"]["crowd_labels"]}
        row["dialogue"] = scores["ガ:zero"]["f1"]
        kwdlc = json.loads(darega("evaluate", model, options.kwdlc, "--split", "dev"))
        row["kwdlc"] = kwdlc["ガ:zero"]["f1"]
        print(json.dumps(row), flush=True)


if __name__ == "__main__":
    main()
