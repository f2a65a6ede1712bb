"""Write KNP's format so that our reader, rhoknp and pyknp all read it."""

import hashlib
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from nlp.document import FUNCTION_WORDS, Document, Morpheme, Phrase, Tag
from nlp.formats.knp import lines as knp_lines
from nlp.formats.knp.lines import END, HEADER, MORPHEME, PHRASE, SPACE, WAS_NARROW, WIDENED

_ORDINARY_ID = re.compile(
    r"(?!(?:con|prn|aux|nul|com\d|lpt\d)$)"  # Windows allows no such file
    r"(?!w\d{6}-\d{10}-\d+$|wiki\d{8}-\d\d$)"  # rhoknp would take these for a sentence's id
    r"(?!.*_[0-9a-f]{16}$)"  # the shape of an id that had to be changed
    r"[a-z0-9][a-z0-9_-]{0,79}",
    re.ASCII,
)

_BLANK = r"\s\x00-\x1f\x7f-\x9f"
# What would end a line or a field, or make pyknp take a word for another kind of line.
_SYNTAX = rf'{_BLANK}"\\!;*+#'
_UNWRITABLE = re.compile(rf"[{_SYNTAX}]|^EOS")
_PIECE = re.compile(rf"[{_SYNTAX}]|E(?=OS)|[^{_SYNTAX}]+")
_IS_BLANK = re.compile(rf"[{_BLANK}]")

_TARGET = str.maketrans('"<>', "”＜＞")


def file_id(document_id: str) -> str:
    """The id as a file name and a sid prefix. Distinct ids stay distinct, whatever their case."""
    if _ORDINARY_ID.fullmatch(document_id):
        return document_id
    digest = hashlib.sha256(document_id.encode(errors="surrogatepass")).hexdigest()[:16]
    readable = "_".join(re.findall("[a-z0-9]+", document_id.lower()))[:40]
    return f"{readable or 'document'}_{digest}"


def to_knp(document: Document) -> str:
    """An uploaded document's own lines, or else new ones, with no tags."""
    if document.knp:
        # Both libraries stop at KNP's diagnostics.
        lines = document.knp.split("\n")
        return "\n".join(line for line in lines if not knp_lines.is_diagnostic(line))
    prefix = file_id(document.id)
    lines, first = [], 0
    for number, (_, group) in enumerate(groupby(document.phrases, lambda p: p.sentence), 1):
        phrases = list(group)
        lines += [f"# S-ID:{prefix}-{number} darega:1", *_body(document.text, phrases, first), END]
        first += len(phrases)
    return "".join(f"{line}\n" for line in lines)


def _body(text: str, phrases: list[Phrase], first: int) -> Iterator[str]:
    parents = [-1 if phrase.parent is None else phrase.parent - first for phrase in phrases]
    bunsetsu_of: list[int] = []
    for phrase in phrases:
        bunsetsu_of.append(bunsetsu_of[-1] + phrase.starts_bunsetsu if bunsetsu_of else 0)
    links: dict[int, str] = {}
    for phrase, own, parent in zip(phrases, bunsetsu_of, parents, strict=True):
        if parent == -1 or bunsetsu_of[parent] != own:
            links[own] = f"{-1 if parent == -1 else bunsetsu_of[parent]}{phrase.link}"
    position = phrases[0].start
    for phrase, own, parent in zip(phrases, bunsetsu_of, parents, strict=True):
        if phrase.start > position:
            yield from _piece_lines(text[position : phrase.start], None)
        if own in links:
            yield f"* {links.pop(own)}"
        yield f"+ {parent}{phrase.link}"
        position = phrase.start
        for morpheme in phrase.morphemes:
            if morpheme.start > position:
                yield from _piece_lines(text[position : morpheme.start], None)
            position = morpheme.end
            word, forms = text[morpheme.start : position], (morpheme.reading, morpheme.lemma)
            if _UNWRITABLE.search(word):
                yield from _piece_lines(word, morpheme)
            else:
                reading, lemma = (word if not f or _UNWRITABLE.search(f) else f for f in forms)
                yield f"{word} {reading} {lemma} {_numbered(*morpheme[3:7])} NIL"


