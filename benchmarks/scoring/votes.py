#!/usr/bin/env python3
"""Score a stopping policy on recorded crowd votes, beside plurality of ten."""

from __future__ import annotations

import argparse
import csv
import json
import random
import shlex
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import mean

Ballots = dict[str, list[tuple[str, str]]]  # question -> (worker, label), in order of arrival
Row = dict[str, str]
FULL = 10


def read(path: Path) -> list[Row]:
    with path.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines))


def write(path: Path, header: list[str], rows: Iterable[tuple[str, ...]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as lines:
        csv.writer(lines).writerows([header, *rows])


def options_of(folder: Path, ballots: Ballots) -> dict[str, list[str]]:
    if not (folder / "options.csv").exists():
        ticks = {
            tick for votes in ballots.values() for _, label in votes for tick in label.split("|")
        }
        return dict.fromkeys(ballots, sorted(ticks))
    options = defaultdict(list)
    for row in read(folder / "options.csv"):
        options[row["question"]].append(row["label"])
    return options


def replay(command: str, ballots: Ballots, options: dict[str, list[str]]) -> dict[str, Row]:
    with tempfile.TemporaryDirectory() as scratch:
        votes_file, options_file = Path(scratch, "votes.csv"), Path(scratch, "options.csv")
        write(
            votes_file,
            ["question", "worker", "label"],
            ((q, *v) for q in ballots for v in ballots[q]),
        )
        write(options_file, ["question", "label"], ((q, o) for q in ballots for o in options[q]))
        argv = [*shlex.split(command), str(votes_file), "--options", str(options_file)]
        output = subprocess.run(argv, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout
    return {row["question"]: row for row in csv.DictReader(output.splitlines())}


def plurality(votes: list[tuple[str, str]], right: str) -> tuple[float, bool]:
    """Credit for the top label (shared on a tie), and whether it has half the votes."""
    counts = Counter(tick for _, label in votes for tick in label.split("|"))
    most = max(counts.values())
    top = [label for label, count in counts.items() if count == most]
    return (right in top) / len(top), 2 * most >= len(votes)


def compare(ballots: Ballots, gold: dict[str, str], result: dict[str, Row]) -> dict[str, float]:
    full = [plurality(ballots[q][:FULL], right) for q, right in gold.items()]
    accepted = [credit for credit, enough in full if enough]
    ranked = sorted(gold, key=lambda q: -float(result[q]["confidence"]))
    credit = [(gold[q] in (top := result[q]["label"].split("|"))) / len(top) for q in ranked]
    return {
        "accuracy": mean(credit),
        "accuracy_of_ten": mean(credit for credit, _ in full),
        "precision": mean(credit[: len(accepted)]),
        "precision_of_ten": mean(accepted),
        "votes": mean(len(row["workers"].split("|")) for row in result.values()),
        "votes_of_ten": mean(len(votes[:FULL]) for votes in ballots.values()),
    }


def score(folder: Path, command: str, seeds: int) -> dict[str, float]:
    gold = {row["question"]: row["label"] for row in read(folder / "gold.csv")}
    ballots: Ballots = defaultdict(list)
    for row in read(folder / "votes.csv"):
        ballots[row["question"]].append((row["worker"], row["label"]))
    options = options_of(folder, ballots)
    runs = []
    for seed in range(seeds):
        rng = random.Random(seed)
        for votes in ballots.values():
            rng.shuffle(votes)
        result = replay(command, ballots, options)
        runs.append(compare(ballots, gold, result))
    scrambled = {
        q: [
            (w, label if w in result[q]["workers"].split("|") else rng.choice(options[q]))
            for w, label in votes
        ]
        for q, votes in ballots.items()
    }
    if replay(command, scrambled, options) != result:
        raise SystemExit(f"{folder.name}: the result changed with votes that were not bought")
    return {name: round(mean(run[name] for run in runs), 4) for name in runs[0]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, nargs="+", help="folders holding votes.csv and gold.csv")
    parser.add_argument("--run", default="darega replay", help="the command to score")
    parser.add_argument("--seeds", type=int, default=5)
    args = parser.parse_args()
    scores = {folder.name: score(folder, args.run, args.seeds) for folder in args.sets}
    sets = list(scores.values())
    scores["mean"] = {name: round(mean(s[name] for s in sets), 4) for name in sets[0]}
    for name, figures in scores.items():
        print(json.dumps({"set": name, **figures}))


if __name__ == "__main__":
    main()
