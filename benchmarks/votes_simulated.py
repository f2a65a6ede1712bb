"""Run campaigns of simulated workers in memory, on an expert corpus's questions.

python benchmarks/votes_simulated.py KWDLC [--split dev] [--every 1] [--seeds 5]
"""

import argparse
import random
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from nlp.aggregation.fitting import fit
from nlp.aggregation.records import Ballot
from nlp.aggregation.screening import RECENT, Seen, summarise
from nlp.aggregation.simulation import Habit, crowd
from nlp.aggregation.skills import NO_FIT, Voted
from nlp.aggregation.stopping import refit_due, turned_away, votes_wanted
from nlp.aggregation.threshold import decide_by_votes
from nlp.aggregation.weighted import DEFAULT_LEVEL, decide
from nlp.formats.corpora import read_corpus
from nlp.questions.build import build_questions
from nlp.questions.experts import expert_answer
from nlp.questions.records import Kind

QUOTA, THRESHOLD, SET_SIZE = 10, 5, 10


class Asked(NamedTuple):
    kinds: list[str]
    right: tuple[int, ...]


def expert_questions(documents):
    for document in documents:
        for question in build_questions(document):
            kinds = [option.kind for option in question.options]
            yield Asked(kinds, tuple(expert_answer(document, question).options))


class Campaign:
    """Started questions first, one check a set; screened at each submission and each refit."""

    def __init__(self, questions, seed, *, spammers=0.0, adaptive=False, screened=True):
        self.questions, self.adaptive, self.screened = questions, adaptive, screened
        self.ballots = [[] for _ in questions]
        self.history = defaultdict(dict)  # worker -> question -> (ticks, whether as a check)
        self.open = set(range(len(questions)))
        self.skills, self.bought, self.stopped = NO_FIT, 0, set()
        self.rng = random.Random(seed)
        self.checks = [
            number
            for number, (kinds, right) in enumerate(questions)
            if right and all(kinds[option] == Kind.PHRASE for option in right)
        ]
        workers = crowd(seed, spammers)
        for _ in range(2):  # the last job may reopen some places
            while self.open:
                self.serve(next(workers))
            self.run_job()

    def serve(self, worker):
        done = self.history[worker]
        for _ in range(worker.sets - worker.walks_away):
            if worker in self.stopped or (self.adaptive and turned_away(worker, self.skills)):
                return
            numbers = list(islice((n for n in sorted(self.open) if n not in done), SET_SIZE - 1))
            if not numbers:
                return
            check = self.rng.choice(self.checks)
            for number in [check, *numbers]:
                ticks = worker.answer(str(number), *self.questions[number]).ticks
                done[number] = ticks, number not in numbers
            for number in numbers:
                self.ballots[number].append(Ballot(worker, done[number][0]))
            self.bought += len(numbers)
            self.settle(numbers)
            self.screen(worker)
            if refit_due(sum(map(len, self.ballots)), self.skills):
                self.run_job()

    def run_job(self):
        for worker in list(self.history):
            self.screen(worker)
        self.skills = fit(map(self.voted, range(len(self.questions))))
        self.settle(range(len(self.questions)))

    def screen(self, worker):
        if not self.screened or worker in self.stopped:
            return
        seen = []
        for number, (ticks, is_check) in list(self.history[worker].items())[-RECENT:]:
            kinds, right = self.questions[number]
            others = Counter(t for b in self.ballots[number] if b.worker != worker for t in b.ticks)
            tally = [others[option] for option in range(len(kinds))]
            seen.append(Seen(ticks, tally, right if is_check else ()))
        if summarise(seen).verdict:
            self.stopped.add(worker)
            for number in self.history[worker]:
                self.ballots[number] = [b for b in self.ballots[number] if b.worker != worker]
            self.settle(self.history[worker])

    def settle(self, numbers):
        for number in numbers:
            if self.adaptive:
                wanted = votes_wanted(*self.voted(number), self.skills, QUOTA)
            else:
                wanted = QUOTA - len(self.ballots[number])
            (self.open.add if wanted else self.open.discard)(number)

    def voted(self, number):
        return Voted(self.questions[number].kinds, self.ballots[number])

    def labels(self):
        """The support of each label that some level would give, and whether experts agree."""
        for (kinds, right), ballots in zip(self.questions, self.ballots, strict=True):
            weighed = decide(kinds, ballots, self.skills)
            decision = weighed if self.adaptive else decide_by_votes(ballots)
            for winner in decision.accepted(0)[:1]:
                if kinds[winner] not in (Kind.NONE, Kind.OTHER):
                    yield decision.support, winner in right

    def figures(self):
        level = DEFAULT_LEVEL if self.adaptive else THRESHOLD
        accepted = [agrees for support, agrees in self.labels() if support >= level]
        worked = [worker for worker, done in self.history.items() if done]
        honest = [worker in self.stopped for worker in worked if worker.habit == Habit.HONEST]
        spam = [worker in self.stopped for worker in worked if worker.habit != Habit.HONEST]
        return {
            "agreement %": 100 * fmean(accepted),
            "yield %": 100 * len(accepted) / len(self.questions),
            "votes a question": self.bought / len(self.questions),
            "honest stopped %": 100 * fmean(honest),
            "spammers stopped %": 100 * fmean(spam or [0]),
        }


RUNS = {
    "ten votes, unscreened": {"screened": False},
    "ten votes": {},
    "ten votes, 30% spammers, unscreened": {"spammers": 0.3, "screened": False},
    "ten votes, 30% spammers": {"spammers": 0.3},
    "adaptive": {"adaptive": True},
    "adaptive, 30% spammers": {"adaptive": True, "spammers": 0.3},
}


def report(name, questions, seeds):
    runs = [Campaign(questions, seed, **RUNS[name]).figures() for seed in seeds]
    means = (f"{figure} {fmean(run[figure] for run in runs):.2f}" for figure in runs[0])
    print(f"{name:36}", *means, sep="  ", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--split", default="dev")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--every", type=int, default=1, help="take every nth document")
    args = parser.parse_args()
    documents = getattr(read_corpus(args.corpus, [args.split]), args.split)[:: args.every]
    questions = list(expert_questions(documents))
    print(f"{len(questions)} questions; every worker is simulated")
    for name in RUNS:
        report(name, questions, range(args.seeds))


if __name__ == "__main__":
    main()
