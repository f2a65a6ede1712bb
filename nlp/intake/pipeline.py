"""Read, screen, analyse and ask, a batch at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import NamedTuple

from nlp.formats.records import Assumed, Found
from nlp.intake.batches import enter
from nlp.intake.cores import map_in_order
from nlp.intake.reading import Item, read_sources
from nlp.intake.records import Entry, IntakeOptions, Source
from nlp.intake.screening import Screen
from nlp.problems import Problem

_BATCH_ITEMS = {"builtin": 256, "knp": 1}
_BATCH_CHARACTERS = 30_000


class _Batch(NamedTuple):
    items: list[Item]
    progress: float


def intake(
    sources: Sequence[Source],
    options: IntakeOptions,
    *,
    progress: Callable[[float], None] | None = None,
    with_knp: bool = True,
    taken_ids: Iterable[str] = (),
) -> Iterator[Entry | Problem | Assumed]:
    """The sources' documents with their questions, in order, and a problem for each left out.

    `progress` is told the fraction done. No document gets one of the `taken_ids`. Only a fault
    that affects every document, such as a missing analyser, raises InputError.
    """
    work = partial(_work, options=options, with_knp=with_knp)
    batches = _batches(sources, options, taken_ids)
    for results, done in map_in_order(work, batches, _needs_no_analysis):
        yield from results
        if progress:
            progress(done)


def _batches(
    sources: Sequence[Source], options: IntakeOptions, taken_ids: Iterable[str]
) -> Iterator[_Batch]:
    items: list[Item] = []
    size, done = 0, 0.0
    with closing(Screen(taken_ids)) as screen:
        for item, read in read_sources(sources, options):
            items.append(screen.admit(item) if isinstance(item, Found) else item)
            size += len(item.text) if isinstance(item, Found) else 0
            if len(items) >= _BATCH_ITEMS[options.analyser] or size >= _BATCH_CHARACTERS:
                done = max(done, read)
                yield _Batch(items, done)
                items, size = [], 0
    yield _Batch(items, 1.0)


def _needs_no_analysis(batch: _Batch) -> bool:
    """Sending a parsed document to another process costs more than asking about it here."""
    return all(item.analysed for item in batch.items if isinstance(item, Found))


def _work(
    batch: _Batch, options: IntakeOptions, with_knp: bool
) -> tuple[list[Entry | Problem | Assumed], float]:
    documents = [item for item in batch.items if isinstance(item, Found)]
    entries = iter(enter(documents, options, with_knp))
    results = [next(entries) if isinstance(item, Found) else item for item in batch.items]
    return results, batch.progress
