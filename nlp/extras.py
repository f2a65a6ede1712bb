"""The command that adds one of Darega's extras to the environment in which it is running."""

import re
import shlex
import sys
from importlib.metadata import PackageNotFoundError, requires
from importlib.util import find_spec
from pathlib import Path

from nlp.problems import Problem, gettext_noop

MISSING_EXTRA = gettext_noop(
    "This needs Darega's extra “%(extra)s”, which is not installed. Run: %(command)s"
)


def missing_extra(extra: str) -> Problem:
    return Problem(MISSING_EXTRA, {"extra": extra, "command": install_command(extra)})


def install_command(extra: str) -> str:
    """A shell line that works from any folder, and leaves Darega's own installation as it is."""
    if find_spec("pip"):
        installer = [sys.executable, "-m", "pip", "install"]
    else:  # uv makes environments without it
        installer = ["uv", "pip", "install", "--python", sys.executable]
    try:
        needs = [line.partition(";") for line in requires("darega") or ()]
        in_extra = re.compile(rf"""extra == ['"]{extra}['"]""").search  # builders differ in quotes
        packages = [package.strip() for package, _, marker in needs if in_extra(marker)]
    except PackageNotFoundError:  # it runs from a source tree
        packages = ["--editable", f"{Path(__file__).parent.parent}[{extra}]"]
    return shlex.join([*installer, *packages])
