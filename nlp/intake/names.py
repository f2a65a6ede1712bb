"""Give a dialogue's speakers neutral names, before anything is made of its text.

`田中：佐藤さん、どうぞ` becomes `Aさん：Bさん、どうぞ`. Questions, offsets and exports are
then built on the neutral text, and need no care of their own.
"""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, count, product
from string import ascii_uppercase
from typing import NamedTuple

from nlp.document import Document, Morpheme, Turn
from nlp.formats.knp.lines import BUNSETSU, END, HEADER, PHRASE, SPEAKER, is_remark
from nlp.formats.knp.reader import parse_knp
from nlp.formats.knp.splitting import KnpLines
from nlp.formats.records import Found
from nlp.formats.speakers import HONORIFIC, ROLE, WITH_HONORIFIC, words_in
from nlp.questions.records import Span

_LETTERED = re.compile(rf"(?<![A-Za-z])([A-Z])(?:{HONORIFIC})")
_NAME_PARTS = re.compile(r"[^\s・＝=()（）\[\]【】@＠]+")
_LIKE_ANOTHER_WORD = re.compile(".|[ぁ-んー]+")
# What follows a place, and no person: 森で遊ぶ, 森の中, 森を歩く, 森に行く.
_AS_A_PLACE = re.compile(
    "で(?![すしごあはもいよ良大お])|の(?:中[^でか]|なか[^でか]|奥|入り?口|木)"
    "|を(?:歩|散[歩策]|抜け|通|走|進)|(?:[にへ]|まで)(?:行|入[るっりろら]|住|出かけ|歩|走)"
)
_RESPECTFUL = "さん|さま|様|氏|先生|[部課社係]長"  # unlike ちゃん and くん, not dropped at times
_SCRIPTS = ("ァ-ヺー", "A-Za-zＡ-Ｚａ-ｚ0-9")  # a name in these must not be part of a longer word


class _Edit(NamedTuple):
    start: int
    end: int
    text: str


def with_neutral_names(found: Found) -> Found:
    """The document with Aさん, Bさん… for its speakers, also where the turns mention them."""
    if not found.turns:
        return found
    letters = _letters(found)
    labels = [
        edit for turn in found.turns for edit in _label(found.text, turn, letters[turn.speaker])
    ]
    mentions = list(_mentions(found, letters))
    if found.analysed:
        document = _renamed_knp(found.analysed, letters, mentions)
        return found._replace(text=document.text, turns=document.turns, analysed=document)
    edits = sorted(labels + mentions)
    ends = [edit.end for edit in edits]
    shifts = [0, *accumulate(len(text) - (end - start) for start, end, text in edits)]

    def moved(offset: int) -> int:
        return offset + shifts[bisect_right(ends, offset)]

    turns = tuple(
        Turn(f"{letters[speaker]}さん", moved(start), moved(end))
        for speaker, start, end in found.turns
    )
    return found._replace(
        text=_edited(found.text, edits), turns=turns, title_end=moved(found.title_end)
    )


def with_neutral_id(found: Found) -> Found:
    """The document with its speakers' letters in its id, which is often a file's name.

    Call it before ids are kept apart: two ids may now be the same.
    """
    return found._replace(id=_in_remark(found.id, _letters(found))) if found.turns else found


def _in_remark(remark: str, letters: dict[str, str]) -> str:
    """An id or a comment without the names. It has no grammar to go by, so any spelling is one."""
    names = {name: letter for label, letter in letters.items() for name in _names(label, letter)}
    for name in sorted(names, key=len, reverse=True):
        # Before a colon, a Latin word is a key of KNP's header.
        latin = rf"(?<![a-z]){re.escape(name)}(?![a-z:])"
        if len(name) > 1 or not name.isascii():
            remark = re.sub(f"(?i){latin if name.isascii() else _alone(name)}", names[name], remark)
    return remark


def _letters(found: Found) -> dict[str, str]:
    """A letter for each speaker. One who is called by a letter keeps it, and nobody shares one."""
    speakers = dict.fromkeys(turn.speaker for turn in found.turns)
    letters: dict[str, str] = {}
    for speaker in speakers:
        plain = WITH_HONORIFIC.sub("", unicodedata.normalize("NFKC", speaker))
        if len(plain) == 1 and plain in ascii_uppercase and plain not in letters.values():
            letters[speaker] = plain
    taken = {*letters.values(), *_LETTERED.findall(unicodedata.normalize("NFKC", found.text))}
    every = ("".join(name) for size in count(1) for name in product(ascii_uppercase, repeat=size))
    free = (letter for letter in every if letter not in taken)
    return {speaker: letters.get(speaker) or next(free) for speaker in speakers}


def _label(text: str, turn: Turn, letter: str) -> Iterator[_Edit]:
    """The edits that make a turn's line `Aさん：words`. A script's line loses its brackets."""
    yield _Edit(text.rfind("\n", 0, turn.start) + 1, turn.start, f"{letter}さん：")
    if text.startswith("」", turn.end):
        yield _Edit(turn.end, turn.end + 1, "")


def _mentions(found: Found, letters: dict[str, str]) -> Iterator[_Edit]:
    """The places where the title or a turn names a speaker, in order."""
    names = {name: letter for label, letter in letters.items() for name in _names(label, letter)}
    if not names:
        return
    pattern = re.compile("|".join(map(_alone, sorted(names, key=len, reverse=True))))
    matches = [
        (speaker, Span(start, end), match)
        for speaker, start, end in [Turn("", 0, found.title_end), *found.turns]
        for match in pattern.finditer(found.text, start, end)
    ]
    respected = {(speaker, m[0]) for speaker, _, m in matches if _has_suffix(m, _RESPECTFUL)}
    for speaker, part, match in matches:
        is_respected = (speaker, match[0]) in respected
        if not _LIKE_ANOTHER_WORD.fullmatch(match[0]) or _is_name(match, part, is_respected):
            yield _Edit(*match.span(), names[match[0]])


