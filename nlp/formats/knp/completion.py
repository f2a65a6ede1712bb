"""Filling an exported KNP document with a model's tags, for tools that need every predicate tagged.

cohesion-tools, KWJA and cohesion-analysis learn only from phrases with `<用言>`, `<体言>` or
`<非用言格解析>`, and they take a missing tag for "no argument".
"""

from collections.abc import Collection, Mapping, Sequence

from nlp.document import Document, Phrase, Tag
from nlp.formats.knp.exporting import KNP_ARGUMENTS, marked
from nlp.formats.knp.layout import parts_of, places_in
from nlp.formats.knp.writer import retag

MODEL_FEATURE = "darega-model"

Slot = tuple[int, str]  # a phrase and a case


def completed_knp(
    document: Document, answers: Mapping[int, Sequence[Tag]], without_argument: Collection[Slot]
) -> str:
    """The document's lines with the model's `answers`, by phrase, for each case that has no label.

    `without_argument` are the slots that people found to be empty, which is a label too.
    A phrase lists the cases that the model filled, as in `<darega-model:ガ;ヲ>`.
    """
    added = {
        index: [
            tag
            for tag in answers.get(index, ())
            if (index, tag.relation) not in without_argument
            and all(label.relation != tag.relation for label in phrase.tags)
        ]
        for index, phrase in enumerate(document.phrases)
    }
    tags = {index: [*phrase.tags, *added[index]] for index, phrase in enumerate(document.phrases)}
    parts = parts_of(retag(document.knp, tags))
    for index, place in enumerate(places_in(parts)):
        line, _, below = parts[place.part].partition("\n")
        # KNP's own arguments would be read as further ones beside the tags.
        line = KNP_ARGUMENTS.sub("", line).rstrip()
        features = _missing_features(document.phrases[index], line, bool(tags[index]))
        if added[index]:
            features += f"<{MODEL_FEATURE}:{';'.join(tag.relation for tag in added[index])}>"
        separator = " " if features and "<" not in line else ""
        parts[place.part] = f"{line}{separator}{features}\n{below}"
    return marked("\n".join(parts))


def _missing_features(phrase: Phrase, line: str, has_arguments: bool) -> str:
    """Say whether the phrase is a noun or a predicate, where its line does not."""
    is_predicate = "<用言:" in line or "<非用言格解析" in line
    is_described = is_predicate or "<体言>" in line
    kind = _predicate_kind(phrase)
    features = ""
    if not is_described and kind in ("", "判") and _has_noun(phrase):
        features = "<体言>"
    if kind and not is_predicate and (has_arguments or not is_described):
        features += f"<用言:{kind}>"
    elif has_arguments and not is_predicate:
        is_event = any(morpheme.subpos == "サ変名詞" for morpheme in phrase.morphemes)
        features += "<非用言格解析:動>" if is_event else "<用言:判>"
    return features


def _predicate_kind(phrase: Phrase) -> str:
    """動, 形 or 判, by the phrase's first word that inflects; empty if it has none."""
    if not phrase.is_verbal:
        return ""
    for morpheme in phrase.morphemes:
        for kind in ("動詞", "形容詞", "判定詞"):
            if morpheme.pos == kind or morpheme.subpos.startswith(f"{kind}性"):
                return kind[0]
    return ""


def _has_noun(phrase: Phrase) -> bool:
    return any(
        morpheme.pos in ("名詞", "未定義語") or morpheme.subpos.startswith("名詞")
        for morpheme in phrase.morphemes
    )
