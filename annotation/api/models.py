"""The endpoints that train, list, cancel and download a campaign's models."""

from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.access import CampaignEndpoint, DownloadEndpoint, referred_to
from annotation.api.jobs import JobSerializer
from annotation.downloads import zip_of
from annotation.models import Role, Task, TrainedModel
from annotation.models.training import METHODS, REGIMES
from annotation.selectors.releases import written_releases
from annotation.selectors.training import finished_models, models_of, usable_corpora
from annotation.services.training import trainings

CORPORA = ("expert", "examples", "dev", "test", "source")
CHOICES = tuple(dict.fromkeys(name for names in trainings.CHOICES.values() for name in names))


def _reference(meaning: str) -> serializers.IntegerField:
    return serializers.IntegerField(required=False, help_text=meaning)


class TrainingSerializer(serializers.ModelSerializer[TrainedModel]):
    task = serializers.ChoiceField(Task.values, default=Task.ARGUMENTS.value)
    encoder = serializers.ChoiceField(settings.ENCODERS, required=False)
    regime = serializers.ChoiceField(list(REGIMES), required=False)
    method = serializers.ChoiceField(list(METHODS), required=False)
    release = _reference("A release's number.")
    expert = _reference("A corpus's id.")
    examples = _reference("For roles: the id of the corpus to train on.")
    dev = _reference("For roles: a corpus's id.")
    test = _reference("For roles: a corpus's id.")
    source = _reference("For roles: the id of a corpus to learn first, for transfer.")  # type: ignore[assignment]

    class Meta:
        model = TrainedModel
        fields = ("task", *CHOICES)


class TrainedModelSerializer(serializers.ModelSerializer[TrainedModel]):
    job = JobSerializer()
    release = serializers.IntegerField(source="release.number", allow_null=True)
    regime = serializers.CharField(allow_blank=True)
    method = serializers.CharField(allow_blank=True)
    simulated = serializers.BooleanField(help_text="It learned from simulated workers' labels.")
    progress = serializers.DictField(
        allow_null=True,
        help_text="step, steps, epoch, epochs, seconds_left, and a curve of [step, loss, dev].",
    )
    scores = serializers.DictField(allow_null=True, help_text="dev and test, once it can be used.")

    class Meta:
        model = TrainedModel
        fields = ("id", "task", "job", *CHOICES, "simulated", "progress", "scores", "size")


class ModelEndpoint(CampaignEndpoint):
    writers = (Role.RESEARCHER,)
    serializer_class: type[serializers.Serializer[Any]] = TrainedModelSerializer
    lookup_field, lookup_url_kwarg = "id", "model_id"

    def get_queryset(self) -> QuerySet[TrainedModel]:
        return models_of(self.campaign)


class Models(ModelEndpoint, generics.ListAPIView[Any]):
    """The campaign's models, with their scores. Researchers may train and use models."""

    def get_serializer_class(self) -> type[serializers.Serializer[Any]]:
        return TrainingSerializer if self.request.method == "POST" else TrainedModelSerializer

    @extend_schema(responses={202: TrainedModelSerializer})
    def post(self, request: Request, campaign_id: int) -> Response:
        """Train a model. Poll it for its curves, until its job is finished."""
        choices = self.validated()
        task = Task(choices.pop("task"))
        if foreign := [name for name in choices if name not in trainings.CHOICES[task]]:
            raise ValidationError({n: f"A model of {task} has no {n}." for n in foreign})
        if "release" in choices:
            releases = written_releases(self.campaign)
            choices["release"] = referred_to(releases, "release", number=choices["release"])
        for name in choices.keys() & CORPORA:
            choices[name] = referred_to(usable_corpora(self.campaign, task), name, id=choices[name])
        model = trainings.start_training(
            campaign=self.campaign, user=self.user, task=task, **choices
        )
        return Response(TrainedModelSerializer(model).data, status=202)


class OneModel(ModelEndpoint, generics.RetrieveDestroyAPIView[Any]):
    """One model. It can be deleted, weights and all, once its job is finished."""

    def perform_destroy(self, instance: TrainedModel) -> None:
        trainings.remove_model(model=instance, user=self.user)


class Cancel(ModelEndpoint):
    @extend_schema(request=None)
    def post(self, request: Request, campaign_id: int, model_id: int) -> Response:
        """Stop the training, and keep a checkpoint."""
        trainings.cancel_training(model=self.get_object(), user=self.user)
        return Response(TrainedModelSerializer(self.get_object()).data)


class Resume(ModelEndpoint):
    @extend_schema(request=None)
    def post(self, request: Request, campaign_id: int, model_id: int) -> Response:
        """Go on with a cancelled or failed training, from its checkpoint."""
        trainings.resume_training(model=self.get_object(), user=self.user)
        return Response(TrainedModelSerializer(self.get_object()).data)


class ModelDownload(ModelEndpoint, DownloadEndpoint):
    def get_queryset(self) -> QuerySet[TrainedModel]:
        return finished_models(self.campaign)

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, campaign_id: int, model_id: int) -> StreamingHttpResponse:
        """The model's folder, for `darega predict` or `darega roles predict`."""
        return zip_of(self.get_object())
