"""What a trained model says about itself, in darega.json."""

import json
from pathlib import Path
from typing import NamedTuple

from nlp.problems import InputError, Problem, gettext_noop
from nlp.resolver.settings import Regime, Settings
from nlp.training.folders import CARD, write_card
from nlp.training.progress import Point

NOT_A_MODEL = gettext_noop(
    "This is not a whole resolver. Name the folder that darega train wrote, or a downloaded "
    "model's unpacked folder. If its training was stopped, resume it."
)

Scores = dict[str, dict[str, float]]  # "ガ:zero" and so on, to precision, recall, f1 and gold


class Card(NamedTuple):
    settings: Settings  # with nothing left to a default
    cases: list[str]  # those that it was taught
    only_omitted: bool  # no expert taught it, so it answers only what a campaign would ask
    simulated: bool  # some of its labels came from simulated workers
    counts: dict[str, int]  # expert_documents, crowd_documents and crowd_labels trained on
    curve: list[Point]
    dev: Scores
    test: Scores
    left_out: list[str]  # why a document of the corpus could not be read

    def write(self, folder: Path) -> None:
        write_card(folder, self._asdict() | {"settings": self.settings._asdict()})


def read_card(folder: Path) -> Card:
    try:
        record = json.loads((folder / CARD).read_bytes())
        record["settings"]["regime"] = Regime(record["settings"]["regime"])
        record["settings"] = Settings(**record["settings"])
        record["curve"] = [Point(*point) for point in record["curve"]]
        return Card(**record)
    except (KeyError, OSError, TypeError, ValueError) as error:
        raise InputError(Problem(NOT_A_MODEL, file=str(folder))) from error
