"""A campaign's sets of suggestions, and how they compare with the crowd and the experts."""

from functools import reduce
from operator import or_
from typing import NamedTuple

from django.db.models import Count, Exists, FloatField, IntegerField, OuterRef, Q, QuerySet, Value
from django.db.models.fields.json import KeyTextTransform, KeyTransform
from django.db.models.functions import Cast, Coalesce
from django.db.models.lookups import GreaterThanOrEqual

from annotation.models import Campaign, Question, Suggestion, SuggestionSet
from annotation.selectors.decisions import Decided, Status, crowd_status_at, decided_questions
from annotation.selectors.questions import question_name, questions_of
from nlp.aggregation.agreement import Share
from nlp.formats.tables.csv_export import csv_chunks
from nlp.questions.records import Kind

CONFIDENT = 0.9  # a probability; a suggestion that has none counts as confident
ALL_KINDS = ""
_IS_DECIDED = Q(status__in=(Status.ACCEPTED, Status.NONE))
_ACCEPTED_OPTIONS = 4  # of a label, that are compared; SQL cannot search a list portably


class Agreements(NamedTuple):
    """How often some suggestions name the crowd's answer, and the experts'."""

    suggestions: int
    crowd: Share
    experts: Share


class Measured(NamedTuple):
    """How the assisting set did on its held-out questions, at the latest fit."""

    agreement: Share
    counts: bool  # that was enough for it to vote
    helped: int  # questions that it has helped to settle


def sets_of(campaign: Campaign) -> QuerySet[SuggestionSet]:
    return campaign.suggestion_sets.select_related("job", "model").order_by("id")


def assisting_set(campaign: Campaign) -> SuggestionSet | None:
    """The set that is the further voter, if the campaign's rule is the assisted one."""
    if campaign.rule != Campaign.Rule.ASSISTED:
        return None
    return sets_of(campaign).filter(assists=True).first()


def measured_skill(campaign: Campaign) -> Measured | None:
    skill = (campaign.skill or {}).get("suggester")
    if campaign.rule != Campaign.Rule.ASSISTED or not skill:
        return None
    helped = questions_of(campaign).filter(assisted=True).count()
    return Measured(Share(skill["agreed"], skill["questions"]), skill["weight"] > 0, helped)


def answers_of(suggestion_set: SuggestionSet) -> QuerySet[Suggestion]:
    """Its suggestions for the questions that belong to the campaign."""
    return suggestion_set.suggestions.filter(question__asked=True, option__isnull=False)


def unanswered_questions(suggestion_set: SuggestionSet) -> QuerySet[Question]:
    """The campaign's questions that have not been put to the set's model."""
    own = suggestion_set.suggestions.filter(question=OuterRef("id"))
    return questions_of(suggestion_set.campaign).filter(~Exists(own))


def suggestions_for(question: Question) -> QuerySet[Suggestion]:
    """Each set's answer to the question, for a reviewer."""
    found = question.suggestions.exclude(option=None).select_related("suggestion_set")
    return found.order_by("suggestion_set_id")


def disputed(campaign: Campaign) -> QuerySet[Decided]:
    """The decided questions, not yet reviewed, on which a confident model and the crowd differ."""
    if not campaign.suggestion_sets.exists():
        return decided_questions(campaign).none()
    confident = Suggestion.objects.filter(question=OuterRef("id"), option__isnull=False).filter(
        Q(probability__gte=CONFIDENT) | Q(probability=None)
    )
    differing = confident.exclude(_names_the_crowds_answer(campaign))
    return decided_questions(campaign).filter(Exists(differing), _IS_DECIDED, review=None)


def agreements_of(campaign: Campaign, suggestion_set: SuggestionSet) -> dict[str, Agreements]:
    """A set's agreements by the kind of its answer, and for all of them under `ALL_KINDS`.

    Reviews play no part. Once suggestions have helped to settle labels, the crowd's side holds
    only the questions that were decided without them.
    """
    questions = questions_of(campaign).alias(status=crowd_status_at(campaign, campaign.level))
    decided = questions.filter(_IS_DECIDED)
    if questions.filter(assisted=True).exists():
        decided = decided.filter(suggested=None)
    is_decided = Q(question__in=decided.values("id"))
    counts = {
        "all": Count("id"),
        "agreed": Count("id", filter=is_decided & _names_the_crowds_answer(campaign)),
        "decided": Count("id", filter=is_decided),
        "right": Count("id", filter=Q(is_right=True)),
        "judged": Count("is_right"),
    }
    rows = answers_of(suggestion_set).values_list("kind").annotate(**counts)
    by_kind = {kind: numbers for kind, *numbers in rows}
    by_kind[ALL_KINDS] = [sum(row[n] for row in by_kind.values()) for n in range(len(counts))]
    return {
        kind: Agreements(total, Share(agreed, compared), Share(right, judged))
        for kind, (total, agreed, compared, right, judged) in by_kind.items()
    }


def suggestions_csv(suggestion_set: SuggestionSet) -> bytes:
    """A set as the CSV that an upload and `darega replay --suggestions` take."""
    answers = answers_of(suggestion_set).select_related("question").order_by("question_id")
    needed = answers.only(
        *("suggestion_set", "option", "probability", "question__phrases", "question__fixed_kinds")
    )
    rows = (
        (question_name(s.question_id), s.question.options[s.option or 0].label, s.probability)
        for s in needed.iterator()
    )
    return "".join(csv_chunks(("question", "label", "probability"), rows)).encode()


def _names_the_crowds_answer(campaign: Campaign) -> Q:
    """Whether a suggestion for a decided question is one of its accepted options."""

    def is_accepted(rank: int) -> Q:
        pair = KeyTransform(str(rank), "question__strengths")
        option, strength = KeyTextTransform("0", pair), KeyTextTransform("1", pair)
        reached = Coalesce(Cast(strength, FloatField()), Value(-1.0))
        return Q(GreaterThanOrEqual(reached, campaign.level), option=Cast(option, IntegerField()))

    both_say_none = Q(question__winner=Question.Winner.NONE, kind=Kind.NONE)
    return reduce(or_, map(is_accepted, range(_ACCEPTED_OPTIONS)), both_say_none)
