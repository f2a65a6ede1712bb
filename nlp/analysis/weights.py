"""Find and name the analyser's weights."""

import os
from hashlib import sha256
from pathlib import Path

from nlp.problems import InputError, Problem, gettext_noop

NO_WEIGHTS = gettext_noop(
    "There is no such file. Set DAREGA_ANALYSER to a folder that darega analyser train wrote, "
    "or unset it."
)

SHIPPED = Path(__file__).parent.with_name("weights")
NETWORK, RANKING = "network.npz", "ranking.json"


def weights_file(name: str) -> Path:
    path = Path(os.environ.get("DAREGA_ANALYSER") or SHIPPED, name)
    if not path.is_file():
        raise InputError(Problem(NO_WEIGHTS, file=str(path)))
    return path


def fingerprint() -> str:
    """A short name for the weights in use, which changes whenever they do."""
    contents = b"".join(weights_file(name).read_bytes() for name in (NETWORK, RANKING))
    return sha256(contents).hexdigest()[:12]
