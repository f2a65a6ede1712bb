"""A resolver's card, darega.json: how it was trained, and how well it scored."""

from os import PathLike
from pathlib import Path
from typing import NamedTuple

from nlp.problems import InputError, Problem, gettext_noop
from nlp.resolver.settings import Regime, Settings
from nlp.training.folders import known_fields, read_record, write_card
from nlp.training.progress import Point
from nlp.training.tokenization import Tokenization

NOT_A_MODEL = gettext_noop(
    "This is not a whole resolver. Name the folder that darega train wrote, or a downloaded "
    "model's unpacked folder. If its training was stopped, resume it."
)

BUILTIN = Path(__file__).parent.with_name("weights") / "resolver"

Scores = dict[str, dict[str, float]]  # "ガ:zero" and so on, to precision, recall, f1 and gold


class Card(NamedTuple):
    """What a model records about itself. A new field needs a default, for older cards."""

    settings: Settings  # with nothing left to a default
    cases: list[str]  # those that it was taught
    only_omitted: bool  # no expert taught it, so it answers only what a campaign would ask
    simulated: bool  # some of its labels came from simulated workers
    counts: dict[str, int]  # expert_documents, crowd_documents and crowd_labels trained on
    curve: list[Point]
    dev: Scores
    test: Scores
    left_out: list[str]  # why a document of the corpus could not be read
    tokenization: Tokenization | None = None  # format 1 has none
    analyser: str = ""  # the fingerprint of the weights that analysed its training data
    device: str = ""  # that it was trained on
    exported: bool = False  # its weights are ONNX, and run without torch

    def write(self, folder: Path) -> None:
        nested = {
            "settings": self.settings._asdict(),
            "tokenization": self.tokenization and self.tokenization._asdict(),
        }
        write_card(folder, self._asdict() | nested)


def folder_of(model: str | PathLike[str]) -> Path:
    """The folder of a model that a user named: `builtin`, or a path."""
    return BUILTIN if model == "builtin" else Path(model)


def read_card(folder: Path) -> Card:
    try:
        record = known_fields(Card._fields, read_record(folder))
        record["settings"]["regime"] = Regime(record["settings"]["regime"])
        record["settings"] = Settings(**known_fields(Settings._fields, record["settings"]))
        if found := record.get("tokenization"):
            record["tokenization"] = Tokenization(**known_fields(Tokenization._fields, found))
        record["curve"] = [Point(*point) for point in record["curve"]]
        return Card(**record)
    except (KeyError, OSError, TypeError, ValueError) as error:
        raise InputError(Problem(NOT_A_MODEL, file=str(folder))) from error
