"""An example in UniDic's morphemes, with its predicate's dictionary form and voice."""

import re
import shlex
import threading
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import fugashi
import unidic_lite

from nlp.roles.examples import Example

ACTIVE = "active"
# れる is also potential and honorific, which its form does not tell from the passive.
_VOICE_AUXILIARIES = {
    "れる": "passive",
    "られる": "passive",
    "せる": "causative",
    "させる": "causative",
    "しめる": "causative",
}
# After て, these make the subject the one for whom the act is done.
_RECEIVING = {"貰う", "頂く", "欲しい"}
_LIKE_SURU = {"為る", "出来る", "致す", "下さる", "為さる", "頂く"}
_UNREADABLE = re.compile(r"[\s\x00-\x1f\ud800-\udfff]")

_thread = threading.local()


class Morpheme(NamedTuple):
    surface: str
    base: str  # the dictionary form, spelled as the surface is
    lemma: str  # the same in its standard spelling
    reading: str  # of the lemma
    pos: tuple[str, str, str]
    conjugation: str  # empty if it has none


Morphemes = tuple[Morpheme, ...]


class Pair(NamedTuple):
    """An analysed example."""

    noun: Morphemes  # the argument up to its head
    particles: Morphemes  # the rest of the argument
    predicate: Morphemes
    lemma: Morphemes
    voice: str  # active, passive, causative, benefactive, potential, or several joined by +

    @property
    def argument(self) -> Morphemes:
        return self.noun + self.particles

    @property
    def case(self) -> str:
        """The particles, with a topic taken for a subject."""
        particles = joined(self.particles)
        return "が" if particles == "は" else particles

    @property
    def stem(self) -> Morphemes:
        """The lemma without the する or だ that makes it a predicate."""
        is_light = len(self.lemma) > 1 and self.lemma[-1].surface in ("する", "だ")
        return self.lemma[:-1] if is_light else self.lemma


def analyse(example: Example) -> Pair:
    argument, predicate = split(example.argument), split(example.predicate)
    lemma = split(example.lemma or dictionary_form(predicate))
    cut = len(argument)
    while cut > 1 and argument[cut - 1].pos[0] in ("助詞", "助動詞", "補助記号"):
        cut -= 1
    # A lemma such as 知られる is a verb of its own, whose examples are active.
    voices = sorted(_voices(predicate) - _voices(lemma))
    return Pair(argument[:cut], argument[cut:], predicate, lemma, "+".join(voices) or ACTIVE)


@lru_cache(2**16)
def split(text: str) -> Morphemes:
    """The text's morphemes, of which there is always at least one."""
    if not hasattr(_thread, "tagger"):
        folder = shlex.quote(unidic_lite.DICDIR)
        _thread.tagger = fugashi.Tagger(f"-d {folder} -r {folder}/mecabrc")
    seen = _UNREADABLE.sub("", unicodedata.normalize("NFKC", text)) or "〓"
    return tuple(
        Morpheme(
            word.surface,
            (entry := word.feature).orthBase or word.surface,
            entry.lemma or word.surface,
            entry.lForm or word.surface,
            (entry.pos1, entry.pos2, entry.pos3),
            entry.cType.strip("*"),
        )
        for word in _thread.tagger(seen)
    )


def joined(morphemes: Sequence[Morpheme]) -> str:
    return "".join(morpheme.surface for morpheme in morphemes)


def dictionary_form(predicate: Morphemes) -> str:
    """A predicate's dictionary form: 登録する for 登録できません, and 静かだ for 静かな."""
    words = [word for word in predicate if word.pos[0] != "補助記号"] or predicate
    for index, word in enumerate(words):
        before = joined(words[:index])
        if word.pos[0] == "助動詞" or word.surface == "で":
            return before + "だ"
        if word.conjugation:
            following = words[index + 1 : index + 2]
            if following and following[0].pos[:2] == ("動詞", "一般"):
                continue  # the first half of a compound verb
            makes_verb = index and words[index - 1].pos[0] == "名詞" and word.lemma in _LIKE_SURU
            return before + ("する" if makes_verb else word.base)
    return joined(words) + ("する" if words[-1].pos[2].startswith("サ変") else "だ")


def _voices(morphemes: Morphemes) -> set[str]:
    voices = set()
    for before, word in pairwise(morphemes):
        if word.pos[0] == "助動詞" and word.lemma in _VOICE_AUXILIARIES:
            voices.add(_VOICE_AUXILIARIES[word.lemma])
        elif word.lemma in _RECEIVING and (
            before.lemma == "て" or before.pos[0] in ("名詞", "動詞")
        ):
            voices.add("benefactive")
        elif word.lemma == "出来る" and before.pos[0] == "名詞":  # カードが利用できる
            voices.add("potential")
    return voices
