"""Recognise a dialogue in lines of `NAME：words`, and write turns as such lines."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby

from nlp.document import Turn

UNKNOWN_SPEAKER = "？"

_NAME_CHARACTER = r"[^\s:：。、,，!?！？「」『』<>\"]"
_LABEL = re.compile(
    rf"[ \t　]*(?P<name>{_NAME_CHARACTER}{{1,20}}(?:[ 　]{_NAME_CHARACTER}{{1,12}})?)[ 　]*"
    r"(?!(?<=\d)[:：]\d\d|://)[:：][ \t　]*"  # and not a time or an address
)
# What stands before a colon in recipes, minutes, forms and lists of questions.
_FIELD = re.compile(
    r"[\W\d]*(?:[QＱ]|question|answer|note|step|title|subject|date|url|from|to|tel|"
    r"問い?|答え?|質問|回答|解答|設問|問題|正解|解説|ヒント|注意?|備考|補足|参考|出典|例文?|意味|訳|"
    r"材料|作り方|手順|分量|下準備|コツ|ポイント|道具|メモ|方法|目的|理由|原因|結果|対策|課題|"
    r"日時|日付|期間|時間|場所|会場|住所|料金|価格|議題|出席者|参加者|件名|題名|タイトル|見出し|"
    r"本文|内容|概要|説明|詳細|感想|評価|コメント|レビュー|長所|短所|メリット|デメリット|特徴|"
    r"名前|氏名|[商製作]品名?|.{1,4}点|朝|昼|夜|[朝昼夕]食|午前|午後|天気|.曜日?|原文|訳文|)[\W\d]*",
    re.IGNORECASE,
)
_ENDS_AS_SPEECH = re.compile(r"[^一-鿿ァ-ヺ0-9０-９A-Za-vx-z]\Z")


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
    if dialogue is False or not (":" in text or "：" in text):
        return ()
    turns, lines = _labelled(text, any_label=bool(dialogue))
    speakers = [turn.speaker for turn in turns]
    if dialogue or (speakers and all(speaker in known for speaker in speakers)):
        return turns
    speaking = {
        turn.speaker for turn in turns if _ENDS_AS_SPEECH.match(text, turn.end - 1, turn.end)
    }
    return turns if 3 * len(turns) >= lines and len(speaking) > 1 and take_turns(speakers) else ()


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


def _labelled(text: str, *, any_label: bool) -> tuple[tuple[Turn, ...], int]:
    """The turns that a text would have as a dialogue, and how many lines it has."""
    turns: list[Turn] = []
    count = start = 0
    for line in text.split("\n"):
        end = start + len(line.rstrip())
        label = _LABEL.match(line)
        if label and (any_label or not _FIELD.fullmatch(label["name"])):
            turns.append(Turn(label["name"], min(start + label.end(), end), end))
        elif turns and line.strip():
            turns[-1] = turns[-1]._replace(end=end)
        count += bool(line.strip())
        start += len(line) + 1
    return tuple(turns), count
