"""Which cases a predicate of a KNP file leaves unsaid. docs/input.md explains the rules."""

import re
from collections.abc import Sequence

from nlp.document import CASES, Phrase

# A word inside the feature can be `>`, so the feature ends only where the next one starts.
_CASE_ANALYSIS = re.compile(r"<格解析結果:(.*?)(?:><|$)")
_ANAPHORA = re.compile(r"<(?:述語)?項構造:(.*?)(?:><|$)")
# Every layout starts an argument with its case and flag; the other fields are not needed.
_SLOT = re.compile(rf"[:;]({'|'.join(CASES)})/([A-Z-])/")
_OVERT = {"C", "N"}
_GUESSED = {"O", "E"}

_CASE_OF = {"判ガ": "ガ"} | {name: case for case in CASES for name in (case, f"{case}≒")}
_SUBJECT_PARTICLES = {"が", "は", "も"}


def omitted_cases(phrases: Sequence[Phrase], features: Sequence[str]) -> list[tuple[str, ...]]:
    """The omitted cases of each phrase of a document; `features` are the phrases' `+` lines."""
    with_subject = {phrase.parent for phrase in phrases if _marks_subject(phrase)}
    return [
        _omitted(phrases, index, line, index in with_subject) for index, line in enumerate(features)
    ]


def _omitted(
    phrases: Sequence[Phrase], index: int, line: str, has_subject: bool
) -> tuple[str, ...]:
    if "<省略解析なし>" in line:
        return ()
    is_predicate = "<用言:" in line
    case_analysis, anaphora = _flags(_CASE_ANALYSIS, line), _flags(_ANAPHORA, line)
    deciding = anaphora if case_analysis is None else case_analysis
    if deciding is not None:
        overt = {case for case, flag in deciding if flag in _OVERT}
        # A case frame lists every case that its verb can take, so an empty ヲ or ニ means little.
        expected = {"ガ"} | {case for case, flag in anaphora or () if flag in _GUESSED}
        return tuple(case for case in CASES if is_predicate and case in expected - overt)
    omitted = _tagged_omissions(phrases, index)
    if is_predicate and not has_subject:
        omitted.setdefault("ガ", True)
    return tuple(case for case in CASES if omitted.get(case)) if omitted else ()


def _flags(feature: re.Pattern[str], line: str) -> list[tuple[str, str]] | None:
    match = feature.search(line)
    return _SLOT.findall(match[1]) if match else None


def _tagged_omissions(phrases: Sequence[Phrase], index: int) -> dict[str, bool]:
    """For each tagged case, whether none of its arguments is linked to the predicate."""
    predicate = phrases[index]
    omitted: dict[str, bool] = {}
    for tag in predicate.tags:
        case = _CASE_OF.get(tag.relation)
        if case is None:
            continue
        if tag.phrase is None:
            usable, linked = tag.referent != "なし", False
        else:
            argument = phrases[tag.phrase]
            usable = tag.phrase != index and argument.sentence <= predicate.sentence
            linked = argument.parent == index or predicate.parent == tag.phrase
        if usable:
            omitted[case] = omitted.get(case, True) and not linked
    if omitted and not predicate.is_verbal:
        return dict.fromkeys(omitted, False)
    return omitted


def _marks_subject(phrase: Phrase) -> bool:
    return any(
        m.surface in _SUBJECT_PARTICLES and m.subpos in ("格助詞", "副助詞")
        for m in phrase.morphemes
    )
