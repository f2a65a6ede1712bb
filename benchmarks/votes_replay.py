"""Compare the adaptive policy with the plurality of ten, on recorded votes in shuffled order.

python benchmarks/votes_replay.py SET... [--first-seed 300] [--seeds 20]

A set is a folder with votes.csv, gold.csv and perhaps options.csv.
"""

import argparse
import csv
import random
from collections import Counter
from pathlib import Path
from statistics import fmean

import numpy as np

from nlp.aggregation.replay import replay
from nlp.aggregation.skills import Voted
from nlp.aggregation.weighted import decide, weigh
from nlp.formats.votes import read_votes

QUOTA = 10


def load(folder):
    """The questions, and the right option of those that have one, by their number."""
    options = folder / "options.csv"
    file = read_votes(folder / "votes.csv", options if options.exists() else None)
    with (folder / "gold.csv").open(encoding="utf-8") as lines:
        gold = {row["question"]: row["label"] for row in csv.DictReader(lines)}
    numbers = (number for number, name in enumerate(file.names) if name in gold)
    return file.questions, {n: file.labels[n].index(gold[file.names[n]]) for n in numbers}


def one_order(questions, answers, seed):
    rng = random.Random(seed)
    arrivals = [Voted(kinds, rng.sample(ballots, len(ballots))) for kinds, ballots in questions]
    bought, skills = replay(arrivals, QUOTA)
    fixed, adaptive = [], []  # a rank, and the share of the winners that is right
    for number, right in answers.items():
        ten = arrivals[number].ballots[:QUOTA]
        ticks = Counter(tick for ballot in ten for tick in ballot.ticks)
        leaders = [option for option in ticks if ticks[option] == max(ticks.values())]
        fixed.append((ticks[leaders[0]] / len(ten), leaders.count(right) / len(leaders)))
        winners = weigh(*bought[number], skills).winners
        support = decide(*bought[number], skills).support
        adaptive.append((support, winners.count(right) / max(len(winners), 1)))
    at_half = [score for share, score in fixed if share >= 0.5]
    adaptive.sort(key=lambda pair: -pair[0])
    scores = [score for _, score in adaptive]
    return (
        fmean(len(question.ballots) for question in bought),
        fmean(len(question.ballots[:QUOTA]) for question in questions),
        100 * (fmean(scores) - fmean(score for _, score in fixed)),
        100 * (fmean(scores[: len(at_half)]) - fmean(at_half)),
    )


def show(name, votes, of_ten, accuracy, precision):
    print(name, f"{votes / of_ten:.1%}", f"{accuracy:+.2f}", f"{precision:+.2f}", sep="\t")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--first-seed", type=int, default=300)
    parser.add_argument("--seeds", type=int, default=20)
    args = parser.parse_args()
    seeds = range(args.first_seed, args.first_seed + args.seeds)
    print("set", "votes", "accuracy", "precision", sep="\t")
    means = []
    for folder in args.sets:
        questions, answers = load(folder)
        means.append(np.mean([one_order(questions, answers, seed) for seed in seeds], axis=0))
        show(folder.name, *means[-1])
    show("all", *np.mean(means, axis=0))


if __name__ == "__main__":
    main()