@lru_cache(1024)
def _names(label: str, letter: str) -> set[str]:
    """What a speaker may be called: the whole label, and a family or given name in it."""
    whole = WITH_HONORIFIC.sub("", label)
    parts = _NAME_PARTS.findall(whole)
    names = {whole, "".join(parts), *(WITH_HONORIFIC.sub("", part) for part in parts)}
    for part in parts:
        words = words_in(part, Span(0, len(part)))
        names |= {part[word.start : word.end] for word in words if word.subpos == "人名"}
    plain = {name: unicodedata.normalize("NFKC", name) for name in names}
    return {name for name in names if plain[name] != letter and not ROLE.fullmatch(plain[name])}


def _is_name(match: re.Match[str], part: Span, is_respected: bool) -> bool:
    """Whether a match such as 林 or ゆき has an honorific, or is a whole noun that may be a person.

    `is_respected` says that whoever speaks calls that person 林さん elsewhere. Where nothing shows
    that a common noun is meant, it counts as the name: a leak is the worse mistake.
    """
    if _has_suffix(match, HONORIFIC):
        return True
    text, (start, end) = match.string, match.span()
    around = words_in(text, Span(max(part.start, start - 20), min(part.end, end + 20)))
    words = [word for word in around if word.start < end and start < word.end]
    if not words or (words[0].start, words[-1].end) != (start, end) or match[0].isascii():
        return False
    if len(words) > 1 or words[0].subpos != "普通名詞":
        return len(words) > 1 or words[0].pos == "名詞"
    is_described = any(word.end == start and _describes(word) for word in around)
    return not (is_respected or is_described or _AS_A_PLACE.match(text, end, part.end))


def _has_suffix(match: re.Match[str], suffix: str) -> bool:
    with_suffix = re.compile(rf"(?<![一-鿿]){re.escape(match[0])}(?:{suffix})")
    return with_suffix.match(match.string, match.start()) is not None


def _describes(word: Morpheme) -> bool:
    """Whether the word is like 深い, 静かな or この, which hardly stand before a bare name."""
    is_adjective = word.pos == "形容詞" and word.surface.endswith(("い", "な"))
    return is_adjective or word.subpos == "連体詞形態指示詞"


def _alone(name: str) -> str:
    """A pattern for the name where it is not inside a longer word of its own script."""
    before = next((f"(?<![{s}])" for s in _SCRIPTS if re.match(f"[{s}]", name[0])), "")
    after = next((f"(?![{s}])" for s in _SCRIPTS if re.match(f"[{s}]", name[-1])), "")
    return f"{before}{re.escape(name)}{after}"


def _edited(text: str, edits: list[_Edit]) -> str:
    pieces, done = [], 0
    for start, end, replacement in edits:
        pieces += [text[done:start], replacement]
        done = end
    return "".join(pieces) + text[done:]


def _renamed_knp(document: Document, letters: dict[str, str], mentions: list[_Edit]) -> Document:
    """The document with the new names in its headers, its words, and the features citing those."""
    words = _renamed_words(document, mentions)
    gone = {document.text[start:end]: letter for start, end, letter in mentions}
    gone |= {old: new or "＊" for old, new in words.values() if old not in gone}
    cited = re.compile(
        rf'sid="[^"]*"|({"|".join(map(re.escape, sorted(gone, key=len, reverse=True))) or "(?!)"})'
        r"(?:/[ぁ-んー]+)?"
    )
    lines, numbers = [], count()
    for line in document.knp.split("\n"):
        if header := HEADER.match(line):
            line = SPEAKER.sub(lambda named: f" speaker:{letters[named[1]]}さん", line)
            line = header[0] + _in_remark(line[header.end() :], letters)
        elif is_remark(line):
            if any(name in line for name in gone) or _in_remark(line, letters) != line:
                continue
        elif PHRASE.match(line) or BUNSETSU.match(line):
            link, bracket, features = line.partition("<")
            line = link + bracket + cited.sub(lambda name: gone.get(name[1], name[0]), features)
        elif line.strip() != END and (number := next(numbers)) in words:
            if not (word := words[number][1]):
                continue
            line = f"{word} {word} {word} 名詞 6 人名 5 * 0 * 0 NIL"
        lines.append(line)
    renamed = parse_knp(KnpLines(document.id, "\n".join(lines), "", 1))
    assert isinstance(renamed, Document), renamed
    return renamed


def _renamed_words(document: Document, mentions: list[_Edit]) -> dict[int, tuple[str, str]]:
    """The old and new spelling of each word that a mention touches, by the word's number.

    A name's first word takes the letter. Its others are dropped, unless they start a phrase.
    """
    ends, renamed = [mention.end for mention in mentions], {}
    words = [(word, phrase) for phrase in document.phrases for word in phrase.morphemes]
    for number, (word, phrase) in enumerate(words):
        edits = [
            _Edit(
                max(start - word.start, 0), end - word.start, letter if start >= word.start else ""
            )
            for start, end, letter in mentions[bisect_right(ends, word.start) :][:2]
            if start < word.end
        ]
        if edits:
            new = _edited(word.surface, edits).replace(" ", "")
            renamed[number] = word.surface, new or ("＊" if word.start == phrase.start else "")
    return renamed
