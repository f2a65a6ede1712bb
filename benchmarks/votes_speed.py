"""CPU time of the vote statistics, on simulated votes.

python benchmarks/votes_speed.py [--votes 1000000]
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from itertools import islice

from nlp.aggregation.agreement import alpha
from nlp.aggregation.fitting import fit
from nlp.aggregation.records import Ballot
from nlp.aggregation.simulation import crowd
from nlp.aggregation.skills import Voted
from nlp.aggregation.stopping import votes_wanted
from nlp.aggregation.weighted import decide
from nlp.questions.records import FIXED_OPTIONS, Kind

DISTINCT_QUESTIONS = 2000
VOTES_PER_WORKER = 40


def simulated(votes):
    """Ten votes a question. Patterns of ticks repeat, under other workers' names."""
    rng, workers, patterns = random.Random(0), crowd(0), []
    for key in range(DISTINCT_QUESTIONS):
        kinds = [Kind.PHRASE] * rng.randint(4, 10) + [option.kind for option in FIXED_OPTIONS]
        right = rng.sample(range(len(kinds) - 2), rng.choice([1, 1, 1, 2]))
        ticks = [worker.answer(str(key), kinds, right).ticks for worker in islice(workers, 10)]
        patterns.append((kinds, ticks))
    names = range(votes // VOTES_PER_WORKER)
    return [
        Voted(kinds, list(map(Ballot, rng.sample(names, 10), ticks)))
        for kinds, ticks in rng.choices(patterns, k=votes // 10)
    ]


def timed(name, work, *, calls=1):
    before = time.process_time()
    result = work()
    seconds = time.process_time() - before
    print(name, f"{seconds:.2f} s" if calls == 1 else f"{1e6 * seconds / calls:.0f} µs", sep=": ")
    return result


def aggregate_seconds(questions):
    """The whole command, on a file of those votes."""
    with tempfile.NamedTemporaryFile("w", suffix=".csv") as file:
        file.write("question,worker,label\n")
        for number, (kinds, ballots) in enumerate(questions):
            names = [
                f"phrase:{n + number % 100}" if k == Kind.PHRASE else k for n, k in enumerate(kinds)
            ]
            for worker, ticks in ballots:
                file.write(f"q{number},w{worker},{'|'.join(names[tick] for tick in ticks)}\n")
        file.flush()
        before = sum(os.times()[2:4])
        command = [sys.executable, "-m", "annotation.cli", "aggregate", file.name]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        return sum(os.times()[2:4]) - before


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--votes", type=int, default=1_000_000)
    questions = simulated(parser.parse_args().votes)
    some = questions[:7000]
    timed(f"fit, {10 * len(some)} votes", lambda: fit(some))
    skills = timed(f"fit, {10 * len(questions)} votes", lambda: fit(questions))
    timed("decide, ten votes", lambda: [decide(*q, skills) for q in some], calls=len(some))
    timed(
        "votes_wanted, four votes",
        lambda: [votes_wanted(kinds, ballots[:4], skills, 10) for kinds, ballots in some],
        calls=len(some),
    )
    timed(f"alpha, {10 * len(some)} votes", lambda: alpha(some))
    print(f"darega aggregate, {10 * len(questions)} votes: {aggregate_seconds(questions):.1f} s")


if __name__ == "__main__":
    main()
