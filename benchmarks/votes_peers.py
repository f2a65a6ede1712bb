"""Compare `darega aggregate` with crowd-kit's methods on recorded votes.

Run it with a Python that has crowd-kit:

python benchmarks/votes_peers.py SET... [--darega .venv/bin/darega] [--methods MACE,GLAD]

A set is a folder with votes.csv, gold.csv and perhaps options.csv. crowd-kit is timed on fitting
alone, and takes each tick as a vote. Darega is timed as a whole command. Both in CPU seconds.
"""

import argparse
import io
import os
import subprocess
from functools import partial
from pathlib import Path
from statistics import fmean

import pandas as pd
from crowdkit.aggregation import classification

METHODS = "MajorityVote,Wawa,ZeroBasedSkill,MMSR,DawidSkene,OneCoinDawidSkene,GLAD,MACE"


def timed(work):
    before = sum(os.times()[:4])
    return work(), sum(os.times()[:4]) - before


def darega(command, folder):
    argv = [command, "aggregate", folder / "votes.csv"]
    if (folder / "options.csv").exists():
        argv += ["--options", folder / "options.csv"]
    output, seconds = timed(lambda: subprocess.check_output(argv))
    return pd.read_csv(io.BytesIO(output), dtype=str, index_col="question").label, seconds


def peer(method, folder):
    votes = pd.read_csv(folder / "votes.csv", dtype=str).rename(columns={"question": "task"})
    ticks = votes.assign(label=votes.label.str.split("|")).explode("label", ignore_index=True)
    return timed(lambda: getattr(classification, method)().fit_predict(ticks))


def accuracy(labels, folder):
    gold = pd.read_csv(folder / "gold.csv", dtype=str, index_col="question").label
    tied = labels[gold.index].str.split("|")
    return 100 * fmean(top.count(right) / len(top) for top, right in zip(tied, gold, strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--darega", default="darega")
    parser.add_argument("--methods", default=METHODS)
    args = parser.parse_args()
    runs = {"darega": partial(darega, args.darega)}
    runs |= {method: partial(peer, method) for method in args.methods.split(",")}
    print("method", *(folder.name for folder in args.sets), "mean", "seconds", sep="\t")
    for name, run in runs.items():
        labels, seconds = zip(*map(run, args.sets), strict=True)
        scores = list(map(accuracy, labels, args.sets))
        figures = (f"{figure:.2f}" for figure in (*scores, fmean(scores), sum(seconds)))
        print(name, *figures, sep="\t", flush=True)


if __name__ == "__main__":
    main()
