"""Recognise text files that have a structure which no reader knows, lest it be read as prose."""

import re
from collections.abc import Sequence

from nlp.problems import gettext_noop

SUBTITLES = gettext_noop(
    "This is a subtitle file (SRT, WebVTT or the like), whose times would be read as words. "
    "Export its words from a subtitle editor as plain text."
)
CHAT_EXPORT = gettext_noop(
    "This is a chat export or a log, whose times would be read as words. Save it as lines of "
    "“NAME：words”, or as a table with the columns speaker and text. "
    "If it is prose, such as a diary, choose its unit."
)
FEED = gettext_noop(
    "This is an RSS or Atom feed, or other XML, whose tags would be read as words. "
    "Save its texts as CSV or JSON Lines."
)
TREEBANK = gettext_noop(
    "This is an analyser's output with a word on each line (CoNLL-U, MeCab or the like). "
    "Upload the sentences as text, or as KNP's -tab output."
)
MAIL = gettext_noop(
    "This is an e-mail file or a web archive, with its headers. Save its text as a text file."
)
SOURCE_TEXT = gettext_noop(
    "This is LaTeX, YAML or another program's source, whose commands would be read as words. "
    "Save its text as a text file, or as CSV or JSON Lines."
)

_TIME = r"\d{1,2}:\d\d(?::\d\d)?"
_DATE = r"\d{1,4}[-/.年]\d\d?[-/.月]\d{1,4}日?(?:\(.\))?"
_SUFFIXES = {
    **dict.fromkeys((".srt", ".vtt", ".ass", ".ssa", ".sbv", ".lrc", ".ttml"), SUBTITLES),
    **dict.fromkeys((".rss", ".atom", ".xml", ".rdf"), FEED),
    **dict.fromkeys((".conllu", ".conll", ".mecab", ".cabocha"), TREEBANK),
    **dict.fromkeys((".eml", ".mbox", ".mht", ".mhtml"), MAIL),
    **dict.fromkeys((".tex", ".yaml", ".yml", ".toml", ".sql", ".js", ".ics"), SOURCE_TEXT),
}
# What one line at the top of a file is enough to show.
_SIGNATURES = {
    SUBTITLES: rf"\AWEBVTT|\A\[Script Info\]|^{_TIME}[,.]\d+(?: +--> +|,){_TIME}",
    CHAT_EXPORT: r"\A\[LINE\] ",
    FEED: r"\A<(?:\?xml|rss|feed|rdf:|doc id=)",
    TREEBANK: r"^1\t(?:[^\t\n]+\t){5}(?:\d+|_)(?:\t[^\t\n]+){3}$"
    r"|^\S+\t(?:名詞|助詞|動詞)(?:,\S*){5}",
    MAIL: r"^(?:MIME-Version|Message-ID|Return-Path): ",
    SOURCE_TEXT: r"^\\(?:documentclass|begin\{document\})",
}
# A time that starts a line, follows a date, or follows a name and ends the line.
_STAMPED = re.compile(
    rf"\W{{0,3}}(?:午[前後] ?)?{_TIME}(?:\.\d+)?(?:\]|\)|\t| *$| +[^\s:：]{{1,30}}[:：\t ])"
    rf"|.{{0,40}}{_DATE}[ ,T]+(?:午[前後] ?)?{_TIME}(?![\dぁ-ん頃])"
    rf"|[^。、]{{1,30}}[ 　]\W?{_TIME}(?: ?[AP]M)?\W?$"
)


def signed_kind(suffix: str, top: str) -> str | None:
    """The refusal for a file whose name or first lines show one of these kinds."""
    signed = (kind for kind, mark in _SIGNATURES.items() if re.search(mark, top, re.MULTILINE))
    return _SUFFIXES.get(suffix) or next(signed, None)


def is_timed(sample: Sequence[str]) -> bool:
    """Whether a third of the lines, and two at least, have a time stamp."""
    lines = [line.strip()[:200] for line in sample if line.strip()]
    stamped = sum(_STAMPED.match(line) is not None for line in lines)
    return stamped > 1 and 3 * stamped >= len(lines)
