"""The kinds of line in KNP's -tab format, for the reader and the writer alike."""

import re

HEADER = re.compile(r"# S-ID: ?(\S*)")
BUNSETSU = re.compile(r"\* (?:\d+ )?-?\d+[DPAI](?: |$)")
PHRASE = re.compile(r"\+ (?:\d+ )?(-?\d{1,9})([DPAI])(?: |$)")
END = "EOS"

# A word can be `*`, `+`, `#`, `@` or `;;`, so a morpheme is known by its numbered tags alone.
_WORD = r"([^ ]+|\\? )"
MORPHEME = re.compile(rf"{_WORD} {_WORD} {_WORD}" + r" ([^ ]+) \d+" * 4 + r"(?: |$)")

REL = re.compile(
    r'<rel type="([^"]+)"(?: mode="([^"]*)")? target="(.{1,500}?)"'
    r'(?: sid="([^"]*)" id="(\d{1,9})")?/>'
)

SPACE = r"\␣"
_ESCAPES = {SPACE: " ", "\\ ": " ", r"\t": "\t"}


def unescape(word: str) -> str:
    return _ESCAPES.get(word) or word.replace(SPACE, " ")


def is_diagnostic(line: str) -> bool:
    return line.startswith(";;") and not MORPHEME.match(line)
