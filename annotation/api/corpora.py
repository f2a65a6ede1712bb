"""The endpoints of the labelled files that models are trained on."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.access import CampaignEndpoint
from annotation.api.jobs import JobSerializer
from annotation.models import Corpus, Role, Task
from annotation.selectors.jobs import worded
from annotation.services.training import corpora


class CorpusFileSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(allow_empty_file=True)
    task = serializers.ChoiceField(
        Task.values,
        default=Task.ARGUMENTS.value,
        help_text="`arguments` for an archive like KWDLC; `roles` for JSON Lines or CSV.",
    )


class CorpusSerializer(serializers.ModelSerializer[Corpus]):
    job = JobSerializer()
    counts = serializers.DictField(allow_null=True, help_text="Null until it can be used.")
    problems = serializers.SerializerMethodField(help_text="The first of its damaged documents.")

    class Meta:
        model = Corpus
        fields = ("id", "name", "task", "job", "counts", "problems")

    def get_problems(self, corpus: Corpus) -> list[str]:
        return [worded(problem) for problem in corpus.problems]


class CorpusEndpoint(CampaignEndpoint):
    writers = (Role.RESEARCHER,)
    lookup_field, lookup_url_kwarg = "id", "corpus_id"

    def get_serializer_class(self) -> type[serializers.Serializer[Any]]:
        return CorpusFileSerializer if self.request.method == "POST" else CorpusSerializer

    def get_queryset(self) -> QuerySet[Corpus]:
        return self.campaign.corpora.select_related("job")


class Corpora(CorpusEndpoint, generics.ListAPIView[Any]):
    """The labelled files that models can be trained on."""

    parser_classes = (MultiPartParser,)

    @extend_schema(responses={202: CorpusSerializer})
    def post(self, request: Request, campaign_id: int) -> Response:
        """Upload an expert corpus, or a file of role examples. A job checks it."""
        given = self.validated()
        corpus = corpora.upload_corpus(
            campaign=self.campaign,
            user=self.user,
            task=Task(given["task"]),
            name=given["file"].name,
            content=given["file"],
        )
        return Response(CorpusSerializer(corpus).data, status=202)


class OneCorpus(CorpusEndpoint, generics.RetrieveDestroyAPIView[Any]):
    """A labelled file. It can be deleted while no model uses it."""

    def perform_destroy(self, instance: Corpus) -> None:
        corpora.remove_corpus(corpus=instance, user=self.user)
