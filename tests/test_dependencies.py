"""A plain `pip install` must give libraries that work like those that the tests run with."""

import tomllib
from importlib.metadata import version
from pathlib import Path

from packaging.requirements import Requirement

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))


def test_a_library_that_is_tested_before_its_version_1_is_kept_below_it():
    """Tokenizers 1.0 has no `encode`. Only the extra train held it back, by way of Transformers."""
    required = map(Requirement, PROJECT["project"]["dependencies"])
    early = [library for library in required if version(library.name).startswith("0.")]
    assert [library.name for library in early if "1.0" in library.specifier] == []
