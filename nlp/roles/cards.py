"""What a trained role model says about itself, in darega.json."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from nlp.problems import InputError, Problem, gettext_noop
from nlp.roles.settings import Settings
from nlp.training.folders import known_fields, read_record, write_card
from nlp.training.progress import Point
from nlp.training.tokenization import Tokenization

NOT_A_ROLE_MODEL = gettext_noop(
    "This is not a whole role model. Name the folder that darega roles train wrote, or a "
    "downloaded model's unpacked folder. If its training was stopped, resume it."
)


class Score(NamedTuple):
    accuracy: float
    by_role: dict[str, tuple[int, int]]  # how many were right, of how many; the commonest first


class Card(NamedTuple):
    settings: Settings  # with the usual values filled in
    roles: list[str]
    voices: list[str]  # those that it was taught; it gives no role in another
    counts: dict[str, int]  # the examples of train, dev, test and source
    curve: list[Point]  # dev_score is the accuracy; the SVM has no curve
    dev: Score | None
    test: Score | None
    tokenization: Tokenization | None = None  # the transformer's; format 1 records none

    def write(self, folder: Path) -> None:
        write_card(folder, self._asdict() | {"settings": self.settings._asdict()})


def read_card(folder: Path) -> Card:
    try:
        card = Card(**known_fields(Card._fields, read_record(folder)))
        return card._replace(
            settings=Settings.from_record(dict(card.settings)),  # type: ignore[arg-type]
            curve=[Point(*point) for point in card.curve],
            dev=_score(card.dev),
            test=_score(card.test),
            tokenization=card.tokenization and Tokenization(*card.tokenization),
        )
    except (AttributeError, OSError, TypeError, ValueError) as error:
        raise InputError(Problem(NOT_A_ROLE_MODEL, file=str(folder))) from error


def score(right: Sequence[str], given: Sequence[str | None]) -> Score | None:
    """The accuracy of the given roles, overall and by role. No role counts as a wrong one."""
    if not right:
        return None
    hits = Counter(role for role, answer in zip(right, given, strict=True) if role == answer)
    by_role = {role: (hits[role], count) for role, count in Counter(right).most_common()}
    return Score(hits.total() / len(right), by_role)


def _score(stored: Score | None) -> Score | None:
    if stored is None:
        return None
    accuracy, by_role = stored
    return Score(accuracy, {role: (hits, count) for role, (hits, count) in by_role.items()})
