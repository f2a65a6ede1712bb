"""Words of the text that name its author or its reader."""

import re

_PARTICIPANT = re.compile(
    "(?:私|わたし|ワタシ|わたくし|あたし|僕|ぼく|ボク|俺|おれ|オレ|自分|我々|われわれ|筆者|著者"
    "|[弊当][社店院館校]|我が社|あなた|貴方|貴女|君|きみ|お前|皆|みな|みんな|お客|読者"
    "|[A-ZＡ-Ｚ]さん)(?:さん|さま|様|たち|達|ら|ども|共|自身)*"
)


def is_participant(wording: str) -> bool:
    """Whether a phrase such as 私, 弊社, お客様 or Aさん may stand for 著者 or 読者."""
    return bool(_PARTICIPANT.fullmatch(wording))
