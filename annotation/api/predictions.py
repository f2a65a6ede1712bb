"""The endpoints that try a finished model."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.access import CampaignEndpoint, referred_to
from annotation.api.jobs import JobSerializer
from annotation.api.models import ModelEndpoint
from annotation.models import Prediction, Role, Task
from annotation.selectors.training import finished_models, usual_role_model
from annotation.services.training import predictions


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
    role_model = serializers.IntegerField(
        required=False,
        allow_null=True,
        help_text="For a resolver: the role model that labels its arguments, or null for none. "
        "Left out, it is your own newest, or else the campaign's first.",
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
        help_text="Argument records or examples, each with a `role`, once the job is done. "
        "In a dialogue, an `author` or `reader` has the `name` of the speaker who is meant.",
    )

    class Meta:
        model = Prediction
        fields = ("id", "model", "role_model", "job", "results")


class Predictions(ModelEndpoint):
    serializer_class = AskingSerializer

    @extend_schema(responses={202: PredictionSerializer})
    def post(self, request: Request, campaign_id: int, model_id: int) -> Response:
        """Ask the model. Poll the prediction until its job is finished."""
        model, given = self.get_object(), self.validated()
        if given.get("role_model") is not None:
            role_models = finished_models(self.campaign).filter(task=Task.ROLES)
            given["role_model"] = referred_to(role_models, "role_model", id=given["role_model"])
        elif model.task == Task.ARGUMENTS:
            given.setdefault("role_model", usual_role_model(self.campaign, self.user))
        prediction = predictions.ask(model=model, user=self.user, **given)
        return Response(PredictionSerializer(prediction).data, status=202)


class OnePrediction(CampaignEndpoint, generics.RetrieveAPIView[Any]):
    """One of your own predictions. It is kept for a day."""

    readers = (Role.RESEARCHER,)
    serializer_class = PredictionSerializer
    lookup_field, lookup_url_kwarg = "id", "prediction_id"

    def get_queryset(self) -> QuerySet[Prediction]:
        return Prediction.objects.filter(model__campaign=self.campaign, user=self.user)
