"""The endpoints that publish, download, share and delete releases."""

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
from annotation.downloads import completed_file, release_file
from annotation.models import Release, Role
from annotation.models.releases import LONGEST_LICENCE, Publication
from annotation.selectors.releases import public_link, releases_for, typed_text_in, written_releases
from annotation.services.releases import completing, publishing, sharing


class PublicationSerializer(serializers.ModelSerializer[Publication]):
    class Meta:
        model = Publication
        fields = ("licence", "citation")


class NewReleaseSerializer(serializers.Serializer[Any]):
    licence = serializers.CharField(
        required=False, allow_blank=True, max_length=LONGEST_LICENCE, help_text="For the data card."
    )


class SharingSerializer(PublicationSerializer):
    typed_text_read = serializers.BooleanField(
        default=False, help_text="Confirms that you have read the release's typed text."
    )

    class Meta(PublicationSerializer.Meta):
        fields = ("licence", "citation", "typed_text_read")  # type: ignore[assignment]
        extra_kwargs = {"licence": {"required": False}}


class TypedSerializer(serializers.Serializer[Any]):
    question = serializers.CharField()
    worker = serializers.CharField()
    text = serializers.CharField()


class ReleaseSerializer(serializers.ModelSerializer[Release]):
    job = JobSerializer()
    completion = JobSerializer(allow_null=True, help_text="The job that completes its KNP.")
    settings = serializers.DictField(source="campaign_settings")
    counts = serializers.DictField()
    publication = PublicationSerializer(allow_null=True, help_text="Null while it is private.")
    public_link = serializers.SerializerMethodField()

    class Meta:
        model = Release
        fields = (
            *("number", "job", "settings", "counts", "sha256", "size"),
            *("completion", "publication", "public_link"),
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

    def get_serializer_class(self) -> type[serializers.Serializer[Any]]:
        return NewReleaseSerializer if self.request.method == "POST" else ReleaseSerializer

    @extend_schema(responses={202: ReleaseSerializer})
    def post(self, request: Request, campaign_id: int) -> Response:
        """Publish a release, which is private. A job writes it."""
        release = publishing.publish(campaign=self.campaign, user=self.user, **self.validated())
        return Response(ReleaseSerializer(release).data, status=202)


class OneRelease(ReleaseEndpoint, generics.RetrieveDestroyAPIView[Any]):
    """One release. It can be downloaded once it has a `sha256`. Deleting it is for good."""

    def perform_destroy(self, instance: Release) -> None:
        publishing.delete_release(release=instance, user=self.user)


class Download(ReleaseEndpoint, DownloadEndpoint):
    def get_queryset(self) -> QuerySet[Release]:
        return written_releases(self.campaign)

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, campaign_id: int, number: int) -> FileResponse:
        """The release's archive."""
        return release_file(self.get_object())


class Completed(Download):
    writers = (Role.RESEARCHER,)

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, campaign_id: int, number: int) -> FileResponse:
        """The release's KNP completed by the built-in resolver, once its `completion` is done."""
        return completed_file(self.get_object())

    @extend_schema(request=None, responses={202: ReleaseSerializer})
    def post(self, request: Request, campaign_id: int, number: int) -> Response:
        """Have a job write the completed KNP (`knp-completed`), unless it is written already."""
        completing.request_completion(release=self.get_object())
        return Response(ReleaseSerializer(self.get_object()).data, status=202)


class TypedText(ReleaseEndpoint):
    pagination_class = None

    @extend_schema(responses=TypedSerializer(many=True))
    def get(self, request: Request, campaign_id: int, number: int) -> Response:
        """All that workers typed in the release. Read it before you make the release public."""
        return Response([typed._asdict() for typed in typed_text_in(self.get_object())])


class Sharing(ReleaseEndpoint):
    serializer_class = SharingSerializer

    @extend_schema(responses=ReleaseSerializer)
    def put(self, request: Request, campaign_id: int, number: int) -> Response:
        """Make the release public, or replace its licence and citation."""
        sharing.make_public(release=self.get_object(), user=self.user, **self.validated())
        return Response(ReleaseSerializer(self.get_object()).data)

    def delete(self, request: Request, campaign_id: int, number: int) -> Response:
        """Make the release private."""
        sharing.make_private(release=self.get_object(), user=self.user)
        return Response(status=204)
