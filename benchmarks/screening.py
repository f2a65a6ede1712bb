"""Screening against every mix of simulated people and texts, in campaigns that run in memory.

    python -m benchmarks.screening KWDLC [--questions 1200] [--seeds 10 11] [--adaptive]

It has the product's verdicts, rules and simulator, and a model of the site around them: sets of
nine questions and a check, two places an address, and an assessment every 40 sets.
`benchmarks.simulation` goes through the site itself, and is too slow for so many votes.

Agreement is set beside what the same questions get from honest workers alone, with nobody stopped:
those who answered them in this campaign, and then others, until the rule has its votes.
"""

import argparse
import random
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from nlp.aggregation.fitting import fit
from nlp.aggregation.records import Ballot
from nlp.aggregation.screening import (
    WINDOW,
    Opinion,
    Seen,
    Timing,
    Verdict,
    gives_answer,
    is_poor_check,
    summarise,
)
from nlp.aggregation.simulation import OFTEN_WRONG, UNUSUAL_SHARE, Habit, Person, Text, crowd
from nlp.aggregation.skills import NO_FIT, Voted
from nlp.aggregation.stopping import refit_due, votes_wanted
from nlp.aggregation.threshold import decide_by_votes
from nlp.aggregation.weighted import DEFAULT_LEVEL, decide
from nlp.formats.corpora import read_corpus
from nlp.questions.build import build_questions
from nlp.questions.experts import expert_answer
from nlp.questions.records import Kind

QUOTA, THRESHOLD, SET_SIZE, SETS_BETWEEN_ASSESSMENTS = 10, 5, 10, 40
ROUNDS = 5  # of verdicts in an assessment
CROWDS = {
    "honest": (0, []),
    "30% spammers": (0.3, []),
    **{person.value: (0, [person]) for person in Person},
    "everyone": (0.15, list(Person)),
}


class Asked(NamedTuple):
    kinds: list[Kind]
    right: list[int]


class Campaign:
    """Questions are numbered: first those that are asked, and then the checks."""

    def __init__(self, asked, checks, adaptive):
        self.questions, self.adaptive = [*asked, *checks], adaptive
        self.asked, self.open = range(len(asked)), set(range(len(asked)))
        self.checks = list(range(len(asked), len(self.questions)))  # those not retired
        self.votes = [{} for _ in self.questions]  # ticks by worker, oldest first
        self.answered, self.timings = defaultdict(list), defaultdict(list)
        self.verdicts, self.unjudged = {}, set()
        self.skills, self.sets, self.rng = NO_FIT, 0, random.Random(0)

    def run(self, workers):
        while self.open:
            self.serve(next(workers))
            if not self.open:
                self.assess()

    def serve(self, worker):
        for _ in range(worker.sets - worker.walks_away):
            offered = (n for n in sorted(self.open) if self.has_room_for(worker, n))
            numbers = list(islice(offered, SET_SIZE - 1))
            if not numbers or self.verdicts.get(worker):
                return
            unseen = [n for n in self.checks if worker not in self.votes[n]]
            self.take_set(worker, numbers, self.rng.choice(unseen[:10]))
            self.sets += 1
            if self.sets % SETS_BETWEEN_ASSESSMENTS == 0:
                self.assess()

    def has_room_for(self, worker, number):
        neighbours = [b for b in self.ballots(number) if b.worker.address == worker.address]
        return worker not in self.votes[number] and len(neighbours) < 2

    def take_set(self, worker, numbers, check):
        seconds = 0
        for number in (*numbers, check):
            reply = worker.answer(str(number), *self.questions[number])
            self.votes[number][worker] = reply.ticks
            self.answered[worker].append(number)
            seconds += reply.milliseconds / 1000
        self.timings[worker].append(Timing(len(numbers) + 1, seconds))
        self.settle(numbers)
        if is_poor_check(self.questions[check].right, self.opinions(check)):
            self.checks.remove(check)
            self.unjudged.update(self.votes[check])
        if self.votes[check][worker] != tuple(self.questions[check].right):
            self.judge(worker)

    def assess(self):
        for _ in range(ROUNDS):
            waiting, self.unjudged = self.unjudged, set()
            for worker in sorted(waiting, key=lambda worker: worker.number):
                self.judge(worker)
        if self.adaptive and refit_due(sum(len(self.ballots(n)) for n in self.asked), self.skills):
            self.skills = fit(Voted(self.questions[n].kinds, self.ballots(n)) for n in self.asked)
            self.settle(self.asked, changed=False)

    def judge(self, worker):
        seen = [self.seen(worker, number) for number in self.answered[worker][:WINDOW]]
        was_stopped = self.is_stopped(worker)
        self.verdicts[worker] = summarise(seen, self.timings[worker]).verdict
        if was_stopped != self.is_stopped(worker):
            self.settle([number for number in self.answered[worker] if number in self.asked])

    def seen(self, worker, number):
        (kinds, right), ticks = self.questions[number], self.votes[number][worker]
        if number in self.asked:
            return Seen(kinds, ticks, self.opinions(number, besides=worker.address))
        return Seen(kinds, ticks, right=right if number in self.checks else ())

    def opinions(self, number, besides=None):
        by_address = {}
        for worker in sorted(self.votes[number], key=self.is_stopped):
            opinion = Opinion(self.votes[number][worker], self.is_stopped(worker))
            by_address.setdefault(worker.address, opinion)
        return [opinion for address, opinion in by_address.items() if address != besides]

    def is_stopped(self, worker):
        return self.verdicts.get(worker) == Verdict.NOT_READING

    def ballots(self, number):
        votes = self.votes[number].items()
        return [Ballot(w, ticks) for w, ticks in votes if not self.is_stopped(w)][:QUOTA]

    def settle(self, numbers, changed=True):
        for number in numbers:
            is_open = self.wants_votes(number, self.ballots(number))
            (self.open.add if is_open else self.open.discard)(number)
            self.unjudged.update(self.votes[number] if changed else ())

    def wants_votes(self, number, ballots):
        if self.adaptive:
            return votes_wanted(self.questions[number].kinds, ballots, self.skills, QUOTA) > 0
        return len(ballots) < QUOTA

    def honest_ballots(self, number, stand_ins):
        voters = [worker for worker in self.votes[number] if worker.habit == Habit.HONEST]
        ballots = []
        for worker in voters + self.rng.sample(stand_ins, QUOTA):
            if self.wants_votes(number, ballots):
                ticks = worker.answer(str(number), *self.questions[number]).ticks
                ballots.append(Ballot(worker, ticks))
        return ballots

    def label(self, number, ballots):
        kinds = self.questions[number].kinds
        if self.adaptive:
            accepted = decide(kinds, ballots, self.skills).accepted(DEFAULT_LEVEL)
        else:
            accepted = decide_by_votes(ballots).accepted(THRESHOLD)
        return [option for option in accepted[:1] if kinds[option] not in (Kind.NONE, Kind.OTHER)]

    def counts(self, stand_ins):
        counts = Counter(questions=len(self.asked), sets=self.sets)
        for number in self.asked:
            honest = self.honest_ballots(number, stand_ins)
            for name, ballots in ("labels", self.ballots(number)), ("honest labels", honest):
                for option in self.label(number, ballots):
                    counts[name] += 1
                    counts[f"right {name}"] += option in self.questions[number].right
        for worker, numbers in self.answered.items():
            asked = [(self.questions[n], self.votes[n][worker]) for n in numbers if n in self.asked]
            wrong = sum(not gives_answer(q.kinds, ticks, q.right) for q, ticks in asked)
            groups = ["honest"] if worker.habit == Habit.HONEST else ["spammers"]
            if worker.habit != Habit.HONEST and wrong >= OFTEN_WRONG * len(asked):
                groups.append("often wrong")
            counts.update(groups)
            counts.update(f"{group} stopped" for group in groups if self.verdicts.get(worker))
        return counts


