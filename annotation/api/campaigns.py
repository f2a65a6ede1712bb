"""Endpoints that list, create, change, archive and delete campaigns."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_field, inline_serializer
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.access import CampaignEndpoint, Endpoint
from annotation.api.paging import query_of
from annotation.models import Campaign, Role
from annotation.selectors.accounts import campaigns_of, may_create_campaigns
from annotation.selectors.addresses import held_back_by_addresses
from annotation.selectors.decisions import Status, status_counts
from annotation.selectors.links import workers_link
from annotation.selectors.progress import Progress, hourly_wage, progress_of
from annotation.services import campaigns, deletion
from nlp.document import CASES


def _numbers(name: str, keys: Any) -> Any:
    fields = {key: serializers.IntegerField() for key in keys}
    return extend_schema_field(inline_serializer(name, fields))  # type: ignore[arg-type]


class CampaignSummarySerializer(serializers.ModelSerializer[Campaign]):
    role = serializers.ChoiceField(Role.values, help_text="Yours.")

    class Meta:
        model = Campaign
        fields = ("id", "name", "state", "archived", "role")


class CampaignSerializer(serializers.ModelSerializer[Campaign]):
    cases = serializers.ListField(
        child=serializers.ChoiceField(CASES), min_length=1, required=False
    )
    workers_link = serializers.SerializerMethodField()
    progress = serializers.SerializerMethodField()
    hourly_wage = serializers.SerializerMethodField(help_text="In yen, from measured times.")
    held_back_by_addresses = serializers.SerializerMethodField(help_text="See `shared_network`.")
    statuses = serializers.SerializerMethodField(help_text="How many questions have each status.")

    class Meta:
        model = Campaign
        fields = (
            *("id", "state", "archived", "created", *campaigns.SETTINGS),
            *("workers_link", "source", "progress", "statuses"),
            *("hourly_wage", "held_back_by_addresses"),
        )
        read_only_fields = ("state", "archived")
        # Whether a name is taken is for the service to say.
        extra_kwargs: dict[str, Any] = {"name": {"validators": []}}

    def get_workers_link(self, campaign: Campaign) -> str:
        return workers_link(campaign)

    def get_hourly_wage(self, campaign: Campaign) -> int | None:
        return hourly_wage(campaign)

    def get_held_back_by_addresses(self, campaign: Campaign) -> bool:
        return held_back_by_addresses(campaign)

    @_numbers("Progress", Progress._fields)  # type: ignore[untyped-decorator]
    def get_progress(self, campaign: Campaign) -> dict[str, int]:
        return progress_of(campaign)._asdict()

    @_numbers("Statuses", Status.values)  # type: ignore[untyped-decorator]
    def get_statuses(self, campaign: Campaign) -> dict[Status, int]:
        return status_counts(campaign)


class StateSerializer(serializers.Serializer[Any]):
    state = serializers.ChoiceField(Campaign.State.values)


class Confirmation(serializers.Serializer[Any]):
    name = serializers.CharField(
        required=False, help_text="The campaign's name. Needed if it has votes or reviews."
    )


class Campaigns(Endpoint, generics.ListAPIView[Any]):
    """The campaigns that you are in."""

    def get_serializer_class(self) -> type[serializers.ModelSerializer[Campaign]]:
        return CampaignSerializer if self.request.method == "POST" else CampaignSummarySerializer

    def get_queryset(self) -> QuerySet[Campaign]:
        return campaigns_of(self.user)

    @extend_schema(responses={201: CampaignSerializer})
    def post(self, request: Request) -> Response:
        """Create a campaign. You must manage one already, or be an administrator."""
        if not may_create_campaigns(self.user):
            raise PermissionDenied
        campaign = campaigns.create_campaign(user=self.user, **self.validated())
        return Response(CampaignSerializer(campaign).data, status=201)


class OneCampaign(CampaignEndpoint):
    serializer_class = CampaignSerializer

    def get(self, request: Request, campaign_id: int) -> Response:
        """A campaign's settings, progress and workers' link."""
        return Response(CampaignSerializer(self.campaign).data)

    def patch(self, request: Request, campaign_id: int) -> Response:
        """Change some settings, such as the threshold."""
        settings = self.validated()
        campaign = campaigns.change_settings(campaign=self.campaign, user=self.user, **settings)
        return Response(CampaignSerializer(campaign).data)

    @extend_schema(parameters=[Confirmation])
    def delete(self, request: Request, campaign_id: int) -> Response:
        """Delete the campaign for good, with its texts, votes, releases and models."""
        typed_name = query_of(request, Confirmation).get("name", "")
        deletion.delete_campaign(campaign=self.campaign, user=self.user, typed_name=typed_name)
        return Response(status=204)


class Archive(CampaignEndpoint):
    serializer_class = CampaignSerializer

    @extend_schema(request=None)
    def put(self, request: Request, campaign_id: int) -> Response:
        """Close the campaign and take it out of the site's list. Everything in it is kept."""
        campaign = campaigns.set_archived(campaign=self.campaign, user=self.user, archived=True)
        return Response(CampaignSerializer(campaign).data)

    def delete(self, request: Request, campaign_id: int) -> Response:
        """Take the campaign out of the archive. It stays closed."""
        campaigns.set_archived(campaign=self.campaign, user=self.user, archived=False)
        return Response(status=204)


class State(CampaignEndpoint):
    serializer_class = StateSerializer

    @extend_schema(responses=CampaignSerializer)
    def put(self, request: Request, campaign_id: int) -> Response:
        """Open, pause or close the campaign."""
        state = Campaign.State(self.validated()["state"])
        campaign = campaigns.set_state(campaign=self.campaign, user=self.user, state=state)
        return Response(CampaignSerializer(campaign).data)
