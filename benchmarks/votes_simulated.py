"""Compare the rules with simulated workers, in memory, on an expert corpus's questions.

python benchmarks/votes_simulated.py KWDLC [--split dev] [--seeds 5] [--model builtin]

Every worker is honest, and nobody is screened. Agreement with the experts is given at the rule's
default level, and again for as many labels as five votes of ten give.
"""

import argparse
import random
from collections import Counter
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from benchmarks.votes_replay import shuffled
from nlp.aggregation.assisted import decide_assisted, is_held_out, with_suggester
from nlp.aggregation.fitting import fit
from nlp.aggregation.records import Ballot
from nlp.aggregation.simulation import crowd
from nlp.aggregation.skills import NO_FIT, Voted
from nlp.aggregation.stopping import refit_due, turned_away, votes_wanted
from nlp.aggregation.threshold import decide_by_votes
from nlp.aggregation.weighted import DEFAULT_LEVEL, decide
from nlp.formats.corpora import read_corpus
from nlp.questions.build import build_questions
from nlp.questions.experts import expert_answer
from nlp.questions.records import Kind
from nlp.resolver.cards import folder_of
from nlp.resolver.records import Asked
from nlp.resolver.trained import Resolver

QUOTA, THRESHOLD, SET_SIZE = 10, 5, 10
NO_LABELS = (Kind.NONE, Kind.OTHER)


class Known(NamedTuple):
    """A question with the experts' answer."""

    kinds: list[str]
    right: tuple[int, ...]


def questions_and_suggestions(documents, model):
    known, asked = [], []
    for document in documents:
        for question in build_questions(document):
            right = tuple(expert_answer(document, question).options)
            known.append(Known([option.kind for option in question.options], right))
            asked.append(Asked(document.text, question.case, question.predicate, question.options))
    found = Resolver.load(folder_of(model)).suggest(asked)
    return known, [suggestion and suggestion.option for suggestion in found]


def sharing_the_lure(questions, suggestions, seed):
    """The same model, but each of its mistakes is the one that this crowd makes most often."""
    others = list(islice(crowd(seed), 10_000, 10_030))

    def favourite_mistake(number, kinds, right):
        ticks = Counter(t for w in others for t in w.answer(str(number), kinds, right).ticks)
        return next((tick for tick, _ in ticks.most_common() if tick not in right), None)

    return [
        option if option in question.right else favourite_mistake(number, *question)
        for number, (question, option) in enumerate(zip(questions, suggestions, strict=True))
    ]


def weakened(questions, suggestions, accuracy, rng):
    """The same model, with enough of its answers shuffled to bring it down to that accuracy."""
    dealt = shuffled(questions, suggestions, rng)
    best, worst = accuracy_of(questions, suggestions), accuracy_of(questions, dealt)
    kept = (accuracy - worst) / (best - worst)
    return [
        own if rng.random() < kept else other for own, other in zip(suggestions, dealt, strict=True)
    ]


def strengthened(questions, suggestions, accuracy, rng):
    """The same model, with enough of its mistakes corrected to bring it up to that accuracy."""
    present = accuracy_of(questions, suggestions)
    corrected = (accuracy - present) / (1 - present)
    return [
        rng.choice(right) if right and own not in right and rng.random() < corrected else own
        for (_, right), own in zip(questions, suggestions, strict=True)
    ]


def accuracy_of(questions, suggestions):
    return fmean(s in question.right for question, s in zip(questions, suggestions, strict=True))


