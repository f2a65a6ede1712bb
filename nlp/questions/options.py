"""Choose which of the scored noun phrases a question offers.

Scores are log odds of being an answer. One odd option spoils a question, so anything but a plain
noun must be likelier, and the more so when a plain noun is likely to be the answer already.
"""

import math
from collections.abc import Sequence

from nlp.document import Document
from nlp.questions.nouns import DOUBTFUL, EVENT, PART, PLAIN, Noun, Sort
from nlp.questions.predicates import Predicate, is_state
from nlp.questions.records import Kind, Option

MOST_PHRASES = 14
# What the likeliest phrase needs. Each further one needs a step more, since a long list costs the
# worker more than a short one. Dialogue has many more nouns that are in sight but beside the point.
LOWEST_SCORE, STEP, STEP_IN_DIALOGUE = -8.2, 0.25, 0.35
LOWEST_PART_SCORE = -7.0  # lower, more answers are offered, and more options look ill-cut
_LIKELY = -2.0  # a plain noun's lead is counted from here
_FEW, _PLAUSIBLE = 7, -7.0  # a part needs more beside more than a few nouns of such a score
_REPLIES = {"分かる", "わかる", "了解", "助かる", "そう"}
_REPLIES |= {"いい", "良い", "よい", "大丈夫だ", "オッケー"}


def choose_options(
    document: Document, predicate: Predicate, scored: Sequence[tuple[Noun, float]]
) -> list[Option]:
    """The likeliest wordings, each at its nearest earlier mention or else its nearest later one."""
    lowest = _lowest_scores(document, predicate.phrase, scored)
    mentions: dict[str, Noun] = {}
    best: dict[str, float] = {}
    for noun, score in scored:
        if score <= lowest[noun.sort]:
            continue
        wording = noun.wording
        if wording not in best:
            mentions[wording], best[wording] = noun, score
        else:
            best[wording] = max(best[wording], score)
            is_better = noun.phrase < predicate.phrase or mentions[wording].sort is PART
            if is_better and noun.sort is not PART:
                mentions[wording] = noun
    ranked = sorted(best, key=best.__getitem__, reverse=True)[:MOST_PHRASES]
    step = STEP_IN_DIALOGUE if document.turns else STEP
    kept = [w for rank, w in enumerate(ranked) if best[w] > LOWEST_SCORE + step * rank]
    chosen = sorted([mentions[wording] for wording in kept])
    kind, new = Kind.PHRASE, tuple.__new__  # twice as quick as Option(...)
    return [new(Option, (kind, noun.start, noun.end, noun.phrase)) for noun in chosen]


def _lowest_scores(
    document: Document, index: int, scored: Sequence[tuple[Noun, float]]
) -> dict[Sort, float]:
    """What a phrase of each sort needs. The figures were chosen on KWDLC and J-CRe3."""
    plain = [score for noun, score in scored if noun.sort is PLAIN and score > _PLAUSIBLE]
    lead = max([_LIKELY, *plain]) - _LIKELY
    return {
        PLAIN: LOWEST_SCORE,
        DOUBTFUL: (-3.5 if document.turns else -4.3) + 0.3 * lead,
        PART: LOWEST_PART_SCORE + 0.5 * lead + 0.4 * max(len(plain) - _FEW, 0),
        EVENT: _lowest_event_score(document, index, lead),
    }


def _lowest_event_score(document: Document, index: int, lead: float) -> float:
    """An event reads naturally as the subject of a state (残念だ) or a reply (分かりました)."""
    before, asked = document.phrases[index - 1], document.phrases[index]
    word = asked.morphemes[0]
    if word.subpos == "数詞":  # 87歳だった
        return math.inf
    if not document.turns:
        return (-6.8 if is_state(asked) else -4.2) + lead
    if word.lemma not in _REPLIES:
        return -1.5
    has_argument = before.parent == index and before.morphemes[-1].surface[-1] in "でもは"
    return math.inf if has_argument else -4.3  # シングルでいいです replies to no utterance
