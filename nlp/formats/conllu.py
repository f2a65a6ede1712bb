"""CoNLL-U in CorefUD's manner, with each labelled omitted argument as an empty node.

Words and heads come from the KNP lines. Those have no relation labels, so a link between two
phrases is `dep`.
"""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from functools import lru_cache
from itertools import groupby, takewhile
from typing import NamedTuple

from nlp.document import Tag
from nlp.formats.knp.layout import Place, Word, content_of, parts_of, places_in, words_in
from nlp.formats.knp.lines import REL, SPEAKER

_UPOS = {
    "名詞": "NOUN",
    "動詞": "VERB",
    "形容詞": "ADJ",
    "副詞": "ADV",
    "連体詞": "DET",
    "助詞": "ADP",
    "助動詞": "AUX",
    "判定詞": "AUX",
    "接続詞": "CCONJ",
    "感動詞": "INTJ",
    "接頭辞": "NOUN",
    "接尾辞": "NOUN",
    "特殊": "PUNCT",
    "指示詞": "PRON",
    # The finer tags, which come first.
    **dict.fromkeys(("固有名詞", "人名", "地名", "組織名"), "PROPN"),
    **dict.fromkeys(("動詞性接尾辞", "形容詞性述語接尾辞", "形容詞性名詞接尾辞"), "AUX"),
    "数詞": "NUM",
    "記号": "SYM",
    "接続助詞": "SCONJ",
    "終助詞": "PART",
    "連体詞形態指示詞": "DET",
    "副詞形態指示詞": "ADV",
}
# How a word depends on the head of its own phrase. Any other is a `compound`.
_INSIDE_PHRASE = {"ADP": "case", "AUX": "aux", "SCONJ": "mark", "PART": "mark", "PUNCT": "punct"}
_RELATION_OF = {"ガ": "nsubj", "ヲ": "obj", "ニ": "iobj"}
_NO_SPACE = "SpaceAfter=No"


class _Token(NamedTuple):
    """What a word's row says wherever the word stands."""

    columns: str  # from FORM to FEATS
    relation: str  # to the head of its own phrase
    misc: str


class _Phrase(NamedTuple):
    """A phrase's words. Its spaces are no words here."""

    tokens: list[_Token]
    text: str
    content: range  # the words that mention something
    head: int


class _Entities:
    """Numbers the things that a document's omitted arguments refer to."""

    def __init__(self, prefix: str, speakers: set[str]) -> None:
        self._prefix, self._speakers = prefix, speakers
        self._ids: dict[object, str] = {}

    def is_new(self, key: object) -> bool:
        return key not in self._ids

    def named(self, key: object) -> str:
        return self._ids.setdefault(key, f"{self._prefix}e{len(self._ids) + 1}")

    def of(self, tag: Tag, speaker: str) -> str:
        if tag.phrase is not None:
            return self.named(tag.phrase)
        if tag.referent == "著者":
            return self.named(speaker)
        if tag.referent == "読者":  # of two speakers, it is the other
            others = self._speakers - {speaker}
            return self.named(others.pop() if len(others) == 1 else (speaker, "listener"))
        return self.named(object())  # two unspecified ones need not be the same


def to_conllu(knp: str, name: str, prefix: str, notes: Mapping[tuple[int, str], str]) -> str:
    """An exported KNP document as CoNLL-U.

    Its entities' ids start with `prefix`, which must be its own in the file. `notes` has more
    attributes for the empty node of each (phrase, case).
    """
    parts = parts_of(knp)
    places = places_in(parts)
    named = {header: SPEAKER.search(parts[header]) for header in {p.header for p in places}}
    speakers = {header: found[1] if found else "" for header, found in named.items()}
    entities = _Entities(prefix, set(speakers.values()) - {""})
    zeros: dict[int, list[tuple[str, str]]] = defaultdict(list)
    antecedents: dict[int, str] = {}
    for (index, case), tags in _labels(parts, places).items():
        ids = [entities.of(tag, speakers[places[index].header]) for tag in tags]
        antecedents |= {t.phrase: e for t, e in zip(tags, ids, strict=True) if t.phrase is not None}
        attributes = [*_zero(tags, ids, entities), notes.get((index, case), "")]
        zeros[index].append((case, "|".join(filter(None, attributes))))
    output = [f"# newdoc id = {name}", "# global.Entity = eid-etype-head-other"]
    for header, numbered in groupby(enumerate(places), lambda pair: pair[1].header):
        output += _sentence(dict(numbered), parts, speakers[header], zeros, antecedents)
    return "\n".join(output) + "\n"


def _labels(parts: list[str], places: list[Place]) -> dict[tuple[int, str], list[Tag]]:
    """The tags of each phrase and case."""
    first_of = {place.sid: index for index, place in enumerate(places) if place.id == 0}
    labels = defaultdict(list)
    for index, place in enumerate(places):
        if "<rel " in parts[place.part]:
            for case, mode, target, sid, own in REL.findall(parts[place.part].partition("\n")[0]):
                phrase, referent = (first_of[sid] + int(own), "") if sid else (None, target)
                labels[index, case].append(Tag(case, phrase, referent, mode))
    return labels