class Campaign:
    """Workers take sets of the first questions that have room, until none has."""

    def __init__(self, questions, seed, *, stops_early, suggestions=None):
        self.questions, self.stops_early, self.is_assisted = (
            questions,
            stops_early,
            bool(suggestions),
        )
        self.voted = [Voted(question.kinds, []) for question in questions]
        self.suggested, self.held_out = [None] * len(questions), {}
        for number, option in enumerate(suggestions or ()):
            if option is not None:
                (self.held_out if is_held_out(number, seed) else self.suggested)[number] = option
        self.open, self.skills, self.bought = set(range(len(questions))), NO_FIT, 0
        workers = crowd(seed)
        for _ in range(2):  # the last refit may reopen some places
            while self.open:
                self.serve(next(workers))
            self.refit()

    def serve(self, worker):
        done = set()
        for _ in range(worker.sets - worker.walks_away):
            numbers = sorted(self.open - done)[:SET_SIZE]
            if not numbers or turned_away(worker, self.skills):
                return
            for number in numbers:
                ticks = worker.answer(str(number), *self.questions[number]).ticks
                self.voted[number].ballots.append(Ballot(worker, ticks))
            done.update(numbers)
            self.bought += len(numbers)
            self.settle(numbers)
            if refit_due(self.bought, self.skills):
                self.refit()

    def refit(self):
        if self.stops_early:
            self.skills = fit(self.voted)
            finished = [n for n in self.held_out if n not in self.open]
            trials = [(self.voted[number], self.held_out[number]) for number in finished]
            self.skills = with_suggester(self.skills, trials)
            self.settle(range(len(self.questions)))

    def settle(self, numbers):
        for number in numbers:
            question = self.voted[number]
            if self.stops_early:
                wanted = votes_wanted(*question, self.skills, QUOTA, self.suggested[number])
            else:
                wanted = QUOTA - len(question.ballots)
            (self.open.add if wanted else self.open.discard)(number)

    def decision(self, number):
        question = self.voted[number]
        if self.is_assisted:
            return decide_assisted(*question, self.skills, QUOTA, self.suggested[number]).decision
        return decide(*question, self.skills) if self.stops_early else decide_by_votes(question[1])

    def labels(self):
        """The support of each label that some level would give, and whether the experts agree."""
        for number, (kinds, right) in enumerate(self.questions):
            decision = self.decision(number)
            for winner in decision.accepted(0)[:1]:
                if kinds[winner] not in NO_LABELS:
                    yield decision.support, winner in right

    def accepted(self):
        level = DEFAULT_LEVEL if self.stops_early else THRESHOLD
        return [agrees for support, agrees in self.labels() if support >= level]

    def figures(self, baseline):
        accepted, ranked = self.accepted(), sorted(self.labels(), key=lambda label: -label[0])
        as_many = [agrees for _, agrees in ranked[: len(baseline.accepted())]]
        return {
            "votes": self.bought / len(self.questions),
            "agreement": 100 * fmean(accepted),
            "yield": 100 * len(accepted) / len(self.questions),
            "at the baseline's yield": 100 * fmean(as_many),
        }


def runs(questions, suggestions, seed):
    """The name and figures of each campaign, with one crowd."""
    rng = random.Random(seed)
    baseline = Campaign(questions, seed, stops_early=False)
    yield "five of ten", baseline.figures(baseline)
    for name, voting in {
        "adaptive": None,
        "assisted": suggestions,
        "… shuffled": shuffled(questions, suggestions, rng),
        "… sharing the lure": sharing_the_lure(questions, suggestions, seed),
        "… 50% right": weakened(questions, suggestions, 0.50, rng),
        "… 34% right": weakened(questions, suggestions, 0.34, rng),
        "… made up, 80% right": strengthened(questions, suggestions, 0.80, rng),
    }.items():
        yield (
            name,
            Campaign(questions, seed, stops_early=True, suggestions=voting).figures(baseline),
        )


def report(questions, suggestions, seeds):
    right = accuracy_of(questions, suggestions)
    print(
        f"{len(questions)} questions; simulated workers; {right:.1%} of the suggestions are right"
    )
    crowds = [dict(runs(questions, suggestions, seed)) for seed in seeds]
    for name, figures in crowds[0].items():
        means = (f"{figure} {fmean(run[name][figure] for run in crowds):.2f}" for figure in figures)
        print(f"{name:22}", *means, sep="  ")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--split", default="dev")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--model", default="builtin", help="or a resolver's folder")
    args = parser.parse_args()
    documents = getattr(read_corpus(args.corpus, [args.split]), args.split)
    report(*questions_and_suggestions(documents, args.model), range(args.seeds))


if __name__ == "__main__":
    main()
