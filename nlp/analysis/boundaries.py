"""Find where sentences end in text as people write it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from nlp.analysis.marks import DECORATION, DECORATION_SIGNS, EMOJI, URL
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
_POLITE_END = "(?:です|ます|ません|でした|ました|ましょう|でしょう|ください|下さい)[かねよ]?"
_DOTS = "…‥・･.．"
_ELLIPSIS = rf"(?<![{_DOTS}])(?:[…‥]++|[{_DOTS}]{{3,}}+)"
# Looking for these first passes over most of a text much sooner.
_SIGNS = rf"hom\\＼ヽ٩Σ{re.escape(_OPENERS + _CLOSERS)}{_STOPS}{_DOTS}{DECORATION_SIGNS}\s"

_MARK = re.compile(
    rf"(?=[{_SIGNS}])(?:{URL}"
    rf"|(?P<decoration>{DECORATION}(?: ?{DECORATION})*+[{_STOPS}]*)"
    rf"|(?P<opener>[{re.escape(_OPENERS)}])|(?P<closer>[{re.escape(_CLOSERS)}])"
    rf"|(?P<ellipsis>{_ELLIPSIS})(?![{_STOPS}])"
    rf"|(?P<stop>(?:[{_STOPS}]|[.．](?![.．]))[{_STOPS}]*(?: ?{DECORATION})*)"
    r"|(?P<space>\s+))"
)
_ENDS_POLITELY = re.compile(rf"{_POLITE_END}[ぁぇぉっー〜～]*\Z")
_ENDS_PLAINLY = re.compile(r"(?:[すただいるねよなうんぁー〜～…っかわぞ]|けど|[っしん][てで])\Z")
# After these, … is a pause within a sentence: a particle, a filler, or a word that opens one.
_HESITATES = re.compile(
    r"(?:[はがをにのとへもやてで]|[^ぁ-ヿ一-鿿々]|まあ|なんか|ただ|しかし|[私僕俺]|(?<![ぁ-ヿ一-鿿])[ぁ-ゟ]?)[ぁぇーっ]*\Z"
)
ENDS_SENTENCE = re.compile(rf"(?:{_POLITE_END}|である|{DECORATION})\Z")
_ENDS_MIDWAY = re.compile(
    r"(?:[、，,､をがはのと「『（]|(?<!じめ)(?<!わり)に|ので|けど|[しっれめえ]て)\Z"
)
# A point after Japanese, a bracket or a unit, or a wide one after a Latin word, and so not 3．14,
# 1．はじめに, Ｎｏ．１ or 資料.pdf.
_FULL_STOP = re.compile(
    r"(?<=[ぁ-ゟ」』）)\]］%％])．|(?<=[ァ-ヿ一-鿿々])．(?![0-9０-９]+[^\w]|[a-zａ-ｚ])"
    r"|(?<=[ぁ-ヿ一-鿿々」』）)\]］%％])\.(?![0-9A-Za-z])|(?<=[すたるいだ])\.(?=[0-9A-Z])"
    r"|(?<=[0-9A-Za-z]{2})．(?=[ぁ-ヿ一-鿿]|\s)(?<!\s..．)(?<!^..．)"
)
_CARRIES_ON = re.compile(
    r"[、，,をがはにのも](?![ぁ-ん])|[を、，]|と(?![てこきもりにあん])|って|など|なんて"
)
_AFTER_QUOTATION = re.compile(rf"[、，,をがはにのもとやでっな{_STOPS}]")
# Yahoo!ニュース and モーニング娘。の
_MARK_IN_NAME = re.compile(
    r"(?<=[a-zａ-ｚ])[!！][ァ-ヿ一-鿿A-ZＡ-Ｚ]|(?<=[ァ-ヿ一-鿿])。(?:を|[のがはにとも](?![ぁ-ん、]))"
)
_CANNOT_START = re.compile(r"[、。，．」』）をんっゃゅょッャュョー]")
_LIST_ITEM = re.compile(r"[・●○■□◆◇▼▲★☆※＊*#＃【①-⑳-]|\d{1,2}[.．)）]")
LINE_BREAK = re.compile(r"\r\n|[\n\r\v\f\x85\u2028\u2029]")
_LAST_PAUSE = re.compile(r".+[、，,\s]", re.DOTALL)
_VISIBLE = re.compile(r"\S")
_JAPANESE = re.compile("[ぁ-ヿ一-鿿]")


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
            if len(LINE_BREAK.findall(mark[0])) > 1:
                opened.clear()
                boundaries.append(end)
            elif start in line_ends or _ENDS_POLITELY.search(text, max(start - 6, 0), start):
                boundaries.append(end)
        elif mark.lastgroup and _stops_sentence(text, mark):
            boundaries.append(end)
    return boundaries


def _stops_sentence(text: str, mark: re.Match[str]) -> bool:
    start, end = mark.span()
    if text[start] in ".．" and mark.lastgroup == "stop":
        return bool(_FULL_STOP.match(text, start))
    if text[start] in "。｡":
        return not _MARK_IN_NAME.match(text, start)
    if _MARK_IN_NAME.match(text, start) or _CARRIES_ON.match(text, end):
        return False
    if mark.lastgroup == "stop" or text[end - 1] in _STOPS:
        return True
    before = text[max(start - 8, 0) : start].rstrip(" \u3000")
    if mark.lastgroup == "ellipsis":
        return not _HESITATES.search(before)
    # An emoji may stand for a noun, or adorn one; a face or a laugh follows what was said.
    is_emoji = re.fullmatch(f"[{EMOJI}\ufe0f\u200d]+", mark[0])
    return bool(_ENDS_PLAINLY.search(before) if is_emoji else _JAPANESE.match(before[-1:]))


def _line_ends(text: str) -> Iterator[int]:
    """The ends of the lines that finish a sentence, as against those that were wrapped."""
    lines, start = [], 0
    for line_break in LINE_BREAK.finditer(text):
        lines.append((start, text[start : line_break.start()].rstrip()))
        start = line_break.end()
    lines.append((start, text[start:]))
    above = ""
    for (start, line), (_, below) in pairwise(lines):
        if not _is_wrapped(above, line, below.lstrip()):
            yield start + len(line)
        above = line


def _is_wrapped(above: str, line: str, below: str) -> bool:
    if _LIST_ITEM.match(below) or not _JAPANESE.search(line):
        return False
    if _CANNOT_START.match(below) or _ENDS_MIDWAY.search(line[-3:]):
        return True
    if len(line) < _SHORTEST_WRAPPED_LINE or ENDS_SENTENCE.search(line[-16:]):
        return False
    # Wrapped lines fill one width, and belong to prose that has full stops.
    fills_width = len(line) >= max(len(above), len(below)) - 3
    return fills_width and any(mark in line or mark in below for mark in "。、．，")
