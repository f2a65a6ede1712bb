"""Choose the stopping policy on recorded votes, and score the choice by leaving one set out.

python benchmarks/votes_policy.py SET... [--questions 4000]

Of the policies that buy under half of all the votes, the best has the highest sum of mean and
worst accuracy. Each set is then scored with the policy that the other sets' answers chose.
"""

import argparse
from itertools import product
from math import ceil
from pathlib import Path

from benchmarks.votes_replay import load, mean_of, one_order, show
from nlp.aggregation.stopping import Policy

POLICIES = [
    Policy(first_bar, last_bar, bar_per_option, sure_lead)
    for (first_bar, last_bar, bar_per_option), sure_lead in product(
        [(1.0, 0.0, 0.3), (2.0, 0.0, 0.3), (1.0, 1.5, 0.3), (2.0, 0.0, 0.15)], [4.0, 4.5, 5.0]
    )
]
MOST_VOTES = 0.5


def measure(data, policy, questions):
    """Small sets are replayed in more orders, so that all are measured about as closely."""
    seeds = range(ceil(questions / len(data[1])))
    return mean_of(one_order(*data, seed, policy=policy) for seed in seeds)


def best(results, names):
    def merit(policy):
        figures = [results[policy][name] for name in names]
        return mean_of(figures).accuracy + min(figure.accuracy for figure in figures)

    def is_cheap(policy):
        overall = mean_of(results[policy].values())
        return overall.votes < MOST_VOTES * overall.votes_of_ten

    return max(filter(is_cheap, results), key=merit)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--questions", type=int, default=4000, help="to replay in each set")
    args = parser.parse_args()
    sets = {folder.name: load(folder) for folder in args.sets}
    results = {}
    for policy in POLICIES:
        results[policy] = {n: measure(data, policy, args.questions) for n, data in sets.items()}
        worst = min(figures.accuracy for figures in results[policy].values())
        show(f"{tuple(policy)} worst {worst:+.2f}", mean_of(results[policy].values()))
    print("Chosen on all sets:", best(results, sets))
    left_out = []
    for name in sets:
        policy = best(results, sets.keys() - {name})
        left_out.append(results[policy][name])
        show(f"{name:10} {tuple(policy)}", left_out[-1])
    show("left out", mean_of(left_out))


if __name__ == "__main__":
    main()
