"""Endpoints for a campaign's members and invitations."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.access import CampaignEndpoint
from annotation.models import Invitation, Membership, Role
from annotation.selectors.accounts import invitation_for, open_invitations
from annotation.selectors.links import link_to
from annotation.services import teams


class MemberSerializer(serializers.ModelSerializer[Membership]):
    username = serializers.CharField(source="user.username", read_only=True)
    administrator = serializers.BooleanField(
        source="user.is_superuser", read_only=True, help_text="They manage every campaign."
    )

    class Meta:
        model = Membership
        fields = ("id", "username", "role", "administrator")


class InvitationSerializer(serializers.ModelSerializer[Invitation]):
    role = serializers.ChoiceField(Role.values)

    class Meta:
        model = Invitation
        fields: tuple[str, ...] = ("id", "role", "note", "expires")
        read_only_fields = ("expires",)


class NewInvitationSerializer(InvitationSerializer):
    link = serializers.SerializerMethodField(help_text="It works once, and is not given again.")

    class Meta(InvitationSerializer.Meta):
        fields = (*InvitationSerializer.Meta.fields, "link")

    def get_link(self, invitation: Invitation) -> str:
        return link_to("invitation", self.context["token"])


class MemberEndpoint(CampaignEndpoint):
    serializer_class = MemberSerializer
    lookup_field, lookup_url_kwarg = "id", "member_id"

    def get_queryset(self) -> QuerySet[Membership]:
        return self.campaign.memberships.select_related("user")


class Members(MemberEndpoint, generics.ListAPIView[Any]):
    """Who is in the campaign. People join by an invitation."""


class OneMember(MemberEndpoint, generics.RetrieveDestroyAPIView[Any]):
    """A member. Deleting takes them out of the campaign; their reviews stay."""

    def put(self, request: Request, campaign_id: int, member_id: int) -> Response:
        """Change a member's role. A campaign always keeps a manager."""
        membership = self.get_object()
        role = Role(self.validated()["role"])
        teams.change_role(membership=membership, role=role, user=self.user)
        return Response(MemberSerializer(self.get_object()).data)

    def perform_destroy(self, instance: Membership) -> None:
        teams.remove_member(membership=instance, user=self.user)


class InvitationEndpoint(CampaignEndpoint):
    serializer_class = InvitationSerializer
    lookup_field, lookup_url_kwarg = "id", "invitation_id"

    def get_queryset(self) -> QuerySet[Invitation]:
        return open_invitations().filter(campaign=self.campaign)


class Invitations(InvitationEndpoint, generics.ListAPIView[Any]):
    """The invitations that can still be used."""

    @extend_schema(responses={201: NewInvitationSerializer})
    def post(self, request: Request, campaign_id: int) -> Response:
        """Make a link that lets one person join, within a week."""
        token = teams.invite(campaign=self.campaign, user=self.user, **self.validated())
        made = NewInvitationSerializer(invitation_for(token), context={"token": token})
        return Response(made.data, status=201)


class OneInvitation(InvitationEndpoint, generics.RetrieveDestroyAPIView[Any]):
    """An invitation. Deleting it ends its link."""

    def perform_destroy(self, instance: Invitation) -> None:
        teams.cancel_invitation(invitation=instance, user=self.user)
