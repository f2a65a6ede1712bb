"""A resolved text as a page shows it, for the built-in resolver and trained ones alike."""

from typing import Any, NamedTuple

from django.utils.safestring import SafeString, mark_safe

from nlp.resolver.drawing import draw, name_of


class Drawing(NamedTuple):
    html: SafeString
    arguments: list[tuple[str, dict[str, Any]]]  # each one's name, and its record


def drawing_of(text: str, records: list[dict[str, Any]]) -> Drawing:
    named = [(name_of(record["argument"]), record) for record in records]
    return Drawing(mark_safe(draw(text, records)), named)  # `draw` escapes the text
