"""Find the sentences of text as people write it on the web."""

import re
from collections.abc import Iterator
from itertools import pairwise

from nlp.document import RawDocument
from nlp.questions.records import Span

# Parsing is quadratic in a sentence's length, so a longer run is cut at a comma or a space.
LONGEST_SENTENCE = 400
# A bracket left open for longer than this is a slip or part of a face mark.
_LONGEST_QUOTATION = 200
_SHORTEST_WRAPPED_LINE = 15

_OPENERS = "「『（(【〈《“［[｢"
_CLOSERS = "」』）)】〉》”］]｣"
_KIND = {mark: i for marks in (_OPENERS, _CLOSERS) for i, mark in enumerate(marks)}
_KIND |= {"(": _KIND["（"], ")": _KIND["（"]}  # people mix the two widths
_STOPS = "。｡！？!?‼⁉"
_EMOJI = "♪♫\u2600-\u27bf\u2b50\U0001f300-\U0001faff"
_DECORATION = rf"(?:[{_EMOJI}\ufe0f\u200d]|[（(][笑泣汗涙爆][）)])"
_POLITE_END = "(?:です|ます|ません|でした|ました|ましょう|でしょう|ください|下さい)[かねよ]?"

_MARK = re.compile(
    rf"(?=[h{re.escape(_OPENERS + _CLOSERS)}{_STOPS}.．{_EMOJI}\s])(?:"
    r"https?://[!#-'*-;=?-Z_a-z~]+"
    rf"|(?P<opener>[{re.escape(_OPENERS)}])|(?P<closer>[{re.escape(_CLOSERS)}])"
    rf"|(?P<stop>(?:[{_STOPS}]|(?<=[ぁ-ヿ一-鿿」』）])[.．](?![.．0-9A-Za-z０-９Ａ-Ｚａ-ｚ]))"
    rf"[{_STOPS}]*{_DECORATION}*)"
    rf"|(?P<emoji>(?<=[すただいるねよなうんぁー〜～]){_DECORATION}+[{_STOPS}]*)"
    r"|(?P<space>\s+))"
)
_ENDS_POLITELY = re.compile(rf"{_POLITE_END}\Z")
_ENDS_SENTENCE = re.compile(rf"(?:{_POLITE_END}|である|[{_EMOJI}])\Z")
_ENDS_MIDWAY = re.compile(r"(?:[、，,､をがはにのと「『（]|ので|けど|[しっれめえ]て)\Z")
_CARRIES_ON = re.compile(
    r"[、，,をがはにのも](?![ぁ-ん])|[を、，]|と(?![てこきもりにあん])|って|など|なんて"
)
_AFTER_QUOTATION = re.compile(rf"[、，,をがはにのもとやでっな{_STOPS}]")
_MARK_IN_NAME = re.compile(r"(?<=[a-zａ-ｚ])[!！][ァ-ヿ一-鿿A-ZＡ-Ｚ]")  # Yahoo!ニュース
_CANNOT_START = re.compile(r"[、。，．」』）をんっゃゅょッャュョー]")
_LIST_ITEM = re.compile(r"[・●○■□◆◇▼▲★☆※＊*#＃【①-⑳-]|\d{1,2}[.．)）]")
_LINE_BREAK = re.compile(r"\r\n|[\n\r\v\f\x85\u2028\u2029]")
_LAST_PAUSE = re.compile(r".+[、，,\s]", re.DOTALL)
_VISIBLE = re.compile(r"\S")


def find_sentences(document: RawDocument, limit: int | None = None) -> list[Span]:
    """The sentences to analyse: the title's, and the first `limit` of the rest, or all."""
    title = split_sentences(document.text[: document.title_end])
    return title + _body(document)[:limit]


def count_cut_sentences(document: RawDocument, limit: int | None) -> int:
    """How many sentences a limit leaves unanalysed."""
    return 0 if limit is None else len(_body(document)[limit:])


def _body(document: RawDocument) -> list[Span]:
    parts = [turn[1:] for turn in document.turns] or [(document.title_end, len(document.text))]
    return [
        Span(first + start, first + end)
        for first, last in parts
        for start, end in split_sentences(document.text[first:last])
    ]


def split_sentences(text: str) -> list[Span]:
    """The sentences in order. They hold all but the whitespace between them."""
    sentences = []
    for start, end in pairwise([0, *_boundaries(text), len(text)]):
        while visible := _VISIBLE.search(text, start, end):
            start, cut = visible.start(), end
            if end - start > LONGEST_SENTENCE:
                pause = _LAST_PAUSE.match(text, start, start + LONGEST_SENTENCE)
                cut = pause.end() if pause else start + LONGEST_SENTENCE
            sentences.append(Span(start, start + len(text[start:cut].rstrip())))
            start = cut
    return sentences


def _boundaries(text: str) -> list[int]:
    """Offsets where a sentence may end, less those that a closing bracket later encloses."""
    boundaries: list[int] = []
    opened: dict[int, list[int]] = {}
    line_ends = set(_line_ends(text))
    for mark in _MARK.finditer(text):
        start, end = mark.span()
        if mark.lastgroup == "opener":
            opened.setdefault(_KIND[mark[0]], []).append(start)
        elif mark.lastgroup == "closer":
            after_stop = boundaries[-1:] == [start]
            openers = opened.get(_KIND[mark[0]])
            if openers and start - (opener := openers.pop()) <= _LONGEST_QUOTATION:
                while boundaries and boundaries[-1] > opener:
                    boundaries.pop()
                # Only a quotation that began the sentence can be all of it.
                after_stop &= opener - (boundaries[-1] if boundaries else 0) <= 2
            elif after_stop:
                boundaries.pop()
            if after_stop and not _AFTER_QUOTATION.match(text, end):
                boundaries.append(end)
        elif mark.lastgroup == "space":
            if len(_LINE_BREAK.findall(mark[0])) > 1:
                opened.clear()
                boundaries.append(end)
            elif start in line_ends or _ENDS_POLITELY.search(text, max(start - 6, 0), start):
                boundaries.append(end)
        elif mark.lastgroup and _stops_sentence(text, start, end):
            boundaries.append(end)
    return boundaries


def _stops_sentence(text: str, start: int, end: int) -> bool:
    if text[start] in "。｡.．":
        return True
    return not (_MARK_IN_NAME.match(text, start) or _CARRIES_ON.match(text, end))


def _line_ends(text: str) -> Iterator[int]:
    """The ends of the lines that finish a sentence, as against those that were wrapped."""
    lines, start = [], 0
    for line_break in _LINE_BREAK.finditer(text):
        lines.append((start, text[start : line_break.start()].rstrip()))
        start = line_break.end()
    lines.append((start, text[start:]))
    above = ""
    for (start, line), (_, below) in pairwise(lines):
        if not _is_wrapped(above, line, below.lstrip()):
            yield start + len(line)
        above = line


def _is_wrapped(above: str, line: str, below: str) -> bool:
    if _LIST_ITEM.match(below):
        return False
    if _CANNOT_START.match(below) or _ENDS_MIDWAY.search(line[-2:]):
        return True
    if len(line) < _SHORTEST_WRAPPED_LINE or _ENDS_SENTENCE.search(line[-6:]):
        return False
    # Wrapped lines fill one width, and belong to prose that has full stops.
    fills_width = len(line) >= max(len(above), len(below)) - 3
    return fills_width and any(mark in line or mark in below for mark in "。、．，")
