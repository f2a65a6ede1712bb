"""The endpoints of a campaign's suggestions, and of its question order."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import generics, serializers
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.access import CampaignEndpoint, DownloadEndpoint, referred_to
from annotation.api.jobs import JobSerializer
from annotation.downloads import attachment
from annotation.models import Role, SuggestionSet
from annotation.models.suggestions import NAME_LENGTH
from annotation.selectors import suggestions as selectors
from annotation.selectors.jobs import worded
from annotation.selectors.training import resolvers_for
from annotation.services.training import ordering, suggestions
from nlp.resolver.cards import BUILTIN

MODEL = "The id of a finished resolver, of any of your campaigns."


class NewSetSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=NAME_LENGTH, required=False)
    model = serializers.IntegerField(required=False, help_text=MODEL)
    file = serializers.FileField(required=False, help_text="A table of `question,label`.")


class MeasuredSerializer(serializers.Serializer[Any]):
    questions = serializers.IntegerField(source="agreement.trials")
    agreed = serializers.IntegerField(source="agreement.hits")
    counts = serializers.BooleanField(help_text="That is enough for it to vote.")
    helped = serializers.IntegerField(help_text="Questions that it has helped to settle.")


class SuggestionSetSerializer(serializers.ModelSerializer[SuggestionSet]):
    job = JobSerializer()
    source = serializers.CharField(help_text="builtin, model, folder or file.")  # type: ignore[assignment]
    suggestions = serializers.SerializerMethodField()
    passed_over = serializers.SerializerMethodField(help_text="A file's unread rows, by reason.")
    assists = serializers.SerializerMethodField(
        help_text="It is the assisted rule's further voter."
    )
    measured = serializers.SerializerMethodField(help_text="On the questions decided without it.")

    class Meta:
        model = SuggestionSet
        fields = (
            *("id", "name", "source", "origin", "job"),
            *("suggestions", "passed_over", "assists", "measured"),
        )

    def get_suggestions(self, suggestion_set: SuggestionSet) -> int:
        return selectors.answers_of(suggestion_set).count()

    def get_passed_over(self, suggestion_set: SuggestionSet) -> list[str]:
        return [worded(problem) for problem in suggestion_set.passed_over]

    def get_assists(self, suggestion_set: SuggestionSet) -> bool:
        return selectors.assisting_set(suggestion_set.campaign) == suggestion_set

    @extend_schema_field(MeasuredSerializer(allow_null=True))
    def get_measured(self, suggestion_set: SuggestionSet) -> dict[str, Any] | None:
        measured = suggestion_set.assists and selectors.measured_skill(suggestion_set.campaign)
        return MeasuredSerializer(measured).data if measured else None


class RankerSerializer(serializers.Serializer[Any]):
    suggestions = serializers.IntegerField(required=False, help_text="The id of a set.")
    model = serializers.IntegerField(required=False, help_text=MODEL)


class SetEndpoint(CampaignEndpoint):
    writers: tuple[Role, ...] = (Role.RESEARCHER,)
    serializer_class: type[serializers.Serializer[Any]] = SuggestionSetSerializer
    lookup_field, lookup_url_kwarg = "id", "set_id"

    def get_queryset(self) -> QuerySet[SuggestionSet]:
        return selectors.sets_of(self.campaign)


class SuggestionSets(SetEndpoint, generics.ListAPIView[Any]):
    """The campaign's sets of suggestions: a model's answers, which workers never see."""

    parser_classes = (JSONParser, MultiPartParser)

    def get_serializer_class(self) -> type[serializers.Serializer[Any]]:
        return NewSetSerializer if self.request.method == "POST" else SuggestionSetSerializer

    @extend_schema(responses={202: SuggestionSetSerializer})
    def post(self, request: Request, campaign_id: int) -> Response:
        """Add a set from a file or a model, or with neither from the built-in resolver."""
        given = self.validated()
        shared = {"campaign": self.campaign, "user": self.user, "name": given.get("name", "")}
        if "file" in given and "model" in given:
            raise ValidationError("Give a file or a model, not both.")
        if file := given.get("file"):
            added = suggestions.suggest_by_file(file_name=file.name, content=file, **shared)
        elif "model" in given:
            model = referred_to(resolvers_for(self.user), "model", id=given["model"])
            added = suggestions.suggest_by_model(model=model, **shared)
        else:
            added = suggestions.suggest_by_model(model=BUILTIN, **shared)
        return Response(SuggestionSetSerializer(added).data, status=202)


class OneSuggestionSet(SetEndpoint, generics.RetrieveDestroyAPIView[Any]):
    """One set of suggestions. It can be deleted unless it is voting."""

    def perform_destroy(self, instance: SuggestionSet) -> None:
        suggestions.remove_suggestions(suggestion_set=instance, user=self.user)


class Assist(SetEndpoint):
    writers = ()

    @extend_schema(request=None, responses={202: SuggestionSetSerializer})
    def post(self, request: Request, campaign_id: int, set_id: int) -> Response:
        """Make the set a further voter. The campaign's rule becomes `assisted`."""
        suggestions.let_assist(suggestion_set=self.get_object(), user=self.user)
        self.campaign.refresh_from_db()
        return Response(SuggestionSetSerializer(self.get_object()).data, status=202)


class SuggestionsDownload(SetEndpoint, DownloadEndpoint):
    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR})
    def get(self, request: Request, campaign_id: int, set_id: int) -> HttpResponseBase:
        """The set as CSV of `question,label,probability`."""
        return attachment(selectors.suggestions_csv(self.get_object()), f"suggestions-{set_id}.csv")


class QuestionOrder(CampaignEndpoint):
    serializer_class = RankerSerializer

    @extend_schema(responses={202: JobSerializer})
    def post(self, request: Request, campaign_id: int) -> Response:
        """Have the questions that a set, or a model, is least sure of asked first."""
        given = self.validated()
        if len(given) != 1:
            raise ValidationError("Give either suggestions or a model.")
        ((field, pk),) = given.items()
        rows: QuerySet[Any] = (
            resolvers_for(self.user) if field == "model" else selectors.sets_of(self.campaign)
        )
        by = referred_to(rows, field, id=pk)
        ranking = ordering.rank_questions(campaign=self.campaign, user=self.user, by=by)
        return Response(JobSerializer(ranking.job).data, status=202)
