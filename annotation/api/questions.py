"""Endpoints that give questions with their votes and decisions."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics, serializers

from annotation.api.access import CampaignEndpoint
from annotation.api.paging import query_of
from annotation.selectors.decisions import Decided, Status, decided_questions
from annotation.selectors.exports import SPLITS, question_record
from nlp.document import CASES
from nlp.questions.records import UNSPECIFIED_TYPES, Kind


class SpanSerializer(serializers.Serializer[Any]):
    start = serializers.IntegerField(help_text="In code points of the document's text.")
    end = serializers.IntegerField(help_text="Exclusive.")
    text = serializers.CharField()


class OptionSerializer(serializers.Serializer[Any]):
    kind = serializers.ChoiceField([kind.value for kind in Kind])
    start = serializers.IntegerField(required=False)
    end = serializers.IntegerField(required=False)
    text = serializers.CharField(required=False)
    type = serializers.ChoiceField(UNSPECIFIED_TYPES, required=False)


class QuestionSerializer(serializers.Serializer[Any]):
    """The record that a release's questions.jsonl would have now."""

    id = serializers.CharField(help_text="Such as `q12`.")
    document = serializers.CharField()
    case = serializers.ChoiceField(CASES)
    predicate = SpanSerializer()
    options = OptionSerializer(many=True)
    wording = serializers.CharField(help_text="The words that the prompt quotes.")
    blank = serializers.IntegerField(help_text="Where the blank is shown.")
    shown = serializers.DictField(
        child=serializers.IntegerField(), help_text="The `start` and `end` of what workers read."
    )
    text = serializers.CharField()
    split = serializers.ChoiceField(SPLITS)
    voters = serializers.IntegerField()
    votes = serializers.ListField(child=serializers.IntegerField(), help_text="Ticks per option.")
    accepted = serializers.ListField(child=serializers.IntegerField(), help_text="Option indices.")
    status = serializers.ChoiceField(Status.values)
    source = serializers.CharField()  # type: ignore[assignment]
    strengths = serializers.ListField(child=serializers.ListField(child=serializers.FloatField()))
    assisted = serializers.BooleanField(help_text="A model's suggestion helped to settle it.")
    suggestion = serializers.IntegerField(allow_null=True, help_text="That suggestion's option.")
    speaker = serializers.CharField(allow_null=True, help_text="Who says it, in a dialogue.")
    turns = serializers.ListField(child=serializers.DictField(), help_text="speaker, start, end.")
    title_end = serializers.IntegerField(help_text="The text up to here is a title.")
    metadata = serializers.DictField(required=False, help_text="The columns that were kept.")

    def to_representation(self, question: Decided) -> dict[str, Any]:
        return question_record(self.context["view"].campaign, question.document, question)


class QuestionFilter(serializers.Serializer[Any]):
    status = serializers.ChoiceField(Status.values, required=False)
    document = serializers.CharField(source="document__name", required=False, trim_whitespace=False)


class QuestionEndpoint(CampaignEndpoint):
    serializer_class = QuestionSerializer
    lookup_field, lookup_url_kwarg = "id", "question_id"

    def get_queryset(self) -> QuerySet[Decided]:
        return decided_questions(self.campaign).select_related("document").defer("document__knp")


@extend_schema_view(get=extend_schema(parameters=[QuestionFilter]))
class Questions(QuestionEndpoint, generics.ListAPIView[Any]):
    """The questions that are asked, with their votes and decisions at the present threshold."""

    def filter_queryset(self, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(**query_of(self.request, QuestionFilter))


class OneQuestion(QuestionEndpoint, generics.RetrieveAPIView[Any]):
    """One question."""
