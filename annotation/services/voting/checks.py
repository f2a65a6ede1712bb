"""Keeping a campaign supplied with checks from its own text, and judging them by the answers."""

from collections.abc import Collection

from annotation.models import Campaign, Document, Question
from annotation.models.batches import batches
from annotation.models.questions import CAN_CHECK, UNCONFIRMED_CHECK
from annotation.selectors.checks import CHECKS_IN_USE, trials_of
from annotation.services.voting import places
from nlp.aggregation.screening import is_confirmed_check, is_poor_check

MOST_MADE = 80  # from one search: a check a set, until finished questions can serve
DOCUMENTS_AT_ONCE = 300
MOST_SENTENCES = 100  # of one document


def stock_checks(campaign_id: int) -> None:
    """Search the next documents for checks, if the campaign is short of them.

    Call it without the lock: it analyses the text afresh, whatever form the upload had.
    """
    campaign = Campaign.objects.get(id=campaign_id)
    made = Question.with_made_checks.filter(campaign=campaign, hidden_end__isnull=False)
    unsearched = campaign.documents.filter(id__gt=campaign.searched_document, excluded=False)
    is_closed = campaign.state == Campaign.State.CLOSED
    if is_closed or not campaign.checks_per_set or not unsearched.exists():
        return
    # A search costs as much as hundreds of answers, so it waits until the stock is nearly out.
    if made.filter(CAN_CHECK, document__excluded=False).count() >= CHECKS_IN_USE:
        return
    documents = list(unsearched.defer("knp").order_by("id")[:DOCUMENTS_AT_ONCE])
    checks = _checks_in(campaign, documents)[:MOST_MADE]
    with places.locked(campaign_id) as current:
        if current.searched_document == campaign.searched_document:  # else another process did it
            kept = set(unsearched.filter(id__lte=documents[-1].id).only("id"))
            Question.with_made_checks.bulk_create(c for c in checks if c.document in kept)
            current.searched_document = documents[-1].id
            current.save(update_fields=["searched_document"])


def judge_checks(campaign: Campaign, question_ids: Collection[int]) -> None:
    """Retire those of these checks that too many fail, and confirm those that enough pass."""
    in_use = Question.with_made_checks.filter(check_retired=False, check_answer__isnull=False)
    for ids in batches(question_ids):
        checks = in_use.filter(id__in=ids).annotate(unconfirmed=UNCONFIRMED_CHECK)
        for pk, right, unconfirmed in checks.values_list("id", "check_answer", "unconfirmed"):
            trials = trials_of(campaign, pk)
            if is_poor_check(right or (), trials):
                _change_check(campaign, pk, check_retired=True)
            elif unconfirmed and is_confirmed_check(right or (), trials):
                _change_check(campaign, pk, doubt=0)


def _change_check(campaign: Campaign, question_id: int, **columns: float) -> None:
    """Change a check's standing, and have everyone who met it judged again."""
    with places.locked(campaign.id) as current:
        Question.with_made_checks.filter(id=question_id).update(**columns)
        places.reconsider(current, [question_id])


def _checks_in(campaign: Campaign, documents: list[Document]) -> list[Question]:
    """Unsaved checks, those that hide words first: their answers are the surer."""
    # Web processes import this module, and need no NumPy.
    from nlp.analysis.builtin import analyse
    from nlp.questions.checks import make_checks

    case, sentences = campaign.cases[0], min(campaign.sentences or MOST_SENTENCES, MOST_SENTENCES)
    analysed = analyse([d.raw for d in documents], sentences=sentences, cases=[case])
    found = [
        (document, check)
        for document, analysis in zip(documents, analysed, strict=True)
        for check in make_checks(analysis, case, campaign.following)
    ]
    found.sort(key=lambda pair: not pair[1].hides_words)
    return [
        Question.from_record(document, question, hidden_end=hidden_end, check_answer=[answer])
        for document, (question, hidden_end, answer) in found
    ]