def _piece_lines(text: str, morpheme: Morpheme | None) -> Iterator[str]:
    """A space, or a word with syntax in it, in pieces that are each safe on a line."""
    for piece in _PIECE.findall(text):
        tags = _numbered(*morpheme[3:7]) if morpheme else _numbered("特殊", "記号", "*", "*")
        note = "NIL"
        if _IS_BLANK.match(piece):
            piece, tags = piece if piece == "\u3000" else SPACE, _numbered("特殊", "空白", "*", "*")
        elif piece in WIDENED:
            piece, note = WIDENED[piece], WAS_NARROW
        yield f"{piece} {piece} {piece} {tags} {note}"


@cache
def _numbered(pos: str, subpos: str, conjugation_type: str, conjugation_form: str) -> str:
    kinds = _juman_ids()["pos"].get(pos, {})
    forms = _juman_ids()["conjugation"].get(conjugation_type, {})
    return (
        f"{pos} {kinds.get('id', 0)} {subpos} {kinds.get(subpos, 0)} "
        f"{conjugation_type} {forms.get('id', 0)} "
        f"{conjugation_form} {forms.get(conjugation_form, 0)}"
    )


@cache
def _juman_ids() -> dict[str, dict[str, dict[str, int]]]:
    return tomllib.loads(Path(__file__).with_name("juman_ids.toml").read_text(encoding="utf-8"))


class _Place(NamedTuple):
    """Where a phrase stands in a document's lines."""

    line: int
    sid: str
    id: int  # within its sentence
    coordinated_with: int | None


def retag(knp: str, tags: Mapping[int, Sequence[Tag]]) -> str:
    """The lines with these tags, by phrase number, in place of all their `<rel>` tags."""
    lines = knp.split("\n")
    places: list[_Place] = []
    sid, first = "", 0
    for number, line in enumerate(lines):
        if line[:1] == "+" and (match := PHRASE.match(line)):
            partner = first + int(match[1]) if match[2] == "P" and match[1] != "-1" else None
            places.append(_Place(number, sid, len(places) - first, partner))
            if "<rel " in line:
                lines[number] = knp_lines.REL.sub("", line).rstrip(" ")
        elif line[:1] == "#" and (match := HEADER.match(line)):
            sid, first = match[1], len(places)
    for phrase, own in tags.items():
        if own:
            number = places[phrase].line
            link, bracket, features = lines[number].partition("<")
            written = "".join(_rel(own, index, places, lines) for index in range(len(own)))
            lines[number] = f"{link.rstrip()} {written}{bracket}{features}"
    return "\n".join(lines)


def _rel(tags: Sequence[Tag], index: int, places: list[_Place], lines: list[str]) -> str:
    tag = tags[index]
    earlier = [other for other in tags[:index] if other.relation == tag.relation]
    mode = tag.mode
    if earlier and not mode:
        mode = "AND" if any(_coordinated(tag, other, places) for other in earlier) else "？"
    start = f'<rel type="{tag.relation}"' + (f' mode="{mode}"' if mode else "")
    if tag.phrase is None:
        return f'{start} target="{_attribute(tag.referent)}"/>'
    place = places[tag.phrase]
    target = _attribute(_content(lines, place.line))
    return f'{start} target="{target}" sid="{place.sid}" id="{place.id}"/>'


def _coordinated(one: Tag, other: Tag, places: list[_Place]) -> bool:
    def last_conjunct(phrase: int) -> int:
        while (partner := places[phrase].coordinated_with) is not None and partner > phrase:
            phrase = partner
        return phrase

    if one.phrase is None or other.phrase is None:
        return False
    return last_conjunct(one.phrase) == last_conjunct(other.phrase)


def _content(lines: list[str], phrase_line: int) -> str:
    """A phrase without the particles and punctuation around it, as KWDLC names a target."""
    words = []
    for number in range(phrase_line + 1, len(lines)):
        if PHRASE.match(lines[number]) or lines[number] == END:
            break
        if match := MORPHEME.match(lines[number]):
            words.append((knp_lines.unescape(match[1]), match[4]))
    content = [index for index, (_, pos) in enumerate(words) if pos not in FUNCTION_WORDS]
    if content:
        words = words[content[0] : content[-1] + 1]
    return "".join(word for word, _ in words)


def _attribute(text: str) -> str:
    # pyknp drops a tag whose target is empty or has a space.
    return "".join(text.split()).translate(_TARGET)[: knp_lines.LONGEST_TARGET] or "＿"
