"""Endpoints that search the questions, and exclude some before they are paid for."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.access import CampaignEndpoint
from annotation.api.paging import Top, query_of
from annotation.models import Exclusion, Question
from annotation.selectors import search
from annotation.selectors.questions import built_questions
from annotation.selectors.search import Search
from annotation.services.texts import selection


class SearchSerializer(serializers.Serializer[Any]):
    """A question must meet all the criteria that are given."""

    words = serializers.CharField(
        required=False,
        max_length=search.LONGEST_WORDS,
        help_text="In the text, in any width; or a question's or document's id.",
    )
    at_predicate = serializers.BooleanField(
        required=False, help_text="The words must overlap the predicate."
    )
    predicate = serializers.CharField(
        required=False, help_text="The whole predicate, as the prompt quotes it."
    )
    min_doubt = serializers.FloatField(
        required=False,
        min_value=0,
        max_value=1,
        help_text="The analyser's probability that nothing is omitted.",
    )
    in_sample = serializers.BooleanField(required=False, help_text="Only those that are asked.")
    excluded = serializers.BooleanField(required=False, help_text="Only the excluded ones.")


class FoundSerializer(serializers.Serializer[Any]):
    question = serializers.CharField()
    document = serializers.CharField()
    case = serializers.CharField()
    predicate = serializers.CharField()
    doubt = serializers.FloatField()
    excluded = serializers.BooleanField(help_text="It is, or its document is.")
    asked = serializers.BooleanField(help_text="It is in the sample, and not excluded.")
    text = serializers.CharField(help_text="What workers read.")

    def to_representation(self, question: Question) -> dict[str, Any]:
        return search.Found.of(question)._asdict()


class PredicateSerializer(serializers.Serializer[Any]):
    predicate = serializers.CharField(source="wording")
    questions = serializers.IntegerField(source="size")
    excluded = serializers.IntegerField(source="excluded_size")


class ExclusionSerializer(serializers.ModelSerializer[Exclusion]):
    search = SearchSerializer()
    questions = serializers.IntegerField(source="size")

    class Meta:
        model = Exclusion
        fields = ("id", "search", "questions", "created")


class InclusionSerializer(serializers.Serializer[Any]):
    questions = serializers.IntegerField(help_text="How many were included again.")


class ExcludedSerializer(serializers.Serializer[Any]):
    excluded = serializers.BooleanField()
    whole_document = serializers.BooleanField(default=False)


@extend_schema_view(get=extend_schema(parameters=[SearchSerializer]))
class SearchEndpoint(CampaignEndpoint, generics.ListAPIView[Any]):
    def found(self) -> QuerySet[Question]:
        criteria = Search(**query_of(self.request, SearchSerializer))
        return search.found_by(criteria, built_questions(self.campaign))


class Found(SearchEndpoint):
    """What a search finds, also among the excluded questions and outside the sample."""

    serializer_class = FoundSerializer

    def get_queryset(self) -> QuerySet[Question]:
        return search.listed(self.found())


class Doubtful(Found):
    """The same as `search/`, most doubtful first."""

    pagination_class = Top

    def get_queryset(self) -> QuerySet[Question]:
        return search.listed(self.found(), by_doubt=True)


class Predicates(SearchEndpoint):
    """What a search finds, counted by predicate, commonest first."""

    serializer_class = PredicateSerializer
    pagination_class = Top

    def get_queryset(self) -> QuerySet[Any]:
        return search.by_predicate(self.found())


class ExclusionEndpoint(CampaignEndpoint):
    lookup_field, lookup_url_kwarg = "id", "exclusion_id"

    def get_serializer_class(self) -> type[serializers.Serializer[Any]]:
        return SearchSerializer if self.request.method == "POST" else ExclusionSerializer

    def get_queryset(self) -> QuerySet[Exclusion]:
        return self.campaign.exclusions.defer("question_ids")


class Exclusions(ExclusionEndpoint, generics.ListAPIView[Any]):
    """The steps that excluded all that a search found, and can still be undone."""

    @extend_schema(responses={201: ExclusionSerializer})
    def post(self, request: Request, campaign_id: int) -> Response:
        """Exclude all that a search finds. Their votes are kept."""
        criteria = Search(**self.validated())
        step = selection.exclude_found(campaign=self.campaign, search=criteria, user=self.user)
        return Response(ExclusionSerializer(step).data, status=201)


class OneExclusion(ExclusionEndpoint, generics.RetrieveDestroyAPIView[Any]):
    """One such step. Deleting it includes its questions again."""

    def perform_destroy(self, instance: Exclusion) -> None:
        selection.undo_exclusion(exclusion=instance, user=self.user)


class Inclusions(CampaignEndpoint):
    serializer_class = SearchSerializer

    @extend_schema(responses=InclusionSerializer)
    def post(self, request: Request, campaign_id: int) -> Response:
        """Include again every excluded question that a search finds."""
        criteria = Search(**self.validated())
        included = selection.include_found(campaign=self.campaign, search=criteria, user=self.user)
        return Response({"questions": included})


class Excluded(CampaignEndpoint):
    serializer_class = ExcludedSerializer

    @extend_schema(responses=FoundSerializer)
    def put(self, request: Request, campaign_id: int, question_id: int) -> Response:
        """Exclude or include one question, or its whole document."""
        questions = search.listed(built_questions(self.campaign))
        question, wanted = get_object_or_404(questions, id=question_id), self.validated()
        target = question.document if wanted["whole_document"] else question
        selection.set_excluded(target=target, excluded=wanted["excluded"], user=self.user)
        return Response(FoundSerializer(questions.get(id=question_id)).data)
