from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.access import CampaignEndpoint, referred_to
from annotation.api.jobs import JobSerializer
from annotation.api.models import ModelEndpoint
from annotation.models import Prediction, Role
from annotation.selectors.training import resolvers_for
from annotation.services.training import predictions, suggestions


class ExampleSerializer(serializers.Serializer[Any]):
    predicate = serializers.CharField(max_length=predictions.LONGEST_PHRASE)
    argument = serializers.CharField(max_length=predictions.LONGEST_PHRASE)


class AskingSerializer(serializers.Serializer[Any]):
    text = serializers.CharField(
        max_length=predictions.LONGEST_TEXT,
        required=False,
        allow_blank=True,
        trim_whitespace=False,
        help_text="For a resolver.",
    )
    examples = serializers.ListField(
        child=ExampleSerializer(),
        max_length=predictions.MOST_EXAMPLES,
        required=False,
        help_text="For a role model.",
    )


class PredictionSerializer(serializers.ModelSerializer[Prediction]):
    job = JobSerializer()
    results = serializers.ListField(
        child=serializers.DictField(),
        allow_null=True,
        help_text="Argument records or examples, each with a `role`, once the job is done.",
    )

    class Meta:
        model = Prediction
        fields = ("id", "model", "role_model", "job", "results")


class RankerSerializer(serializers.Serializer[Any]):
    model = serializers.IntegerField(help_text="A finished resolver, of any of your campaigns.")


class Predictions(ModelEndpoint):
    serializer_class = AskingSerializer

    @extend_schema(responses={202: PredictionSerializer})
    def post(self, request: Request, campaign_id: int, model_id: int) -> Response:
        """Ask the model. Poll the prediction until its job is finished."""
        prediction = predictions.ask(model=self.get_object(), user=self.user, **self.validated())
        return Response(PredictionSerializer(prediction).data, status=202)


class OnePrediction(CampaignEndpoint, generics.RetrieveAPIView[Any]):
    """One of your own predictions. It is kept for a day."""

    readers = (Role.RESEARCHER,)
    serializer_class = PredictionSerializer
    lookup_field, lookup_url_kwarg = "id", "prediction_id"

    def get_queryset(self) -> QuerySet[Prediction]:
        return Prediction.objects.filter(model__campaign=self.campaign, user=self.user)


class QuestionOrder(CampaignEndpoint):
    serializer_class = RankerSerializer

    @extend_schema(responses={202: JobSerializer})
    def post(self, request: Request, campaign_id: int) -> Response:
        """Have the questions that a resolver is least sure of asked first."""
        model = referred_to(resolvers_for(self.user), "model", id=self.validated()["model"])
        ranked = suggestions.rank_questions(campaign=self.campaign, user=self.user, model=model)
        return Response(JobSerializer(ranked.job).data, status=202)
