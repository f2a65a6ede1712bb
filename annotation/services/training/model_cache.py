"""The models in a job runner's memory. Torch is loaded with the first that needs it."""

import threading
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from nlp.resolver.cards import BUILTIN
from nlp.training.extra import require_extra

if TYPE_CHECKING:
    from nlp.resolver.trained import Resolver
    from nlp.roles.trained import Labeller

# Hold it to load or use a model: neither is safe in two threads at once.
in_use = threading.Lock()


@lru_cache(maxsize=2)  # one that makes suggestions, and one that is being tried
def resolver_in(folder: Path) -> "Resolver":
    from nlp.resolver.trained import Resolver, builtin

    return builtin() if folder == BUILTIN else Resolver.load(folder)


@lru_cache(maxsize=1)
def labeller_in(folder: Path) -> "Labeller":
    require_extra()
    from nlp.roles.trained import Labeller

    return Labeller.load(folder)
