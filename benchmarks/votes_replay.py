"""Compare the adaptive and assisted rules with the plurality of ten, on recorded votes.

python benchmarks/votes_replay.py SET... [--first-seed 300] [--seeds 20]

A set is a folder with votes.csv, gold.csv and perhaps options.csv. Each seed shuffles the order in
which workers turn up. The suggestions are made up: right four times in five, and otherwise the
crowd's favourite mistake. Shuffled, they are dealt out among questions with the same options.
"""

import argparse
import csv
import random
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from nlp.aggregation.replay import replay
from nlp.aggregation.skills import Voted
from nlp.aggregation.stopping import POLICY
from nlp.formats.votes.reading import read_votes

QUOTA = 10
SUGGESTIONS_RIGHT = 0.8


class Figures(NamedTuple):
    votes: float  # a question
    votes_of_ten: float
    accuracy: float  # points above the plurality of ten
    precision: float  # the same, at the yield of half the votes


def load(folder):
    """The questions, and the right option of those that have one, by their number."""
    options = folder / "options.csv"
    file = read_votes(folder / "votes.csv", options if options.exists() else None)
    with (folder / "gold.csv").open(encoding="utf-8") as lines:
        gold = {row["question"]: row["label"] for row in csv.DictReader(lines)}
    numbers = (number for number, name in enumerate(file.names) if name in gold)
    return file.questions, {n: file.labels[n].index(gold[file.names[n]]) for n in numbers}


def made_up(questions, answers, rng):
    """Where a set has no right answer, that of all its votes stands in."""
    suggestions = []
    for number, (kinds, ballots) in enumerate(questions):
        ticks = Counter(tick for ballot in ballots for tick in ballot.ticks)
        ranked = sorted(rng.sample(range(len(kinds)), len(kinds)), key=lambda o: -ticks[o])
        right = answers.get(number, ranked[0])
        mistake = next((option for option in ranked if option != right), right)
        suggestions.append(right if rng.random() < SUGGESTIONS_RIGHT else mistake)
    return suggestions


def shuffled(questions, suggestions, rng):
    alike = defaultdict(list)
    for question, suggestion in zip(questions, suggestions, strict=True):
        alike[tuple(question.kinds)].append(suggestion)
    for group in alike.values():
        rng.shuffle(group)
    return [alike[tuple(question.kinds)].pop() for question in questions]


def one_order(questions, answers, seed, rule="adaptive", policy=POLICY):
    rng = random.Random(seed)
    arrivals = [Voted(kinds, rng.sample(ballots, len(ballots))) for kinds, ballots in questions]
    suggestions = None if rule == "adaptive" else made_up(questions, answers, rng)
    if rule == "shuffled":
        suggestions = shuffled(questions, suggestions, rng)
    bought, _, outcomes = replay(arrivals, QUOTA, suggestions, policy)
    fixed, ranked = [], []  # a rank, and the share of the winners that is right
    for number, right in answers.items():
        ten = arrivals[number].ballots[:QUOTA]
        ticks = Counter(tick for ballot in ten for tick in ballot.ticks)
        leaders = [option for option in ticks if ticks[option] == max(ticks.values())]
        fixed.append((ticks[leaders[0]] / len(ten), leaders.count(right) / len(leaders)))
        decision, winners, _ = outcomes[number]
        ranked.append((decision.support, winners.count(right) / max(len(winners), 1)))
    at_half = [score for share, score in fixed if share >= 0.5]
    scores = [score for _, score in sorted(ranked, key=lambda pair: -pair[0])]
    return Figures(
        fmean(len(question.ballots) for question in bought),
        fmean(len(question.ballots[:QUOTA]) for question in questions),
        100 * (fmean(scores) - fmean(score for _, score in fixed)),
        100 * (fmean(scores[: len(at_half)]) - fmean(at_half)),
    )


def mean_of(runs):
    return Figures(*np.mean(list(runs), axis=0))


def show(name, *all_figures):
    cells = (
        f"{votes / of_ten:6.1%} {accuracy:+6.2f} {precision:+6.2f}"
        for votes, of_ten, accuracy, precision in all_figures
    )
    print(f"{name:10}", *cells, sep="   ", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--first-seed", type=int, default=300)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--rules", default="adaptive,assisted,shuffled")
    args = parser.parse_args()
    seeds, rules = range(args.first_seed, args.first_seed + args.seeds), args.rules.split(",")
    print(f"Votes bought, accuracy and precision for: {', '.join(rules)}")
    rows = []
    for folder in args.sets:
        data = load(folder)
        rows.append([mean_of(one_order(*data, seed, rule) for seed in seeds) for rule in rules])
        show(folder.name, *rows[-1])
    show("all", *map(mean_of, zip(*rows, strict=True)))


if __name__ == "__main__":
    main()
