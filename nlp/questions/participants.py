"""Words of the text that name its author or its reader."""

import re
from collections.abc import Sequence

from nlp.document import Turn

HONORIFICS = ("さん", "さま", "様", "ちゃん", "くん", "君")
_PARTICIPANT = re.compile(
    "(?:私|わたし|ワタシ|わたくし|あたし|僕|ぼく|ボク|俺|おれ|オレ|自分|我々|われわれ|筆者|著者"
    "|[弊当][社店院館校]|我が社|あなた|貴方|貴女|君|きみ|お前|皆|みな|みんな|お客|読者"
    "|[A-ZＡ-Ｚ]さん)(?:さん|さま|様|たち|達|ら|ども|共|自身)*"
)


def is_participant(wording: str) -> bool:
    """Whether a phrase such as 私, 弊社, お客様 or Aさん may stand for 著者 or 読者."""
    return bool(_PARTICIPANT.fullmatch(wording))


def names_of_speakers(turns: Sequence[Turn]) -> set[str]:
    """What the speakers of a dialogue may call each other: 山田, 山田さん and so on."""
    speakers = {turn.speaker for turn in turns}
    return {speaker + honorific for speaker in speakers for honorific in ("", *HONORIFICS)}
