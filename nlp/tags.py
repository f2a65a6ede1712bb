"""What a document's `<rel>` tags say: arguments, and which mentions are of one thing."""

import re
from collections import defaultdict
from collections.abc import Iterable

from nlp.document import Document, Phrase, Tag

Referent = int | str  # a phrase, or 著者, 不特定:人1 and the like

_ANYONE = re.compile(r"不特定\D*")  # without a number, two of these are not the same one


def referent_of(tag: Tag) -> Referent:
    return tag.referent if tag.phrase is None else tag.phrase


def arguments(phrase: Phrase, relation: str) -> list[Tag]:
    """A phrase's tags of one relation, with its variants such as ガ≒ and 判ガ."""
    return [tag for tag in phrase.tags if tag.relation.strip("判≒") == relation]


def phrases_by_offset(document: Document) -> list[int]:
    """The phrase under each character; between phrases, as in a speaker's name, the next one."""
    under: list[int] = []
    for index, phrase in enumerate(document.phrases):
        under += [index] * (phrase.end - len(under))
    return under


class Coreference:
    def __init__(self, document: Document) -> None:
        self._links: dict[Referent, set[Referent]] = defaultdict(set)
        for index, phrase in enumerate(document.phrases):
            for tag in phrase.tags:
                if tag.relation.startswith("="):
                    self._links[index].add(referent_of(tag))
                    if not _ANYONE.fullmatch(tag.referent):
                        self._links[referent_of(tag)].add(index)

    def mentions(self, referents: Iterable[Referent]) -> set[Referent]:
        """The referents, and all that corefers with them."""
        waiting = list(referents)
        found = set(waiting)
        while waiting:
            new = self._links.get(waiting.pop(), set()) - found
            found |= new
            waiting += new
        return found
