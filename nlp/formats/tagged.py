"""A document with a campaign's labels, as plain data that another process can write out."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from nlp.document import Tag
from nlp.formats.conllu import to_conllu
from nlp.formats.knp.exporting import exported_knp
from nlp.formats.knp.writer import file_id


class Tagged(NamedTuple):
    number: int  # which no other document of the export has
    name: str
    lines: str  # its KNP, as it is stored
    tags: Mapping[int, Sequence[Tag]]  # by phrase
    notes: Mapping[tuple[int, str], str]  # CoNLL-U attributes, by phrase and case

    def as_knp(self) -> str:
        return exported_knp(self.lines, self.name, self.tags)

    def as_knp_and_conllu(self) -> tuple[str, str]:
        knp = self.as_knp()
        return knp, to_conllu(knp, file_id(self.name), f"d{self.number}", self.notes)


def in_both_formats(documents: Sequence[Tagged]) -> list[tuple[str, str]]:
    return [document.as_knp_and_conllu() for document in documents]
