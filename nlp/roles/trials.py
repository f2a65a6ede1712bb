"""The trainings of an experiment. Each is run once, and its result is kept in a file."""

import hashlib
import json
import random
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from nlp.problems import InputError, Problem
from nlp.roles.cards import read_card, score
from nlp.roles.examples import Example
from nlp.roles.learning import Data, find_vectors, learn
from nlp.roles.settings import Settings, checked
from nlp.roles.trained import Labeller
from nlp.training.folders import CARD, UNWRITABLE
from nlp.training.progress import Point


class Result(NamedTuple):
    name: str
    input_name: str
    dev: float  # the accuracy
    test: float
    given: list[str | None]  # for each test example
    dev_by_epoch: list[float]


class Trials:
    def __init__(
        self, common: Settings, data: Data, folder: Path, announce: Callable[[str], None]
    ) -> None:
        """Prepare trials that share the vectors, epochs and seed of `common`."""
        self.common, self.data, self._folder, self._announce = common, data, folder, announce
        self._vectors = cache(partial(find_vectors, common, data))
        self._data_digest = _digest(data)
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            reason = {"reason": str(error.strerror)}
            raise InputError(Problem(UNWRITABLE, reason, str(folder))) from error

    def run(self, settings: Settings, *, transfer: bool = False, part: int = 1) -> Result:
        """Train on one in `part` of the examples; a smaller share lies within a larger."""
        settings = checked(settings, has_source=transfer)

        def work() -> Result:
            train = self.data.train
            if part > 1:
                train = random.Random(settings.seed).sample(train, len(train))[: len(train) // part]
            note = f", after {settings.source_epochs} source epochs" if transfer else ""
            self._announce(f"{settings.model} ({settings.input_name}), {len(train)} examples{note}")
            data = self.data._replace(train=train, source=self.data.source if transfer else ())
            labeller, _, curve = learn(settings, data, self._vectors)
            return self._measure(labeller, curve)

        return self._kept((settings, part), work)

    def of_folder(self, model: Path) -> Result:
        """Measure a model that was trained before, such as a transformer, which takes long."""
        card = read_card(model)
        key = (model / CARD).read_bytes()
        result = self._kept(key, lambda: self._measure(Labeller.load(model), card.curve))
        return result._replace(name=f"{result.name} ({model.resolve().name})")

    def _measure(self, labeller: Labeller, curve: Sequence[Point]) -> Result:
        settings, given = labeller.reader.settings, labeller.predict(self.data.test)
        return Result(
            settings.model.value,
            settings.input_name,
            accuracy(self.data.dev, labeller.predict(self.data.dev)),
            accuracy(self.data.test, given),
            given,
            [point.dev_score for point in curve if point.dev_score is not None],
        )

    def _kept(self, key: object, work: Callable[[], Result]) -> Result:
        path = self._folder / f"{_digest((key, self._data_digest))}.json"
        if not path.exists():
            draft = path.with_suffix(".part")
            draft.write_text(json.dumps(work()._asdict(), ensure_ascii=False), encoding="utf-8")
            draft.replace(path)
        return Result(**json.loads(path.read_bytes()))


def accuracy(examples: Sequence[Example], given: Sequence[str | None]) -> float:
    measured = score([example.role for example in examples], given)
    return measured.accuracy if measured else 0.0


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:24]
