"""Make new sentences from old ones, so that the network meets more kinds than the corpora hold."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from random import Random

from nlp.analysis.network import INSIDE
from nlp.analysis.training.examples import Example
from nlp.analysis.words import Word

_SUBJECT_PARTICLES = ("が", "は", "も")
_NOUNS = {"普通名詞", "サ変名詞", "人名", "地名", "組織名", "固有名詞"}


def loosen(example: Example, rng: Random) -> Example:
    """The sentence as it might be typed in haste, which changes nothing that is known about it.

    It may lose its full stop, its commas, and the particles of its subjects and objects.
    """
    words, boundaries = example.words, example.boundaries
    lost = set()
    if rng.random() < 0.25 and words[-1].subpos == "句点":
        lost.add(len(words) - 1)
    if rng.random() < 0.1:
        lost |= {index for index, word in enumerate(words) if word.subpos == "読点"}
    if rng.random() < 0.2:
        lost |= {
            i for i in range(1, len(words) - 1) if _may_go_unsaid(words, i) and rng.random() < 0.7
        }
    kept = [
        index
        for index in range(len(words))
        if index not in lost or not index or (boundaries and boundaries[index] != INSIDE)
    ]
    # A dialogue may come without its speakers, and a turn may be as formal as prose.
    in_turn = rng.random() < (0.75 if example.in_turn else 0.1)
    return example._replace(
        words=[words[index] for index in kept],
        boundaries=[boundaries[index] for index in kept] if boundaries else (),
        in_turn=in_turn,
    )


def _may_go_unsaid(words: Sequence[Word], index: int) -> bool:
    """Whether a word is a particle that speech leaves out without joining two nouns."""
    before, word, after = words[index - 1 : index + 2]
    return (
        word.pos == "助詞"
        and word.surface in ("が", "は", "を")
        and before.pos in ("名詞", "接尾辞", "指示詞")
        and (after.pos not in ("名詞", "助詞") or before.pos != "名詞")
    )


class Rewriter:
    """Changes what sentences say, so their answers must then come from a teacher."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self._alike: dict[tuple[str, ...], list[Word]] = defaultdict(list)
        self._subjects: list[list[Word]] = []
        self._particles: dict[str, Word] = {}
        for example in examples:
            # Once a sentence, so that long ones do not supply most of the words.
            for word in example.words[:12]:
                if word.subpos in _NOUNS or word.pos in ("動詞", "形容詞"):
                    self._alike[word.kind].append(word)
            first = _chunks(example.words)[0]
            if 1 < len(first) < 6 and first[-1].surface in _SUBJECT_PARTICLES:
                self._subjects.append(first)
                self._particles.setdefault(first[-1].surface, first[-1])

    def rewrite(self, example: Example, rng: Random) -> Example:
        """The sentence with parts cut or a subject added, and some words swapped for their like."""
        chunks = _chunks(example.words)
        subjects = [i for i, chunk in enumerate(chunks[:-1]) if _marks_subject(chunk)]
        choice = rng.random()
        if choice < 0.2:
            del chunks[: rng.randrange(len(chunks))]
        elif choice < 0.4 and subjects:
            last = first = rng.choice(subjects)
            while first and chunks[first - 1][-1].surface == "の":
                first -= 1
            del chunks[first : last + 1]
        elif choice < 0.55 and self._subjects:
            after_pauses = [i for i, c in enumerate(chunks[:-1], 1) if c[-1].subpos == "読点"]
            chunks.insert(rng.choice([0, 0, *after_pauses]), rng.choice(self._subjects))
        elif choice < 0.7 and len(chunks) > 1:
            del chunks[rng.randrange(len(chunks) - 1)]
        words = [self._swap(word, rng) for chunk in chunks for word in chunk]
        return loosen(Example(words, example.in_turn), rng)

    def _swap(self, word: Word, rng: Random) -> Word:
        draw = rng.random()
        if draw < 0.1 and word.surface in _SUBJECT_PARTICLES and word.subpos != "接続助詞":
            return self._particles.get(rng.choice(_SUBJECT_PARTICLES), word)
        if draw < (0.25 if word.pos == "名詞" else 0.08) and word.kind in self._alike:
            return rng.choice(self._alike[word.kind])
        return word


def _chunks(words: Sequence[Word]) -> list[list[Word]]:
    """Rough bunsetsu, each of which ends with a particle or a comma."""
    chunks = [[words[0]]]
    for before, word in pairwise(words):
        ends = before.pos == "助詞" or before.subpos == "読点"
        if ends and word.pos not in ("助詞", "助動詞", "判定詞", "接尾辞", "特殊"):
            chunks.append([])
        chunks[-1].append(word)
    return chunks


def _marks_subject(chunk: Sequence[Word]) -> bool:
    return any(w.surface in _SUBJECT_PARTICLES and w.subpos != "接続助詞" for w in chunk[-2:])
