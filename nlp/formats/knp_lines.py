"""The kinds of line in KNP's -tab format, for the reader and the writer alike."""

import re

HEADER = re.compile(r"# S-ID: ?(\S*)")
BUNSETSU = re.compile(r"\* (?:\d+ )?-?\d+[DPAI](?: |$)")
PHRASE = re.compile(r"\+ (?:\d+ )?(-?\d{1,9})([DPAI])(?: |$)")
END = "EOS"

# A word can be `*`, `+`, `#`, `@` or `;;`, so a morpheme is known by its numbered tags alone.
_WORD = r"([^ ]+|\\? )"
MORPHEME = re.compile(rf"{_WORD} {_WORD} {_WORD}" + r" ([^ ]+) \d+" * 4 + r"(?: |$)")

LONGEST_TARGET = 500
REL = re.compile(
    rf'<rel type="([^"]+)"(?: mode="([^"]*)")? target="(.{{1,{LONGEST_TARGET}}}?)"'
    r'(?: sid="([^"]*)" id="(\d{1,9})")?/>'
)

SPACE = r"\␣"
_ESCAPES = {SPACE: " ", "\\ ": " ", r"\t": "\t"}

# pyknp cannot read a word that starts with one of these, so we write it wide and mark it as
# Juman++ marks the characters that it widens.
WIDENED = {"*": "＊", "+": "＋", "#": "＃"}
NARROWED = {wide: narrow for narrow, wide in WIDENED.items()}
WAS_NARROW = '"元半角"'


def unescape(word: str) -> str:
    return _ESCAPES.get(word) or word.replace(SPACE, " ")


def is_diagnostic(line: str) -> bool:
    return line.startswith(";;") and not MORPHEME.match(line)
