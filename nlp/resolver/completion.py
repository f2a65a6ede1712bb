"""Completing exported KNP documents with the built-in resolver's answers."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import islice

from nlp.document import Document, Tag
from nlp.formats.knp.completion import Slot, completed_knp
from nlp.formats.knp.exporting import tag_for
from nlp.formats.knp.reader import parse_knp
from nlp.formats.knp.splitting import KnpLines
from nlp.problems import InputError, Problem
from nlp.resolver.candidates import Candidates
from nlp.resolver.records import Argument
from nlp.resolver.trained import builtin

DOCUMENTS_AT_ONCE = 64


def complete(documents: Iterable[tuple[str, Collection[Slot]]]) -> Iterator[str]:
    """Complete each document, given as its lines and the slots that are known to be empty.

    The resolver reads the lines' own words and phrases, so each answer is one of those phrases.
    """
    waiting = iter(documents)
    while batch := list(islice(waiting, DOCUMENTS_AT_ONCE)):
        parsed = [_parsed(knp) for knp, _ in batch]
        # Other tools would read a missing tag as "no argument".
        found = builtin().resolve([Candidates(document) for document in parsed], guess=True)
        for document, arguments, (_, empty) in zip(parsed, found, batch, strict=True):
            yield completed_knp(document, _tags(document, arguments), empty)


def _parsed(knp: str) -> Document:
    document = parse_knp(KnpLines("", knp, "", 1))
    if isinstance(document, Problem):
        raise InputError(document._replace(file=knp.partition("\n")[0]))
    return document


def _tags(document: Document, arguments: Iterable[Argument]) -> dict[int, list[Tag]]:
    starts = [phrase.start for phrase in document.phrases]
    tags = defaultdict(list)
    for argument in arguments:
        phrase = bisect_right(starts, argument.predicate.start) - 1
        tags[phrase].append(tag_for(argument.case, argument.option, argument.unspecified_type))
    return tags
