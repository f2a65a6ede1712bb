"""Show a text with its omitted arguments filled in, as plain text or as HTML."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from html import escape
from itertools import pairwise
from typing import Any

from nlp.document import CASES
from nlp.questions.wording import PARTICLES

Record = Mapping[str, Any]  # an argument record, as `darega predict` writes it

STYLE = """
.resolved-text { white-space: pre-wrap; line-height: 2; }
.resolved-text ins, .resolved-arguments ins {
  text-decoration: none; border-radius: 0.3em; background: #f5b30040;
}
.resolved-text u { text-decoration-thickness: 2px; text-underline-offset: 0.3em; }
.resolved-arguments { border-collapse: collapse; }
.resolved-arguments th, .resolved-arguments td { padding: 0.2em 0.8em; text-align: left; }
"""

_TOPIC_MARK = re.compile(r"[はも][、，,]?\s*")
_OUTSIDE_NAMES = {
    "author": "著者",
    "reader": "読者",
    "unspecified": "不特定",
    "none": "該当なし",
    "other": "その他",
}


def name_of(option: Record) -> str:
    """A phrase's words, a speaker's name, or else 著者, 不特定:人 and so on, as in KWDLC."""
    if words := option.get("text") or option.get("name"):
        return str(words)
    name = _OUTSIDE_NAMES.get(option["kind"], str(option["kind"]))
    return f"{name}:{option['type']}" if option.get("type") else name


def fill(text: str, arguments: Sequence[Record]) -> str:
    """The text with omitted arguments in brackets, where they would have been written."""
    pieces, start = [], 0
    for blank, insertion in sorted(_insertions(text, arguments).items()):
        pieces += [text[start:blank], insertion]
        start = blank
    return "".join(pieces) + text[start:]


def draw(text: str, arguments: Sequence[Record]) -> str:
    """HTML of the filled text and a table of all its arguments. It is escaped, and needs STYLE."""
    insertions = _insertions(text, arguments)
    ends = {a["predicate"]["start"]: a["predicate"]["end"] for a in arguments}
    underlined = {offset for start, end in ends.items() for offset in range(start, end)}
    cuts = sorted({0, len(text), *insertions, *ends, *ends.values()})
    pieces = []
    for start, end in pairwise(cuts):
        if start in insertions:
            pieces.append(f"<ins>{escape(insertions[start])}</ins>")
        piece = escape(text[start:end])
        pieces.append(f"<u>{piece}</u>" if start in underlined else piece)
    return f'<p class="resolved-text" lang="ja">{"".join(pieces)}</p>{_table(arguments)}'


def _insertions(text: str, arguments: Sequence[Record]) -> dict[int, str]:
    """What goes at each blank. Predicates that share a blank and an argument name it once."""
    predicate_ends = {argument["predicate"]["end"] for argument in arguments}
    names: dict[int, dict[str, None]] = defaultdict(dict)
    for argument in sorted(arguments, key=lambda argument: CASES.index(argument["case"])):
        if argument.get("blank") is not None and _adds_something(text, argument):
            option = argument["argument"]
            is_event = option.get("end") in predicate_ends
            name = f"「{name_of(option)}」" if is_event else name_of(option)
            names[argument["blank"]][f"（{name}{PARTICLES[argument['case']]}）"] = None
    return {blank: "".join(own) for blank, own in names.items()}


def _adds_something(text: str, argument: Record) -> bool:
    """Not an object that is left unspecified, nor the topic that stands just before the blank."""
    option = argument["argument"]
    if option["kind"] == "unspecified":
        return bool(argument["case"] == "ガ")
    return not ("end" in option and _TOPIC_MARK.fullmatch(text, option["end"], argument["blank"]))


def _table(arguments: Sequence[Record]) -> str:
    rows: dict[tuple[int, str], dict[str, str]] = defaultdict(dict)
    for argument in arguments:
        name = escape(name_of(argument["argument"]))
        cell = f"<ins>（{name}）</ins>" if argument.get("omitted") else name
        if role := argument.get("role"):
            cell += f" <small>{escape(role)}</small>"
        rows[argument["predicate"]["start"], argument["predicate"]["text"]][argument["case"]] = cell
    head = "".join(f'<th scope="col">{name}</th>' for name in ("述語", *CASES))
    body = "".join(
        f'<tr><th scope="row">{escape(predicate)}</th>'
        + "".join(f"<td>{cells.get(case, '')}</td>" for case in CASES)
        + "</tr>"
        for (_, predicate), cells in sorted(rows.items())
    )
    table = f'<table class="resolved-arguments" lang="ja"><tr>{head}</tr>{body}</table>'
    return table if rows else ""
