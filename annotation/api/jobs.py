"""Endpoints that report on background jobs."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import generics, serializers

from annotation.api.access import CampaignEndpoint
from annotation.models import Job
from annotation.selectors.jobs import worded


class JobSerializer(serializers.ModelSerializer[Job]):
    error = serializers.SerializerMethodField()
    finished = serializers.BooleanField()

    class Meta:
        model = Job
        fields = ("id", "kind", "state", "finished", "progress", "error", "created")

    def get_error(self, job: Job) -> str | None:
        return worded(job.error) if job.error else None


class JobEndpoint(CampaignEndpoint):
    serializer_class = JobSerializer
    lookup_field, lookup_url_kwarg = "id", "job_id"

    def get_queryset(self) -> QuerySet[Job]:
        return self.campaign.jobs.all()


class Jobs(JobEndpoint, generics.ListAPIView[Any]):
    """The campaign's background work."""


class OneJob(JobEndpoint, generics.RetrieveAPIView[Any]):
    """Poll this until `finished`; then `error` is null, or says what went wrong."""
