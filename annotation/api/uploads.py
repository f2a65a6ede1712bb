"""Endpoints that upload text, read it again, cancel its import, and remove it."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.fields import empty
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.access import CampaignEndpoint
from annotation.api.jobs import JobSerializer
from annotation.models import Upload
from annotation.services.texts import uploads
from nlp.intake import ANALYSERS, UNITS


class _TrueOrFalse(serializers.BooleanField):
    """A flag that takes only these two words, and that a form may leave undecided."""

    TRUE_VALUES, FALSE_VALUES = {"true", True}, {"false", False}
    default_empty_html = empty


def _column(help_text: str) -> serializers.CharField:
    return serializers.CharField(required=False, allow_blank=True, help_text=help_text)


class _ReadingSerializer(serializers.Serializer[Any]):
    """How to read files. What is not given is judged from each file."""

    unit = serializers.ChoiceField(
        UNITS, required=False, help_text="What one document is, in plain text."
    )
    text_column = _column("The column or JSON field of the text; in a table, also its number.")
    header_row = serializers.IntegerField(
        required=False, min_value=0, help_text="The row of a table's header, or 0 if it has none."
    )
    title_column = _column("A column to show above the text, and to ask nothing about.")
    keep_columns = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        help_text="The columns that go into releases with their document.",
    )
    dialogue = _TrueOrFalse(required=False, help_text="Whether the text is dialogue.")
    speaker_column = _column("The column of the speakers, if rows are turns.")
    dialogue_column = _column("The column that tells one dialogue's turns from another's.")
    analyser = serializers.ChoiceField(ANALYSERS, required=False)
    expert = _TrueOrFalse(required=False, help_text="The tags are experts' answers.")


class FilesSerializer(_ReadingSerializer):
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True), min_length=1)


class RereadingSerializer(_ReadingSerializer):
    file = serializers.CharField(
        required=False, help_text="A file of the report, if the options are for it alone."
    )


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
        upload = uploads.upload_files(
            campaign=self.campaign, files=files, user=self.user, **options
        )
        return Response(UploadSerializer(upload).data, status=202)


class OneUpload(UploadEndpoint, generics.RetrieveDestroyAPIView[Any]):
    """An upload. It can be deleted until workers have seen one of its questions.

    Its documents and their reviews go with it, but for those that another upload holds too.
    """

    def perform_destroy(self, instance: Upload) -> None:
        uploads.remove_upload(upload=instance, user=self.user)


class ReadAgain(UploadEndpoint):
    def get_serializer_class(self) -> type[serializers.Serializer[Any]]:
        return RereadingSerializer

    @extend_schema(responses={202: UploadSerializer})
    def post(self, request: Request, campaign_id: int, upload_id: int) -> Response:
        """Read the files again, with these options changed. Exclusions and reviews stay."""
        upload = self.get_object()
        uploads.import_again(upload=upload, user=self.user, **self.validated())
        return Response(UploadSerializer(upload).data, status=202)


class CancelImport(UploadEndpoint):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, campaign_id: int, upload_id: int) -> Response:
        """Stop the import and remove what it added. Files that were never read go too."""
        uploads.cancel_import(upload=self.get_object(), user=self.user)
        return Response(status=204)
