"""Write KNP's format so that our reader, rhoknp and pyknp all read it."""

import hashlib
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path

from nlp.document import Document, Morpheme, Phrase, Tag
from nlp.formats.knp.layout import Place, content_of, parts_of, places_in, words_in
from nlp.formats.knp.lines import (
    END,
    LONGEST_TARGET,
    REL,
    SPACE,
    WAS_NARROW,
    WIDENED,
    is_diagnostic,
)
from nlp.turns import Participants

MARK = "darega:1"  # in a header, it says that the sentence's tags are not experts'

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
# Words after which KWDLC's experts mostly write OR. After や they write AND, 98 times in 100.
_OR = {"か", "または", "又は", "もしくは", "若しくは", "ないし", "それとも"}


@lru_cache(maxsize=1024)  # an export asks several times for each document
def file_id(document_id: str) -> str:
    """The id as a file name and a sid prefix. Distinct ids stay distinct, whatever their case."""
    if _ORDINARY_ID.fullmatch(document_id):
        return document_id
    digest = hashlib.sha256(document_id.encode(errors="surrogatepass")).hexdigest()[:16]
    readable = "_".join(re.findall("[a-z0-9]+", document_id.lower()))[:40]
    return f"{readable or 'document'}_{digest}"


def to_knp(document: Document) -> str:
    """The document as KNP lines: its own if it was uploaded so, or else new ones with no tags."""
    if document.knp:
        # Both libraries stop at KNP's diagnostics.
        lines = document.knp.split("\n")
        return "\n".join(line for line in lines if not is_diagnostic(line))
    prefix, participants = file_id(document.id), Participants(document.turns)
    lines, first = [], 0
    for number, (_, group) in enumerate(groupby(document.phrases, lambda p: p.sentence), 1):
        phrases = list(group)
        speaker = participants.speaker_at(phrases[0].start)
        header = f"# S-ID:{prefix}-{number}{_speaker_note(speaker)} {MARK}"
        lines += [header, *_body(document.text, phrases, first), END]
        first += len(phrases)
    return "".join(f"{line}\n" for line in lines)


def _speaker_note(speaker: str) -> str:
    """What a header says of its sentence's speaker, as J-CRe3's do."""
    return f" speaker:{'_'.join(speaker.split())}" if speaker else ""


def _body(text: str, phrases: list[Phrase], first: int) -> Iterator[str]:
    """The lines of one sentence, whose phrases are numbered from `first` in the document."""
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
    """A morpheme's four tags, each with JUMAN's number for it."""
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


def retag(knp: str, tags: Mapping[int, Sequence[Tag]]) -> str:
    """The lines with these tags, by phrase number, in place of all their `<rel>` tags."""
    parts = parts_of(knp)
    places = places_in(parts)
    for phrase, place in enumerate(places):
        own = tags.get(phrase)
        if own or "<rel " in parts[place.part]:
            line, _, below = parts[place.part].partition("\n")
            line = REL.sub("", line).rstrip(" ")
            if own:
                link, bracket, features = line.partition("<")
                written = "".join(_rel(own, index, places, parts) for index in range(len(own)))
                line = f"{link.rstrip()} {written}{bracket}{features}"
            parts[place.part] = f"{line}\n{below}"
    return "\n".join(parts)


def _rel(tags: Sequence[Tag], index: int, places: list[Place], parts: list[str]) -> str:
    tag = tags[index]
    earlier = [other for other in tags[:index] if other.relation == tag.relation]
    mode = tag.mode or (_mode(tag, earlier, places, parts) if earlier else "")
    start = f'<rel type="{tag.relation}"' + (f' mode="{mode}"' if mode else "")
    if tag.phrase is None:
        return f'{start} target="{_attribute(tag.referent)}"/>'
    place = places[tag.phrase]
    words = words_in(parts[place.part])
    target = _attribute("".join(words[own].surface for own in content_of(words)))
    return f'{start} target="{target}" sid="{place.sid}" id="{place.id}"/>'


def _mode(tag: Tag, earlier: Sequence[Tag], places: list[Place], parts: list[str]) -> str:
    """How a further argument stands to the earlier ones: AND or OR if coordinated, or else ？."""
    if tag.phrase is None:
        return "？"
    last = _last_conjunct(tag.phrase, places)
    others = [other.phrase for other in earlier if other.phrase is not None]
    conjuncts = [phrase for phrase in others if _last_conjunct(phrase, places) == last]
    if not conjuncts:
        return "？"
    for index in range(min(tag.phrase, *conjuncts), last):
        is_conjunct = _last_conjunct(index, places) == last
        for word in words_in(parts[places[index].part]):
            if word.surface in _OR and (is_conjunct or word.pos == "接続詞"):
                return "OR"
    return "AND"


def _last_conjunct(phrase: int, places: list[Place]) -> int:
    while places[phrase].link == "P" and (parent := places[phrase].parent or 0) > phrase:
        phrase = parent
    return phrase


def _attribute(text: str) -> str:
    # pyknp drops a tag whose target is empty or has a space.
    return "".join(text.split()).translate(_TARGET)[:LONGEST_TARGET] or "＿"