def simulate(pool, size, text, crowd_name, seed, adaptive):
    rng, (spammers, people) = random.Random(seed), CROWDS[crowd_name]
    asked = rng.sample(pool, size)
    if text:
        usual = [question for question in pool if text.is_usual(*question)]
        others = [question for question in pool if not text.is_usual(*question)]
        asked = [rng.choice(others if rng.random() < UNUSUAL_SHARE else usual) for _ in asked]
    phrases = [q for q in pool if len(q.right) == 1 and q.kinds[q.right[0]] == Kind.PHRASE]
    campaign = Campaign(asked, rng.sample(phrases, 200), adaptive)
    campaign.run(crowd(seed, spammers, people))
    readers = [person for person in people if person == Person.MINORITY_READERS]
    return campaign.counts(stand_ins=list(islice(crowd(seed, 0, readers), 5000, 5500)))


def row(counts):
    stopped = [
        f"{counts[f'{group} stopped']:,} of {counts[group]:,}" if counts[group] else ""
        for group in ("honest", "often wrong", "spammers")
    ]
    agreement, alone = (100 * counts[f"right {n}"] / counts[n] for n in ("labels", "honest labels"))
    labels = 100 * (counts["labels"] - counts["honest labels"]) / counts["questions"]
    return [*stopped, f"{agreement:.1f}", f"{agreement - alone:+.1f}", f"{labels:+.1f}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="KWDLC's folder, with knp/ and id/")
    parser.add_argument("--questions", type=int, default=1200)
    parser.add_argument("--seeds", type=int, nargs="+", default=[10, 11], help="are pooled")
    parser.add_argument("--adaptive", action="store_true")
    parser.add_argument("--crowds", nargs="+", choices=CROWDS, default=list(CROWDS))
    given = parser.parse_args()
    pool = [
        Asked([option.kind for option in q.options], expert_answer(document, q).options)
        for document in read_corpus(given.corpus, ["train"]).train[::4]
        for q in build_questions(document)
    ]
    print("Every worker is simulated.")
    print(
        "text | crowd | stopped: honest | often wrong | all spammers | agreement, change | labels"
    )
    for text in (None, *Text):
        for name in given.crowds:
            runs = (
                simulate(pool, given.questions, text, name, seed, given.adaptive)
                for seed in given.seeds
            )
            print(text or "web", name, *row(sum(runs, Counter())), sep=" | ", flush=True)


if __name__ == "__main__":
    main()