def _zero(tags: Sequence[Tag], ids: Sequence[str], entities: _Entities) -> list[str]:
    """An empty node's attributes. "A and B" is an entity of its own, whose antecedent is split."""
    parts = ids[: 1 + len(list(takewhile(lambda tag: tag.mode == "AND", tags[1:])))]
    is_new_group = len(parts) > 1 and entities.is_new(frozenset(parts))
    entity = parts[0] if len(parts) == 1 else entities.named(frozenset(parts))
    attributes = [f"Entity=({entity}--1)"]
    if is_new_group:
        attributes.append("SplitAnte=" + ",".join(f"{part}<{entity}" for part in parts))
    attributes.append(f"Case={tags[0].relation}")
    if tags[0].referent:
        attributes.append(f"Referent={tags[0].referent}")
    others = [tag.referent or e for tag, e in zip(tags, ids, strict=True) if e not in parts]
    return [*attributes, f"AlsoAccepted={','.join(others)}"] if others else attributes


def _sentence(
    places: Mapping[int, Place],
    parts: list[str],
    speaker: str,
    zeros: Mapping[int, list[tuple[str, str]]],
    antecedents: Mapping[int, str],
) -> list[str]:
    """One sentence's lines, with the empty line that ends it."""
    phrases, heads, first = {}, {}, 1
    for index, place in places.items():
        part = parts[place.part]
        phrase = _phrase(part[part.index("\n") :])
        if phrase.tokens:
            phrases[index], heads[index] = phrase, first + phrase.head
            first += len(phrase.tokens)
    if not phrases:
        return []
    parents = {index: _parent(index, places, phrases) for index in phrases}
    root = max(index for index, parent in parents.items() if parent is None)
    rows = [f"# sent_id = {places[root].sid}", *([f"# speaker = {speaker}"] if speaker else [])]
    rows.append(f"# text = {''.join([phrase.text for phrase in phrases.values()]).rstrip()}")
    for index, phrase in phrases.items():
        head, parent = heads[index], parents[index]
        first = head - phrase.head
        for number, (case, misc) in enumerate(zeros.get(index, ()), 1):
            deps = f"{head}:{_RELATION_OF[case]}"
            rows.append(f"{first - 1}.{number}\t_\t_\tPRON\t_\t_\t_\t_\t{deps}\t{misc}")
        link = (0, "root") if index == root else (heads[root if parent is None else parent], "dep")
        tokens = _mentioning(phrase, antecedents[index]) if index in antecedents else phrase.tokens
        for number, (columns, inside, misc) in enumerate(tokens, first):
            to, relation = link if number == head else (head, inside)
            rows.append(f"{number}\t{columns}\t{to}\t{relation}\t{to}:{relation}\t{misc}")
    return [*rows, ""]


def _parent(index: int, places: Mapping[int, Place], worded: Container[int]) -> int | None:
    """The phrase that this one depends on, passing over any that is only a space."""
    parent = places[index].parent
    while parent is not None and parent not in worded:
        parent = places[parent].parent
    return parent


def _mentioning(phrase: _Phrase, entity: str) -> list[_Token]:
    """The phrase's tokens, with the brackets of a mention around its content words."""
    tokens, content = list(phrase.tokens), phrase.content
    brackets = {content[0]: f"({entity}--{phrase.head - content[0] + 1}"}
    brackets[content[-1]] = brackets.get(content[-1], entity) + ")"
    for own, bracket in brackets.items():
        misc = f"Entity={bracket}|{tokens[own].misc}".removesuffix("|_")
        tokens[own] = tokens[own]._replace(misc=misc)
    return tokens


@lru_cache(maxsize=4096)  # the commonest phrases
def _phrase(part: str) -> _Phrase:
    words: list[Word] = []
    tokens: list[_Token] = []
    text = ""
    for word in words_in(part):
        if not word.surface.isspace():
            words.append(word)
            tokens.append(_token(word))
            text += word.surface
        elif tokens and tokens[-1].misc == _NO_SPACE:
            tokens[-1] = tokens[-1]._replace(misc="_")
            text += " "
    content = content_of(words)
    full = [own for own in content if tokens[own].relation == "compound"]
    return _Phrase(tokens, text, content, full[-1] if full else content.start)


@lru_cache(maxsize=2**15)
def _token(word: Word) -> _Token:
    """A word's token, as it is when no space follows."""
    upos = _UPOS.get(word.subpos) or _UPOS.get(word.pos, "X")
    if word.surface == "の" and upos == "SCONJ":  # JUMAN counts the genitive as a conjunction
        upos = "ADP"
    xpos = word.pos if word.subpos == "*" else f"{word.pos}-{word.subpos}"
    form, lemma = (" ".join(text.split()) or "_" for text in (word.surface, word.lemma))
    columns = f"{form}\t{lemma}\t{upos}\t{xpos}\t_"
    return _Token(columns, _INSIDE_PHRASE.get(upos, "compound"), _NO_SPACE)
