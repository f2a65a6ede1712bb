"""The way from files to questions: read, screen, analyse and ask, a batch at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import NamedTuple

from nlp.cores import map_in_order
from nlp.document import RawDocument
from nlp.formats.documents import with_turns
from nlp.formats.records import FileReport, Found, Item
from nlp.intake.batches import enter
from nlp.intake.names import with_neutral_id
from nlp.intake.reading import read_sources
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
) -> Iterator[Entry | Problem | FileReport]:
    """The sources' documents with their questions, in order, and a problem for each left out.

    A file's report comes before its documents.
    `progress` is told the fraction done. No document gets one of the `taken_ids`. Only a fault
    that affects every document, such as a missing analyser, raises InputError.
    """
    work = partial(_work, options=options, with_knp=with_knp)
    batches = _batches(read_sources(sources, options), options, taken_ids)
    for results, done in map_in_order(work, batches, _needs_no_analysis):
        yield from results
        if progress:
            progress(done)


def intake_documents(
    documents: Iterable[RawDocument], options: IntakeOptions, *, with_knp: bool = False
) -> Iterator[Entry | Problem]:
    """Like `intake`, for texts in memory. A problem's `file` is its document's id."""
    read = ((as_found(document, options.dialogue), 0.0) for document in documents)
    for batch in _batches(read, options, ()):
        results, _ = _work(batch, options, with_knp)
        yield from (result for result in results if not isinstance(result, FileReport))


def as_found(document: RawDocument, dialogue: bool | None = None) -> Found:
    """A text in memory as a reader would give it: with its turns, if its lines are a dialogue."""
    name, text, turns, title_end = document
    return with_turns(Found(name, text, name, None, None, turns, title_end), dialogue)


def _batches(
    read_items: Iterable[tuple[Item, float]], options: IntakeOptions, taken_ids: Iterable[str]
) -> Iterator[_Batch]:
    items: list[Item] = []
    size, done = 0, 0.0
    with closing(Screen(taken_ids)) as screen:
        for item, read in read_items:
            if isinstance(item, Found):
                items.append(screen.admit(with_neutral_id(item) if options.neutral_names else item))
            else:
                items.append(item)
            size += len(item.text) if isinstance(item, Found) else 0
            if len(items) >= _BATCH_ITEMS[options.analyser] or size >= _BATCH_CHARACTERS:
                done = max(done, read)
                yield _Batch(items, done)
                items, size = [], 0
    yield _Batch(items, 1.0)


def _needs_no_analysis(batch: _Batch) -> bool:
    """Whether all of it is KNP, which costs more to send to another process than to ask about."""
    return all(item.analysed for item in batch.items if isinstance(item, Found))


def _work(
    batch: _Batch, options: IntakeOptions, with_knp: bool
) -> tuple[list[Entry | Problem | FileReport], float]:
    documents = [item for item in batch.items if isinstance(item, Found)]
    entries = iter(enter(documents, options, with_knp))
    results = [next(entries) if isinstance(item, Found) else item for item in batch.items]
    return results, batch.progress
