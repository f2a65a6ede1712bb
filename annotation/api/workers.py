"""The API's workers: listing, blocking and restoring them."""

from typing import Any

from django.db.models import Func, OuterRef, QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.access import CampaignEndpoint
from annotation.api.paging import query_of
from annotation.models import VoteSet, Worker
from annotation.models.votes import pseudonym
from annotation.services.voting.workers import block_worker, restore_worker


class WorkerSerializer(serializers.ModelSerializer[Worker]):
    id = serializers.SerializerMethodField(help_text="A pseudonym, such as `w7`.")
    sets_done = serializers.IntegerField()

    class Meta:
        model = Worker
        fields = ("id", "state", "practice_score", "sets_done")

    def get_id(self, worker: Worker) -> str:
        return pseudonym(worker.id)


class WorkerFilter(serializers.Serializer[Any]):
    state = serializers.ChoiceField(Worker.State.values, required=False)


class WorkerEndpoint(CampaignEndpoint):
    serializer_class = WorkerSerializer
    lookup_field, lookup_url_kwarg = "id", "worker_id"

    def get_queryset(self) -> QuerySet[Worker]:
        # A subquery counts the sets of one page's workers; a join would count everyone's.
        done = VoteSet.objects.filter(worker=OuterRef("id"), submitted__isnull=False)
        return self.campaign.workers.annotate(sets_done=done.values(n=Func("id", function="COUNT")))


@extend_schema_view(get=extend_schema(parameters=[WorkerFilter]))
class Workers(WorkerEndpoint, generics.ListAPIView[Any]):
    """The campaign's workers."""

    def filter_queryset(self, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(**query_of(self.request, WorkerFilter))


class OneWorker(WorkerEndpoint, generics.RetrieveAPIView[Any]):
    """One worker."""


class Block(WorkerEndpoint):
    @extend_schema(request=None)
    def post(self, request: Request, campaign_id: int, worker_id: int) -> Response:
        """Withdraw the worker's votes and give them no more sets. Their codes stay valid."""
        block_worker(worker=self.get_object(), user=self.user)
        return Response(WorkerSerializer(self.get_object()).data)


class Restore(WorkerEndpoint):
    @extend_schema(request=None)
    def post(self, request: Request, campaign_id: int, worker_id: int) -> Response:
        """Undo a block, which leaves the worker as they were before it.

        Or let a worker who was stopped automatically back in, never to be stopped so again.
        """
        restore_worker(worker=self.get_object(), user=self.user)
        return Response(WorkerSerializer(self.get_object()).data)
