from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.access import CampaignEndpoint
from annotation.api.jobs import JobSerializer
from annotation.models import Upload
from annotation.services.texts import uploads
from nlp.intake import ANALYSERS, UNITS


class _TrueOrFalse(serializers.BooleanField):
    TRUE_VALUES, FALSE_VALUES = {"true", True}, {"false", False}


class FilesSerializer(serializers.Serializer[Any]):
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True), min_length=1)
    unit = serializers.ChoiceField(
        UNITS, required=False, help_text="What one document is, in plain text."
    )
    text_column = serializers.CharField(required=False, allow_blank=True, help_text="In a table.")
    analyser = serializers.ChoiceField(ANALYSERS, required=False)
    expert = _TrueOrFalse(default=False, help_text="The tags are experts' answers.")


class UploadSerializer(serializers.ModelSerializer[Upload]):
    files = serializers.ListField(child=serializers.CharField())
    job = JobSerializer()
    options = serializers.DictField()
    report = serializers.DictField(
        allow_null=True, help_text="What was read and what was skipped, once the job is done."
    )

    class Meta:
        model = Upload
        fields = ("id", "files", "options", "expert", "job", "report")


class UploadEndpoint(CampaignEndpoint):
    lookup_field, lookup_url_kwarg = "id", "upload_id"

    def get_serializer_class(self) -> type[serializers.Serializer[Any]]:
        return FilesSerializer if self.request.method == "POST" else UploadSerializer

    def get_queryset(self) -> QuerySet[Upload]:
        return self.campaign.uploads.select_related("job")


class Uploads(UploadEndpoint, generics.ListAPIView[Any]):
    """The campaign's uploads, each with its job and report."""

    parser_classes = (MultiPartParser,)

    @extend_schema(responses={202: UploadSerializer})
    def post(self, request: Request, campaign_id: int) -> Response:
        """Upload files. A job reads them and builds their questions."""
        options = self.validated()
        files = [(file.name, file) for file in options.pop("files")]
        options["text_column"] = options.get("text_column") or None
        upload = uploads.upload_files(campaign=self.campaign, files=files, **options)
        return Response(UploadSerializer(upload).data, status=202)


class OneUpload(UploadEndpoint, generics.RetrieveDestroyAPIView[Any]):
    """An upload. It can be deleted until workers have seen one of its questions."""

    def perform_destroy(self, instance: Upload) -> None:
        uploads.remove_upload(upload=instance)
