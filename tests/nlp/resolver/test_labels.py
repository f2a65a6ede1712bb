import pytest

from nlp.document import RawDocument, Tag
from nlp.questions.records import Kind, Option, Span
from nlp.resolver.candidates import FIRST_PHRASE, NULL, OUTSIDE, find_candidates
from nlp.resolver.experts import Annotation
from nlp.resolver.labels import Lesson, Target, crowd_lesson, expert_lesson, with_own_answers
from nlp.resolver.records import Argument, Asked
from nlp.resolver.releases import Label
from nlp.resolver.scoring import score_arguments, score_labels

TEXT = "私が本を買った。本は重かった。すぐに読んだ。"
ME, BOOK, BOUGHT, BOOK_AGAIN, HEAVY, _, READ = range(7)
AUTHOR = OUTSIDE.index("著者")
BOOKS = frozenset({FIRST_PHRASE + BOOK, FIRST_PHRASE + BOOK_AGAIN})
TAGS = {
    ME: [Tag("=", None, "著者")],
    BOUGHT: [Tag("ガ", ME), Tag("ヲ", BOOK), Tag("ニ", None, "不特定:物")],
    BOOK_AGAIN: [Tag("=", BOOK)],
    HEAVY: [Tag("ガ", BOOK_AGAIN)],
    READ: [Tag("ガ", ME), Tag("ヲ", BOOK_AGAIN)],
}


@pytest.fixture(scope="module")
def candidates():
    return find_candidates([RawDocument("d", TEXT)])[0]


@pytest.fixture(scope="module")
def annotation(candidates):
    phrases = [p._replace(tags=TAGS.get(i, ())) for i, p in enumerate(candidates.document.phrases)]
    return Annotation(candidates.document._replace(phrases=phrases))


def test_experts_teach_every_mention_and_that_an_untagged_case_is_empty(candidates, annotation):
    lesson = expert_lesson(candidates, annotation, coreference=True)
    right = {(target.phrase, target.relation): target.candidates for target in lesson.targets}
    assert lesson.predicates == {BOUGHT, HEAVY, READ}
    assert right[READ, "ガ"] == {FIRST_PHRASE + ME, AUTHOR}
    assert right[READ, "ヲ"] == BOOKS
    assert right[READ, "ニ"] == right[BOOK, "="] == {NULL}
    assert right[BOOK_AGAIN, "="] == {FIRST_PHRASE + BOOK}
    alone = expert_lesson(candidates, annotation, coreference=False)
    assert {target.relation for target in alone.targets} == {"ガ", "ヲ", "ニ"}


def test_the_crowd_teaches_only_what_it_was_asked(candidates):
    options = [Option(Kind.PHRASE, 8, 9), Option(Kind.AUTHOR), Option(Kind.OTHER)]
    label = Label(Asked(TEXT, "ガ", Span(18, 21), options), [1], [2, 6, 2], "", "crowd", "train")
    author = Target(READ, "ガ", frozenset({AUTHOR}))
    assert crowd_lesson(candidates, [label], False) == (candidates, [author], None)
    assert crowd_lesson(candidates, [label], True).targets == [
        Target(READ, "ガ", BOOKS, 0.25),
        author._replace(weight=0.75),
    ]
    assert crowd_lesson(candidates, [label._replace(source="reviewer")], True).targets == [author]


def test_a_model_rehearses_only_what_the_campaign_does_not_ask(candidates):
    label, me = Target(HEAVY, "ガ", BOOKS), FIRST_PHRASE + ME
    slots = [(BOUGHT, "ガ"), (HEAVY, "ガ"), (READ, "ガ"), (READ, "ニ")]
    beliefs = {slot: {me: 0.99, NULL: 0.01} for slot in slots}
    lesson = with_own_answers(Lesson(candidates, [label], None), beliefs, {"ガ"})
    assert lesson.predicates == {BOUGHT, HEAVY, READ}
    assert lesson.targets == [label, *(Target(*slots[i], frozenset({me}), 0.99) for i in (0, 3))]


def test_scores_count_any_mention_and_sort_by_link(candidates, annotation):
    def found(predicate, case, candidate):
        return Argument(case, candidates.predicates[predicate], *candidates.option(candidate), 1, 1)

    arguments = [
        found(BOUGHT, "ガ", FIRST_PHRASE + ME),
        found(HEAVY, "ガ", OUTSIDE.index("読者")),
        found(READ, "ガ", AUTHOR),
        found(READ, "ヲ", FIRST_PHRASE + BOOK),
        found(READ, "ニ", OUTSIDE.index("不特定:状況")),
    ]
    scores = score_arguments([(annotation, arguments)])
    assert {name: (s["precision"], s["recall"]) for name, s in scores.items() if s["gold"]} == {
        "ガ:overt": (1, 1),
        "ガ:dep": (0, 0),
        "ガ:zero": (0.5, 1),
        "ヲ:overt": (0, 0),
        "ヲ:zero": (1, 1),
    }


def test_scores_on_a_release_count_the_same_words_and_no_answer_where_there_is_none(candidates):
    options = [Option(Kind.PHRASE, 8, 9), Option(Kind.AUTHOR), Option(Kind.NONE)]
    question = Asked(TEXT, "ガ", Span(15, 21), options)

    def score(accepted, *found):
        label = Label(question, [accepted], [], "", "crowd", "test")
        arguments = [Argument("ガ", Span(18, 21), *candidates.option(c), 1, True) for c in found]
        scores = score_labels([(label, arguments)])["ガ:zero"]
        return scores["f1"], scores["gold"]

    assert score(0, FIRST_PHRASE + BOOK) == score(1, AUTHOR) == (1, 1)
    assert score(0, AUTHOR) == score(0) == (0, 1)
    assert score(2, AUTHOR) == (0, 0)
