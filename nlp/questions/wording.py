"""Choose the words that a question's prompt quotes."""

from nlp.document import Document
from nlp.questions.predicates import Predicate

PARTICLES = {"ガ": "が", "ヲ": "を", "ニ": "に"}


def quote_predicate(document: Document, predicate: Predicate, case: str) -> str:
    """The predicate as written, after its complement if it says nothing alone: 対象にします."""
    return document.text[_start(document, predicate, case) : predicate.span.end]


def _start(document: Document, predicate: Predicate, case: str) -> int:
    phrases, first = document.phrases, predicate.first - 1
    if not predicate.needs_complement or phrases[first].parent != predicate.phrase:
        return predicate.span.start
    particle = phrases[first].morphemes[-1].surface
    if particle == PARTICLES[case] or particle[-1] not in "にとをく":
        return predicate.span.start
    while first and not phrases[first].starts_bunsetsu:
        first -= 1
    word = phrases[first].morphemes[0]
    return predicate.span.start if word.subpos in ("形式名詞", "副詞的名詞") else word.start
