from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.access import CampaignEndpoint, DownloadEndpoint
from annotation.api.jobs import JobSerializer
from annotation.downloads import release_file
from annotation.models import Release, Role
from annotation.models.releases import Publication
from annotation.selectors.releases import public_link, releases_for, written_releases
from annotation.services.releases import publishing, sharing


class PublicationSerializer(serializers.ModelSerializer[Publication]):
    class Meta:
        model = Publication
        fields = ("licence", "citation")


class ReleaseSerializer(serializers.ModelSerializer[Release]):
    job = JobSerializer()
    settings = serializers.DictField(source="campaign_settings")
    counts = serializers.DictField()
    publication = PublicationSerializer(allow_null=True, help_text="Null while it is private.")
    public_link = serializers.SerializerMethodField()

    class Meta:
        model = Release
        fields = (
            *("number", "job", "settings", "counts", "sha256", "size"),
            *("publication", "public_link"),
        )

    def get_public_link(self, release: Release) -> str | None:
        return public_link(release)


class ReleaseEndpoint(CampaignEndpoint):
    readers = (Role.RESEARCHER,)
    serializer_class: type[serializers.Serializer[Any]] = ReleaseSerializer
    lookup_field = "number"

    def get_queryset(self) -> QuerySet[Release]:
        return releases_for(self.campaign, self.role)


class Releases(ReleaseEndpoint, generics.ListAPIView[Any]):
    """The campaign's releases. Researchers may read these."""

    @extend_schema(request=None, responses={202: ReleaseSerializer})
    def post(self, request: Request, campaign_id: int) -> Response:
        """Publish a release, which is private. A job writes it."""
        release = publishing.publish(campaign=self.campaign, user=self.user)
        return Response(ReleaseSerializer(release).data, status=202)


class OneRelease(ReleaseEndpoint, generics.RetrieveAPIView[Any]):
    """One release. It can be downloaded once it has a `sha256`."""


class Download(ReleaseEndpoint, DownloadEndpoint):
    def get_queryset(self) -> QuerySet[Release]:
        return written_releases(self.campaign)

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, campaign_id: int, number: int) -> FileResponse:
        """The release's archive."""
        return release_file(self.get_object())


class Sharing(ReleaseEndpoint):
    serializer_class = PublicationSerializer

    @extend_schema(responses=ReleaseSerializer)
    def put(self, request: Request, campaign_id: int, number: int) -> Response:
        """Make the release public, or replace its licence and citation."""
        sharing.make_public(release=self.get_object(), user=self.user, **self.validated())
        return Response(ReleaseSerializer(self.get_object()).data)

    def delete(self, request: Request, campaign_id: int, number: int) -> Response:
        """Make the release private."""
        sharing.make_private(release=self.get_object(), user=self.user)
        return Response(status=204)
