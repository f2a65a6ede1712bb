"""Publishing, downloading and sharing releases."""

from django import forms
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from annotation.downloads import release_file
from annotation.models import Campaign, Role
from annotation.models.releases import Publication
from annotation.selectors.releases import (
    public_link,
    public_releases,
    releases_for,
    written_releases,
)
from annotation.services.releases import publishing, sharing
from annotation.web.managers.access import UserRequest, campaign_page


class PublicationForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Publication
        fields = ("licence", "citation")
        widgets = {"licence": forms.Textarea({"rows": 2}), "citation": forms.Textarea({"rows": 5})}


@campaign_page(Role.RESEARCHER)
def releases(request: UserRequest, campaign: Campaign) -> HttpResponseBase:
    listed = [(release, public_link(release)) for release in releases_for(campaign, request.role)]
    return render(request, "managers/releases.html", {"releases": listed})


@campaign_page()
@require_POST
def publish(request: UserRequest, campaign: Campaign) -> HttpResponseBase:
    publishing.publish(campaign=campaign, user=request.user)
    return redirect("releases", campaign.id)


@campaign_page(Role.RESEARCHER)
def download(request: UserRequest, campaign: Campaign, number: int) -> HttpResponseBase:
    release = get_object_or_404(written_releases(campaign), number=number)
    return release_file(release)


@campaign_page()
def share(request: UserRequest, campaign: Campaign, number: int) -> HttpResponseBase:
    release = get_object_or_404(written_releases(campaign), number=number)
    if "private" in request.POST:
        sharing.make_private(release=release, user=request.user)
        return redirect("releases", campaign.id)
    form = PublicationForm(request.POST or None, instance=getattr(release, "publication", None))
    if form.is_valid():
        sharing.make_public(release=release, user=request.user, **form.cleaned_data)
        return redirect("releases", campaign.id)
    context = {"tab": "releases", "release": release, "form": form}
    return render(request, "managers/share.html", context)


@login_not_required
@require_safe
def public_release(request: HttpRequest, campaign_id: int, number: int) -> HttpResponseBase:
    release = get_object_or_404(public_releases(), campaign_id=campaign_id, number=number)
    return render(request, "release/public.html", {"release": release})


@login_not_required
@require_safe
def public_download(request: HttpRequest, campaign_id: int, number: int) -> HttpResponseBase:
    release = get_object_or_404(public_releases(), campaign_id=campaign_id, number=number)
    return release_file(release)
