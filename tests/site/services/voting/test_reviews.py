import pytest
from django.core.exceptions import ValidationError

from annotation.selectors import exports
from annotation.selectors.decisions import awaiting_review
from annotation.services.voting.answers import Answer
from annotation.services.voting.reviews import review_question, undo_review
from annotation.services.voting.sets import NoSet
from tests.site.builders import AUTHOR, BROTHER, NONE, OTHER, SISTER, exported, start, vote


@pytest.fixture
def review(manager):
    def answer(campaign, *ticks, words="", is_check=False):
        given = Answer(ticks, other_text=words)
        question = campaign.questions.earliest("id")
        review_question(question=question, user=manager, answer=given, is_check=is_check)
        return question

    return answer


def test_a_marked_span_is_exported_as_the_reviewers_and_can_be_undone(
    make_campaign, manager, review
):
    campaign = make_campaign(1, quota=2)
    vote(campaign, OTHER, times=2)
    assert awaiting_review(campaign).count() == 1
    question = review(campaign, OTHER, words="兄と妹")

    (record,) = exported(campaign)
    marked = {"kind": "phrase", "start": 0, "end": 3, "text": "兄と妹"}
    assert [record["options"][index] for index in record["accepted"]] == [marked]
    assert (record["source"], record["votes"][-2:]) == ("reviewer", [2, 0])
    assert 'target="妹" sid="doc0-1" id="1"' in "".join(exports.knp_documents(campaign))
    assert not awaiting_review(campaign).exists()
    undo_review(question=question, user=manager)
    assert exported(campaign)[0]["status"] == "other"


def test_a_reviewed_question_is_no_longer_paid_for_and_may_check_workers(make_campaign, review):
    campaign = make_campaign(1)
    question = review(campaign, SISTER, is_check=True)
    question.refresh_from_db()
    assert question.check_answer == [SISTER]
    assert start(campaign) == NoSet.NOTHING_LEFT


def test_a_reviewer_can_say_that_there_is_no_argument(make_campaign, review):
    campaign = make_campaign(1, quota=1)
    vote(campaign, BROTHER)
    review(campaign, NONE)
    assert [(q["status"], q["accepted"]) for q in exported(campaign)] == [("none", [])]


@pytest.mark.parametrize(
    ("ticks", "details", "message"),
    [
        ([OTHER], {"words": "父"}, "exactly as they stand"),
        ([OTHER], {"words": "読ん"}, "outside the predicate"),
        ([OTHER], {}, "exactly as they stand"),
        ([NONE, BROTHER], {}, "cannot go with"),
        ([AUTHOR], {"is_check": True}, "Only a phrase"),
    ],
)
def test_an_impossible_review_is_refused(make_campaign, review, ticks, details, message):
    with pytest.raises(ValidationError, match=message):
        review(make_campaign(1), *ticks, **details)
