"""The People page: a campaign's members and invitations."""

from django import forms
from django.contrib.auth.models import User
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation.models import Campaign, Invitation, Role
from annotation.selectors.accounts import invitation_for, open_invitations, role_in
from annotation.selectors.links import link_to
from annotation.services import teams
from annotation.web.managers.access import UserRequest, campaign_page
from annotation.web.managers.new_secrets import new_secret, secret_to_show


class InvitationForm(forms.ModelForm):  # type: ignore[type-arg]
    role = forms.ChoiceField(label=_("Role"), choices=Role.choices)

    class Meta:
        model = Invitation
        fields = ("note", "role")


@campaign_page()
@never_cache
def people(request: UserRequest, campaign: Campaign) -> HttpResponseBase:
    form = InvitationForm(request.POST or None, initial={"role": Role.REVIEWER})
    if form.is_valid():
        token, showing = new_secret(request)
        teams.invite(campaign=campaign, user=request.user, token=token, **form.cleaned_data)
        return showing
    token = secret_to_show(request)
    members = campaign.memberships.filter(user__is_superuser=False)
    context = {
        "form": form,
        "link": link_to("invitation", token) if invitation_for(token) else None,
        "administrators": User.objects.filter(is_superuser=True).order_by("id"),
        "roles": Role.choices,
        "memberships": members.select_related("user").order_by("id"),
        "invitations": open_invitations().filter(campaign=campaign),
    }
    return render(request, "managers/people.html", context)


@campaign_page()
@require_POST
def change_member(request: UserRequest, campaign: Campaign, member_id: int) -> HttpResponseBase:
    membership = get_object_or_404(campaign.memberships, id=member_id)
    if "remove" in request.POST:
        teams.remove_member(membership=membership, user=request.user)
    else:
        role = Role(InvitationForm.base_fields["role"].clean(request.POST.get("role")))
        teams.change_role(membership=membership, role=role, user=request.user)
    if role_in(campaign, request.user) != Role.MANAGER:
        return redirect("campaigns")
    return redirect("people", campaign.id)


@campaign_page()
@require_POST
def uninvite(request: UserRequest, campaign: Campaign, invitation_id: int) -> HttpResponseBase:
    invitation = get_object_or_404(campaign.invitations, id=invitation_id, used_by=None)
    teams.cancel_invitation(invitation=invitation, user=request.user)
    return redirect("people", campaign.id)
