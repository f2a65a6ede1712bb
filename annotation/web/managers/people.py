"""A campaign's members and invitations."""

from django import forms
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation.models import Campaign, Invitation, Role
from annotation.selectors.accounts import open_invitations, role_in
from annotation.selectors.links import link_to
from annotation.services import teams
from annotation.web.managers.access import UserRequest, campaign_page


class InvitationForm(forms.ModelForm):  # type: ignore[type-arg]
    role = forms.ChoiceField(label=_("Role"), choices=Role.choices)

    class Meta:
        model = Invitation
        fields = ("note", "role")


@campaign_page()
@never_cache
def people(request: UserRequest, campaign: Campaign) -> HttpResponseBase:
    blank = InvitationForm(initial={"role": Role.REVIEWER})
    form, link = InvitationForm(request.POST) if request.POST else blank, None
    if form.is_valid():
        token = teams.invite(campaign=campaign, user=request.user, **form.cleaned_data)
        form, link = blank, link_to("invitation", token)
    context = {
        "form": form,
        "link": link,
        "roles": Role.choices,
        "memberships": campaign.memberships.select_related("user").order_by("id"),
        "invitations": open_invitations().filter(campaign=campaign),
    }
    return render(request, "managers/people.html", context)


@campaign_page()
@require_POST
def change_member(request: UserRequest, campaign: Campaign, member_id: int) -> HttpResponseBase:
    membership = get_object_or_404(campaign.memberships, id=member_id)
    role = None
    if "remove" not in request.POST:
        role = Role(InvitationForm.base_fields["role"].clean(request.POST.get("role")))
    teams.change_role(membership=membership, role=role, user=request.user)
    if role_in(campaign, request.user) != Role.MANAGER:
        return redirect("campaigns")
    return redirect("people", campaign.id)


@campaign_page()
@require_POST
def uninvite(request: UserRequest, campaign: Campaign, invitation_id: int) -> HttpResponseBase:
    invitation = get_object_or_404(campaign.invitations, id=invitation_id)
    teams.cancel_invitation(invitation=invitation, user=request.user)
    return redirect("people", campaign.id)
