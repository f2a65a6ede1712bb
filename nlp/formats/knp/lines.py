"""The kinds of line in KNP's -tab format, for the reader and the writer alike."""

import re

HEADER = re.compile(r"# S-ID: ?(\S*)")
SPEAKER = re.compile(r" speaker:(\S+)")  # in a header
BUNSETSU = re.compile(r"\* (?:-1|[0-9]+)[DPAI](?: |$)")
PHRASE = re.compile(r"\+ (-1|[0-9]{1,9})([DPAI])(?: +<.*>)?\s*$")
END = "EOS"

# A word can be `*`, `+`, `#`, `@` or `;;`, so a morpheme is known by its numbered tags alone.
_WORD = r"([^ ]+|\\? )"
_TAGS = r" ([^ ]+) \d+" * 4 + r"(?: |$)"
MORPHEME = re.compile(rf"{_WORD} {_WORD} {_WORD}{_TAGS}")
# A word that holds spaces, such as a face mark, or that lacks its reading.
_ODD_MORPHEME = re.compile(rf"(?!@ |;;|# )(.{{1,500}}?)(?= [^ \d]+ \d){_TAGS}")

LONGEST_TARGET = 500
REL = re.compile(
    rf'<rel type="([^"]+)"(?: mode="([^"]*)")? target="(.{{1,{LONGEST_TARGET}}}?)"'
    r'(?: sid="([^"]*)" id="(\d{1,9})")?/>'
)

SPACE = r"\␣"
_ESCAPES = {r"\t": "\t"}

# pyknp cannot read a word that starts with one of these, so we write it wide and mark it as
# Juman++ marks the characters that it widens.
WIDENED = {"*": "＊", "+": "＋", "#": "＃"}
NARROWED = {wide: narrow for narrow, wide in WIDENED.items()}
WAS_NARROW = '"元半角"'


def has_damaged_tag(line: str) -> bool:
    """Whether a `+` line would keep a part of a `<rel>` tag once the whole ones are removed."""
    if "<rel " not in line:
        return False
    rest = REL.sub("", line)
    return "<rel " in rest or not PHRASE.match(rest)


def morpheme_fields(line: str) -> tuple[str, ...] | None:
    """A word's surface, reading, lemma and four tags, or None if the line is not a word's."""
    if match := MORPHEME.match(line):
        return match.groups()
    if not (match := _ODD_MORPHEME.match(line)):
        return None
    forms = re.split(r"(?<!\\) ", match[1])
    third = len(forms) // 3
    is_written_thrice = third and forms[:third] * 3 == forms
    surface = " ".join(forms[:third] if is_written_thrice else forms[:-2] or forms[:1]) or " "
    return (surface, surface, surface, *match.groups()[1:])


def unescape(word: str) -> str:
    """The word with the spaces and tabs that Juman++ wrote as escapes."""
    return _ESCAPES.get(word) or word.replace(SPACE, " ").replace("\\ ", " ")


def is_diagnostic(line: str) -> bool:
    """Whether a line is one of KNP's `;;` warnings."""
    return line.startswith(";;") and not MORPHEME.match(line)


def is_remark(line: str) -> bool:
    """Whether a line carries no analysis: empty, a comment, a diagnostic or another reading."""
    if HEADER.match(line) or MORPHEME.match(line):
        return False
    return not line.strip() or line.startswith(("#", ";;", "@ "))
