"""A question as it is posed to a person: all that they see of it, and nothing else."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from annotation.models import Question, VoteSet, sql
from annotation.models.questions import options_of
from nlp.document import Turn
from nlp.questions.records import Kind, Option

MOST_LISTENERS = 3  # that are named

_QUESTIONS = """
    SELECT id, document_id, phrases, fixed_kinds,
        "case", start, "end", wording, blank, hidden_end, excerpt, excerpt_start
    FROM annotation_question WHERE id IN (%s)"""
_LAYOUTS = "SELECT id, turns, title_end FROM annotation_document WHERE id IN (%s)"


class Posed(NamedTuple):
    """Its fields are those of `Question`, and its offsets point into the document's text.

    It is immutable, so its HTML can be kept under it.
    """

    case: str
    start: int
    end: int
    wording: str
    blank: int
    hidden_end: int | None
    excerpt: str
    excerpt_start: int
    options: tuple[Option, ...]
    title_end: int = 0
    # In a dialogue: the turns that the excerpt holds, who says the predicate, and to whom.
    turns: tuple[Turn, ...] = ()
    speaker: str = ""
    listeners: tuple[str, ...] = ()

    @classmethod
    def from_json(cls, values: Sequence[Any]) -> "Posed":
        """Read it back from JSON, which has made lists of its tuples."""
        stored = dict(zip(cls._fields, values, strict=False))
        return cls(*values)._replace(
            options=tuple(Option(Kind(kind), *span) for kind, *span in stored["options"]),
            turns=tuple(Turn(*turn) for turn in stored["turns"]),
            listeners=tuple(stored["listeners"]),
        )

    @property
    def excerpt_end(self) -> int:
        return self.excerpt_start + len(self.excerpt)

    @property
    def kinds(self) -> list[Kind]:
        return [option.kind for option in self.options]

    def text_at(self, start: int, end: int) -> str:
        return self.excerpt[start - self.excerpt_start : end - self.excerpt_start]

    def in_dialogue(self, turns: Sequence[Turn]) -> "Posed":
        """The question with its place among its document's turns, of which there may be none.

        The listeners are the others who speak in the excerpt, or else the nearest other speaker.
        """
        speaker = next((t.speaker for t in turns if t.start <= self.start < t.end), None)
        if speaker is None:
            return self
        shown = tuple(t for t in turns if t.start < self.excerpt_end and t.end > self.excerpt_start)

        def others_by_distance(among: Sequence[Turn]) -> list[str]:
            nearest_first = sorted(among, key=lambda turn: abs(turn.start - self.start))
            return list(dict.fromkeys(t.speaker for t in nearest_first if t.speaker != speaker))

        listeners = others_by_distance(shown)[:MOST_LISTENERS] or others_by_distance(turns)[:1]
        return self._replace(turns=shown, speaker=speaker, listeners=tuple(sorted(listeners)))


def pose(question: Question) -> Posed:
    """It reads the turns and the title of the question's document, but not its text."""
    posed = Posed(
        case=question.case,
        start=question.start,
        end=question.end,
        wording=question.wording,
        blank=question.blank,
        hidden_end=question.hidden_end,
        excerpt=question.excerpt,
        excerpt_start=question.excerpt_start,
        options=question.options,
        title_end=question.document.title_end,
    )
    return posed.in_dialogue([Turn(*turn) for turn in question.document.turns])


def posed_in(vote_set: VoteSet) -> list[Posed]:
    """The set's questions in the order shown."""
    rows = sql.run(_QUESTIONS, vote_set.question_ids)
    layouts = {
        pk: ([Turn(*turn) for turn in json.loads(turns)], title_end)
        for pk, turns, title_end in sql.run(_LAYOUTS, {row[1] for row in rows})
    }
    by_id = {}
    for pk, document_id, phrases, fixed_kinds, *columns in rows:
        turns, title_end = layouts[document_id]
        columns += [_options(phrases, fixed_kinds), title_end]
        by_id[pk] = Posed(*columns).in_dialogue(turns)
    return [by_id[pk] for pk in vote_set.question_ids]


@lru_cache(maxsize=1024)
def _options(phrases: str, fixed_kinds: str) -> tuple[Option, ...]:
    """The options in the two columns' JSON, which the next workers' sets have too."""
    return options_of(json.loads(phrases), json.loads(fixed_kinds))
