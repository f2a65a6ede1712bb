import random
from itertools import islice

import pytest

from nlp.aggregation.records import Ballot
from nlp.aggregation.simulation import crowd
from nlp.aggregation.skills import Voted
from nlp.questions.records import FIXED_OPTIONS, Kind

KWDLC_MIX = 20, 38, 16, 26  # answers that are a phrase, the author, the reader, unspecified


@pytest.fixture(scope="session")
def simulate():
    """Questions with ten simulated votes each, and their right options."""

    def run(*, questions=600, workers=150, spammers=0.0, seed=0):
        rng, people = random.Random(seed), list(islice(crowd(seed, spammers), workers))
        voted, answers = [], []
        for number in range(questions):
            phrases = rng.randint(4, 9)
            kinds = [Kind.PHRASE] * phrases + [option.kind for option in FIXED_OPTIONS]
            candidates = [rng.randrange(phrases), *range(phrases, phrases + 3)]
            (right,) = rng.choices(candidates, KWDLC_MIX)
            ballots = [
                Ballot(worker, worker.answer(str(number), kinds, [right]).ticks)
                for worker in rng.sample(people, 10)
            ]
            voted.append(Voted(kinds, ballots))
            answers.append(right)
        return voted, answers

    return run
