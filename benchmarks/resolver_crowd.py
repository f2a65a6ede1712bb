"""The paper's Table 2 with simulated workers, and what it is worth to ask the unsure first.

    python -m benchmarks.resolver_crowd KWDLC FOLDER

1,000 training documents stay expert data; the others go through a simulated campaign as raw text.
The analyser is trained anew, on the expert documents alone.
FOLDER keeps what is finished, so a second run goes on where the first stopped.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

from nlp.analysis.weights import RANKING
from nlp.formats.files.archives import read_files
from nlp.resolver.cards import read_card
from nlp.resolver.records import Asked
from nlp.resolver.settings import Regime, Settings
from nlp.training.folders import CARD

MINI_LM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ALL, UNSURE, RANDOM = "all", "unsure-third", "random-third"
GUIDE = "coref"  # the row whose model orders the questions
# Each row's questions, and how its settings differ.
ROWS: dict[str, tuple[str | None, dict[str, object]]] = {
    "coref": (None, {}),
    "coref+crowd5": (ALL, {}),
    "coref+crowd5+fine-tuning": (ALL, {"regime": Regime.MIXED_THEN_EXPERT}),
    "plain": (None, {"coreference": False}),
    "plain+crowd5": (ALL, {"coreference": False}),
    "coref+unsure-third": (UNSURE, {}),
    "coref+random-third": (RANDOM, {}),
    "plain+crowd6": (ALL, {"coreference": False, "threshold": 6}),
    "coref+soft": (ALL, {"soft_targets": True}),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="KWDLC's folder, with knp/ and id/")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--encoder", default=MINI_LM)
    parser.add_argument("--layers", type=int, default=8)
    parser.add_argument("--frozen-layers", type=int, default=4)
    parser.add_argument("--learning-rate", type=float, default=4e-4)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rows", nargs="*", choices=ROWS, default=list(ROWS))
    arguments = parser.parse_args()
    folder = arguments.folder.resolve()
    analyser = folder / "analyser"
    if not (analyser / RANKING).exists():
        divide(arguments.corpus, folder, arguments.seed)
        darega("analyser", "train", folder / "expert", "--out", analyser)
    os.environ.update(DAREGA_ANALYSER=str(analyser), DAREGA_HOME=str(folder / "home"))
    train_rows(folder, arguments)


def darega(*arguments: object) -> str:
    command = [sys.executable, "-P", "-m", "annotation.cli", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def divide(corpus: Path, folder: Path, seed: int) -> None:
    files = {path.stem: path for path in (corpus / "knp").rglob("*.knp")}
    ids = {
        split: (corpus / f"id/split_for_pas/{split}.id").read_text().split()
        for split in ("train", "dev", "test")
    }
    random.Random(seed).shuffle(ids["train"])
    ids["train"], crowd = ids["train"][:1000], ids["train"][1000:]
    for inner in ("knp", "id"):
        (folder / "expert" / inner).mkdir(parents=True, exist_ok=True)
    for split, names in ids.items():
        (folder / f"expert/id/{split}.id").write_text("\n".join(names))
        for name in names:
            shutil.copy(files[name], folder / "expert/knp")
    (folder / "crowd.knp").write_bytes(b"".join(files[name].read_bytes() for name in crowd))


def train_rows(folder: Path, arguments: argparse.Namespace) -> None:
    from nlp.resolver.training import train

    common = Settings(
        encoder=arguments.encoder,
        layers=arguments.layers,
        frozen_layers=arguments.frozen_layers,
        learning_rate=arguments.learning_rate,
        seed=arguments.seed,
    )
    for row in arguments.rows:
        (questions, changes), out = ROWS[row], folder / "models" / row
        if not (out / CARD).exists():
            crowd = release(folder, questions, arguments.seed) if questions else None
            settings = common._replace(regime=Regime.MIXED if crowd else Regime.EXPERT)
            settings = settings._replace(**changes)
            train(
                settings,
                out=out,
                expert=[folder / "expert"],
                crowd=[crowd] if crowd else [],
                resume=True,
            )
        card = read_card(out)
        result = {"row": row, "simulated": card.simulated, "labels": card.counts["crowd_labels"]}
        for split, scores in (("dev", card.dev), ("test", card.test)):
            result[split] = {name: s["f1"] for name, s in scores.items() if "overt" not in name}
        print(json.dumps(result, ensure_ascii=False), flush=True)


def release(folder: Path, questions: str, seed: int) -> Path:
    """Every question has ten votes, so a third of the questions costs a third of the budget."""
    whole = folder / "release.zip"
    if not whole.exists():
        shutil.rmtree(folder / "home", ignore_errors=True)
        options = ("--from-text", "--seed", seed)
        outcome = darega("campaign", "simulate", "crowd", folder / "crowd.knp", *options)
        print(json.dumps(json.loads(outcome)), flush=True)
        shutil.move(darega("campaign", "publish", "crowd").strip(), whole)
    if questions == ALL:
        return whole
    (lines,) = read_files(whole, lambda name: name.endswith("/questions.jsonl")).values()
    records = [json.loads(line) for line in lines]
    random.Random(seed).shuffle(records)
    if questions == UNSURE:
        from nlp.resolver.trained import Resolver

        asked = [Asked.from_record(record) for record in records]
        doubts = Resolver.load(folder / "models" / GUIDE).uncertainty(asked)
        records = [records[i] for i in sorted(range(len(records)), key=lambda i: -doubts[i])]
    (folder / questions).mkdir(exist_ok=True)
    bought = "".join(f"{json.dumps(record)}\n" for record in records[: len(records) // 3])
    (folder / questions / "questions.jsonl").write_text(bought)
    return folder / questions


if __name__ == "__main__":
    main()
