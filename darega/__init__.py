"""Find the omitted subjects and objects of Japanese text, and work with crowd labels for them.

    >>> import darega
    >>> print(darega.resolve("駅で本を買いました。"))
    （著者が）駅で本を買いました。

Nothing here loads Django, and only a model that was not exported loads PyTorch.
"""

from darega.functions import aggregate, load_release, questions, resolve
from darega.results import (
    Argument,
    Decision,
    Option,
    Question,
    Release,
    Resolved,
    Results,
    Span,
)
from nlp.problems import InputError
from nlp.versions import VERSION as __version__

__all__ = [
    "Argument",
    "Decision",
    "InputError",
    "Option",
    "Question",
    "Release",
    "Resolved",
    "Results",
    "Span",
    "__version__",
    "aggregate",
    "load_release",
    "questions",
    "resolve",
]
