"""The endpoints that show and erase workers' personal data."""

from typing import Any

from django.core.exceptions import ValidationError
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.access import CampaignEndpoint
from annotation.api.paging import query_of
from annotation.selectors.personal_data import Subject, holdings_of, person_named
from annotation.services.erasure import erase

WORKER_HELP = "A pseudonym such as `w7`, or a marketplace id."


class SubjectFilter(serializers.Serializer[Any]):
    worker = serializers.CharField(required=False, help_text=f"{WORKER_HELP} Without it, everyone.")


class ErasureSerializer(serializers.Serializer[Any]):
    worker = serializers.CharField(required=False, help_text=WORKER_HELP)
    everyone = serializers.BooleanField(default=False, help_text="Only in a closed campaign.")


class HoldingsSerializer(serializers.Serializer[Any]):
    marketplace_ids = serializers.IntegerField()
    addresses = serializers.IntegerField()
    typed_answers = serializers.IntegerField()
    releases = serializers.ListField(
        child=serializers.IntegerField(), help_text="The numbers of those that hold typed text."
    )
    copies = serializers.ListField(
        child=serializers.CharField(), help_text="Backups and copies of the database."
    )


class PersonalData(CampaignEndpoint):
    serializer_class = ErasureSerializer

    @extend_schema(parameters=[SubjectFilter], responses=HoldingsSerializer)
    def get(self, request: Request, campaign_id: int) -> Response:
        """How much personal data the database holds, and which files hold some too."""
        return _holdings(self._subject(query_of(request, SubjectFilter)))

    @extend_schema(responses=HoldingsSerializer)
    def post(self, request: Request, campaign_id: int) -> Response:
        """Erase it from the database for good. The reply names the files that still hold any."""
        given = self.validated()
        if ("worker" in given) == given["everyone"]:
            raise ValidationError("Give either `worker` or `everyone`.")
        subject = self._subject(given)
        erase(subject=subject, user=self.user)
        return _holdings(subject)

    def _subject(self, given: dict[str, Any]) -> Subject:
        if "worker" in given:
            return person_named(self.campaign, given["worker"])
        return Subject(self.campaign)


def _holdings(subject: Subject) -> Response:
    held = holdings_of(subject)
    numbers = [release.number for release in held.releases]
    return Response(HoldingsSerializer(held._asdict() | {"releases": numbers}).data)
