"""The job that fills a set of suggestions, from its model or its file."""

from collections.abc import Iterator, Sequence
from sys import intern

from django.db.models import OuterRef, Subquery

from annotation.models import Document, Job, Question, Suggestion, SuggestionSet
from annotation.models.batches import batches
from annotation.selectors.questions import built_questions, question_name
from annotation.selectors.suggestions import unanswered_questions
from annotation.services.jobs import lifecycle
from annotation.services.training import model_cache
from annotation.services.training.corpora import naming_files
from annotation.services.training.ordering import finish_ordering, set_to_order_by
from annotation.services.training.suggestions import folder_of, keep_assisting
from annotation.services.turns import in_turns
from annotation.services.voting import places
from nlp.aggregation.assisted import is_held_out
from nlp.document import RawDocument
from nlp.questions.experts import ExpertAnswer
from nlp.questions.records import Span
from nlp.resolver.records import Asked

QUESTIONS_AT_ONCE = 150  # a prediction waits for no more than these

Answer = tuple[int, float | None]  # an option, and its probability
_AS_ASKED = ("-started", "rank", "id")


def run_suggesting(job: Job) -> None:
    """Fill the job's set, and order the questions by it if that was asked for."""
    ranking = getattr(job, "ranking", None)
    # A set that has a newer job is left to that.
    if suggestion_set := set_to_order_by(ranking) if ranking else job.suggestion_sets.first():
        _fill(job, suggestion_set)
    if ranking:
        finish_ordering(ranking)
    else:
        lifecycle.finish(job)


def prepare_assistance(job: Job) -> None:
    """Under the assisted rule, fill the voting set within this job: for a simulation."""
    if suggestion_set := keep_assisting(job.campaign_id, job):
        _fill(job, suggestion_set)


def _fill(job: Job, suggestion_set: SuggestionSet) -> None:
    """Store the suggestions that the set lacks. An interrupted attempt's are kept."""
    is_file = suggestion_set.source == SuggestionSet.Source.FILE
    position = suggestion_set.suggestions.count()
    for questions, answers in (_from_file if is_file else _from_model)(job, suggestion_set):
        rows = [
            _row(suggestion_set, question, answer, is_held_out(number, job.campaign.seed))
            for number, (question, answer) in enumerate(
                zip(questions, answers, strict=True), position
            )
        ]
        position += len(rows)
        with places.locked(job.campaign_id):
            lifecycle.confirm(job)
            # An upload may have been removed meanwhile.
            ids = [question.id for question in questions]
            left = set(Question.objects.filter(id__in=ids).values_list("id", flat=True))
            rows = [row for row in rows if row.question_id in left]
            Suggestion.objects.bulk_create(rows, ignore_conflicts=True)
    suggestion_set.path.unlink(missing_ok=True)
    _apply(job, suggestion_set)


def _from_model(
    job: Job, suggestion_set: SuggestionSet
) -> Iterator[tuple[list[Question], Sequence[Answer | None]]]:
    if not (folder := folder_of(suggestion_set)):
        return
    waiting = unanswered_questions(suggestion_set).order_by(*_AS_ASKED)
    for questions in _in_batches(job, list(waiting.values_list("id", flat=True))):
        found = Document.objects.filter(id__in={question.document_id for question in questions})
        texts = {document.id: document.raw for document in found.defer("knp")}
        questions = [question for question in questions if question.document_id in texts]
        asked = [_asked(question, texts[question.document_id]) for question in questions]
        with model_cache.in_use:
            answers = model_cache.resolver_in(folder).suggest(asked)
        yield questions, answers


def _asked(question: Question, document: RawDocument) -> Asked:
    predicate = Span(question.start, question.end)
    text, turns, title_end = document.text, document.turns, document.title_end
    return Asked(text, question.case, predicate, question.options, turns, title_end)


def _from_file(
    job: Job, suggestion_set: SuggestionSet
) -> Iterator[tuple[list[Question], Sequence[Answer | None]]]:
    # Web processes need no table readers.
    from nlp.formats.votes.suggestions import read_suggestions

    if not suggestion_set.path.exists():  # an earlier job has read it
        return
    built = (
        built_questions(job.campaign)
        .order_by(*_AS_ASKED)
        .only("campaign", "phrases", "fixed_kinds")
    )
    ids, labels = {}, {}
    for question in built.iterator():
        name = question_name(question.id)
        ids[name], labels[name] = question.id, [intern(o.label) for o in question.options]
    with naming_files({suggestion_set.path: suggestion_set.origin}):
        answers, passed_over = read_suggestions(suggestion_set.path, labels)
    report = [problem._replace(file=suggestion_set.origin).to_record() for problem in passed_over]
    SuggestionSet.objects.filter(id=suggestion_set.id).update(passed_over=report)
    for questions in _in_batches(job, [pk for name, pk in ids.items() if name in answers]):
        yield questions, [answers[question_name(question.id)] for question in questions]


def _in_batches(job: Job, question_ids: list[int]) -> Iterator[list[Question]]:
    """The questions, in that order, while the job's progress follows."""
    for done, ids in enumerate(batches(question_ids, QUESTIONS_AT_ONCE)):
        job.progress = done * QUESTIONS_AT_ONCE / len(question_ids)
        found = Question.objects.defer("excerpt").in_bulk(ids)
        yield [found[pk] for pk in ids if pk in found]


def _row(
    suggestion_set: SuggestionSet, question: Question, answer: Answer | None, held_out: bool
) -> Suggestion:
    row = Suggestion(suggestion_set=suggestion_set, question=question, held_out=held_out)
    if answer:
        row.option, row.probability = answer
        row.kind = question.kinds[row.option]
        if question.expert:
            row.is_right = row.option in ExpertAnswer(*question.expert).options
    return row


def _apply(job: Job, suggestion_set: SuggestionSet) -> None:
    """If the set assists, put its votes on the questions, where every settling finds them."""
    assisting = SuggestionSet.objects.filter(id=suggestion_set.id, assists=True)
    votes = suggestion_set.suggestions.filter(question=OuterRef("id"), held_out=False)
    for ids in in_turns(job.campaign.questions.values_list("id", flat=True), size=2000):
        with places.locked(job.campaign_id):
            if not assisting.exists():
                return
            lifecycle.confirm(job)
            Question.objects.filter(id__in=ids).update(suggested=Subquery(votes.values("option")))
    with places.locked(job.campaign_id) as campaign:
        if assisting.update(is_applied=True):
            campaign.note_new_votes()
