"""A document's KNP lines as a campaign exports them: its labels, and nobody's guesses."""

import re
from collections.abc import Mapping, Sequence

from nlp.document import Tag
from nlp.formats.knp.writer import MARK, file_id, retag
from nlp.questions.records import UNSPECIFIED_TYPES, Kind, Option

# KNP's own arguments. A word inside can be `>`, so the feature ends only where the next starts.
KNP_ARGUMENTS = re.compile(r"<(?:格解析結果|(?:述語)?項構造):.*?>(?=<|\s*$)")
_CASE_ANALYSIS = re.compile(r"<格解析結果:.*?>(?=<|\s*$)", re.MULTILINE)
# A word can be `;` or `:` too, so a slot is known by the case and flag that start it.
_BEFORE_SLOT = re.compile(r"[:;](?=[^/:;]+/[A-Z-]/)")
_GUESSED = ("O", "E")
# The lookbehind stands in for ^, with which searching would try every character.
_HEADER_LINE = re.compile(r"# S-ID:(?<![^\n]# S-ID:) ?(\S*)(.*)")
_REFERENTS = {Kind.AUTHOR: "著者", Kind.READER: "読者"}


def tag_for(case: str, option: Option, unspecified_type: str) -> Tag:
    """The tag that says an option is the argument. An unspecified one is a person by default."""
    if option.kind == Kind.PHRASE:
        return Tag(case, option.phrase)
    unspecified = f"不特定:{unspecified_type or UNSPECIFIED_TYPES[0]}"
    return Tag(case, None, _REFERENTS.get(option.kind, unspecified))


def exported_knp(knp: str, name: str, tags: Mapping[int, Sequence[Tag]]) -> str:
    """The lines of the document `name` with these tags, by phrase number, and no others."""
    knp = retag(_with_own_sentence_ids(knp, name), tags)
    if "解析結果:" in knp or "項構造:" in knp:
        knp = "\n".join(map(_without_guesses, knp.split("\n")))
    return marked(knp)


def marked(knp: str) -> str:
    """The lines with Darega's mark in every header, so that nobody takes the tags for experts'."""
    return _HEADER_LINE.sub(
        lambda header: header[0] if MARK in header[0] else f"{header[0].rstrip()} {MARK}", knp
    )


def _with_own_sentence_ids(knp: str, name: str) -> str:
    """Number the sentences afresh, unless their ids start with the document's and so are unique."""
    header = _HEADER_LINE.search(knp)
    if not header or header[1].startswith((f"{name}-", f"{file_id(name)}-")):
        return knp
    sids = [sid for sid, _rest in _HEADER_LINE.findall(knp)]
    new = {sid: f"{file_id(name)}-{number}" for number, sid in enumerate(sids, 1)}
    knp = _HEADER_LINE.sub(lambda old: f"# S-ID:{new[old[1]]}{old[2]}", knp)
    if "<格解析結果" not in knp:
        return knp
    # Each of its slots ends with the id of the argument's sentence.
    in_slot = re.compile(rf"(?<=\d/)({'|'.join(map(re.escape, new))})(?=[;>])")
    return _CASE_ANALYSIS.sub(lambda slots: in_slot.sub(lambda sid: new[sid[1]], slots[0]), knp)


def _without_guesses(line: str) -> str:
    """Drop the slots that KNP guessed, and those of a case that has a label.

    rhoknp would give either as one more argument beside the label.
    """

    def is_kept(slot: str) -> bool:
        case, flag, _ = slot.split("/", 2)
        is_filled = flag not in ("U", "-")
        return flag not in _GUESSED and not (is_filled and f'<rel type="{case}"' in line)

    def cleaned(feature: re.Match[str]) -> str:
        frame, *slots = _BEFORE_SLOT.split(feature[0][:-1])
        kept = ";".join(filter(is_kept, slots))
        return f"{frame}:{kept}>" if kept else f"{frame}>"

    return KNP_ARGUMENTS.sub(cleaned, line) if line.startswith("+ ") else line
