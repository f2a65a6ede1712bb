"""Recognise a dialogue in lines of `NAME：words` or `NAME「words」`, and write turns as lines."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby

from nlp.document import Turn
from nlp.formats.speakers import FIELD, may_be_person

UNKNOWN_SPEAKER = "？"

_NAME_CHARACTER = r"[^\s:：。、,，!?！？「」『』<>\"]"
_NAME = rf"[ \t　]*(?P<name>{_NAME_CHARACTER}{{1,20}}(?:[ 　]{_NAME_CHARACTER}{{1,12}})?)"
# The colon is not that of a time or an address.
_LABEL = re.compile(rf"{_NAME}[ 　]*(?!(?<=\d)[:：]\d\d|://)[:：][ \t　]*")
# In a script, a line ends with its quotation or inside it. Prose such as 母は「…」 has a particle.
_SCRIPT_LABEL = re.compile(
    rf"{_NAME}(?<![^ぁ-ん][はがもとにをでのて])(?<!ん[はがも])(?<![っしい]た)(?<!して)[ \t　]*"
    r"(?=「(?:[^」]*|.*」[。\s]*(?:[(（][^)）]{0,50}[)）]\s*)?)$)"
)
_ONE_QUOTATION = re.compile("「(?:[^「」]|「[^「」]*」)*」")
_ENDS_AS_SPEECH = re.compile(r"[^一-鿿ァ-ヺ0-9０-９A-Za-vx-z]\Z")
_SPOKEN_TO_SOMEONE = re.compile(r"[?？]|[ねよか][。!！]|[ねよ]$", re.MULTILINE)


def take_turns(speakers: Sequence[str]) -> bool:
    """Whether these, one for each turn in order, are recurring speakers who alternate."""
    counts = Counter(speakers)
    someone_returns = len(list(groupby(speakers))) > len(counts)
    recurring = sum(count for count in counts.values() if count > 1)
    return someone_returns and 2 * recurring >= len(speakers)


def find_turns(
    text: str, dialogue: bool | None = None, known: Collection[str] = ()
) -> tuple[Turn, ...]:
    """The turns of a text, or none if it is no dialogue. A line with no name continues a turn.

    `dialogue` is the user's word on that. Speakers who are `known` from other dialogues of the
    same file need not recur in this one.
    """
    if dialogue is False:
        return ()
    typed: tuple[Turn, ...] = ()
    scripted: tuple[Turn, ...] = ()
    if ":" in text or "：" in text:
        typed = _turns_by(_LABEL, text, dialogue, known)
    if "「" in text:
        scripted = _turns_by(_SCRIPT_LABEL, text, dialogue, known)
    return max(typed, scripted, key=len)


def title_end(text: str, turns: Sequence[Turn]) -> int:
    """The end of the lines above a dialogue's first turn, which are its title."""
    return len(text[: text.rfind("\n", 0, turns[0].start) + 1].rstrip())


def write_turns(spoken: Iterable[tuple[str, str]], above: str = "") -> tuple[str, tuple[Turn, ...]]:
    """The text and turns of what each speaker said, with a turn for each line of it."""
    lines, turns, start = [above] if above else [], [], len(above) + bool(above)
    for speaker, words in spoken:
        name = " ".join(speaker.split())
        for line in filter(None, map(str.strip, words.split("\n"))):
            lines.append(f"{name}：{line}")
            turns.append(Turn(name, start + len(name) + 1, start + len(lines[-1])))
            start += len(lines[-1]) + 1
    return "\n".join(lines), tuple(turns)


def _turns_by(
    label: re.Pattern[str], text: str, dialogue: bool | None, known: Collection[str]
) -> tuple[Turn, ...]:
    """As `find_turns`, for one way of writing the speakers' names."""
    turns, lines = _labelled(label, text, any_label=bool(dialogue))
    if label is _SCRIPT_LABEL:
        turns = tuple(_inside_brackets(text, turn) for turn in turns)
    speakers = [turn.speaker for turn in turns]
    if dialogue or (speakers and all(speaker in known for speaker in speakers)):
        return turns
    alternates = 3 * len(turns) >= lines and take_turns(speakers)
    return turns if alternates and _is_talk(text, turns) else ()


def _is_talk(text: str, turns: Sequence[Turn]) -> bool:
    """Whether labelled lines are people's talk, and not a list, a form or an article's end."""
    above = text[: title_end(text, turns)]
    if above.count("。") >= len(turns):  # as a title, that prose would get no question
        return False
    speaking = {name for name, _, end in turns if _ENDS_AS_SPEECH.match(text, end - 1, end)}
    is_addressed = _SPOKEN_TO_SOMEONE.search(text, len(above)) is not None
    return len(speaking) > 1 and (is_addressed or any(map(may_be_person, speaking)))


def _labelled(
    pattern: re.Pattern[str], text: str, *, any_label: bool
) -> tuple[tuple[Turn, ...], int]:
    """The turns that a text would have as a dialogue, and how many lines it has."""
    turns: list[Turn] = []
    count = start = 0
    for line in text.split("\n"):
        end = start + len(line.rstrip())
        label = pattern.match(line)
        if label and (any_label or not FIELD.fullmatch(label["name"])):
            turns.append(Turn(label["name"], min(start + label.end(), end), end))
        elif turns and line.strip():
            turns[-1] = turns[-1]._replace(end=end)
        count += bool(line.strip())
        start += len(line) + 1
    return tuple(turns), count


def _inside_brackets(text: str, turn: Turn) -> Turn:
    """A script's turn without its 「」, unless more than the quotation belongs to it."""
    if _ONE_QUOTATION.fullmatch(text, turn.start, turn.end):
        return turn._replace(start=turn.start + 1, end=turn.end - 1)
    return turn
