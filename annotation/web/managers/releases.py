"""The pages that publish, download, share and delete releases."""

from collections import defaultdict

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponseBase, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe

from annotation.downloads import completed_file, release_file
from annotation.models import Campaign, Release, Role
from annotation.models.releases import Publication
from annotation.selectors.releases import (
    is_completed,
    public_link,
    public_releases,
    releases_for,
    typed_text_in,
    written_releases,
)
from annotation.services.releases import completing, publishing, sharing
from annotation.web.managers.access import UserRequest, campaign_page


class ReleaseForm(forms.Form):
    licence = Publication._meta.get_field("licence").formfield(
        required=False, widget=forms.Textarea({"rows": 2})
    )


class PublicationForm(forms.ModelForm):  # type: ignore[type-arg]
    typed_text_read = forms.BooleanField(label=_("I have read what the workers typed"))

    class Meta:
        model = Publication
        fields = ("licence", "citation")
        widgets = {"licence": forms.Textarea({"rows": 2}), "citation": forms.Textarea({"rows": 5})}

    def __init__(self, data: QueryDict | None, release: Release, has_typed_text: bool) -> None:
        publication = getattr(release, "publication", None)
        super().__init__(data, instance=publication or Publication(licence=release.licence))
        if release.licence:
            self.fields["licence"].disabled = True
            self.fields["licence"].help_text = _("As the release's data card states it.")
        if publication or not has_typed_text:
            del self.fields["typed_text_read"]


@campaign_page(Role.RESEARCHER)
def releases(request: UserRequest, campaign: Campaign) -> HttpResponseBase:
    listed = [
        (release, public_link(release), is_completed(release))
        for release in releases_for(campaign, request.role)
    ]
    form = ReleaseForm(initial={"licence": listed[0][0].licence if listed else ""})
    return render(request, "managers/releases.html", {"releases": listed, "form": form})


@campaign_page()
@require_POST
def publish(request: UserRequest, campaign: Campaign) -> HttpResponseBase:
    form = ReleaseForm(request.POST)
    if not form.is_valid():
        raise ValidationError(form.errors["licence"].as_data())
    publishing.publish(campaign=campaign, user=request.user, **form.cleaned_data)
    return redirect("releases", campaign.id)


@campaign_page(Role.RESEARCHER)
def download(request: UserRequest, campaign: Campaign, number: int) -> HttpResponseBase:
    return release_file(get_object_or_404(written_releases(campaign), number=number))


@campaign_page(Role.RESEARCHER)
def completed(request: UserRequest, campaign: Campaign, number: int) -> HttpResponseBase:
    """A POST has the completed KNP files written, and a GET downloads them."""
    release = get_object_or_404(written_releases(campaign), number=number)
    if request.method != "POST":
        return completed_file(release)
    completing.request_completion(release=release)
    return redirect(reverse("releases", args=[campaign.id], fragment=f"release-{number}"))


@campaign_page()
@require_POST
def delete(request: UserRequest, campaign: Campaign, number: int) -> HttpResponseBase:
    release = get_object_or_404(campaign.releases, number=number)
    publishing.delete_release(release=release, user=request.user)
    messages.success(request, _("Release %(number)s was deleted.") % {"number": number})
    return redirect("releases", campaign.id)


@campaign_page()
def share(request: UserRequest, campaign: Campaign, number: int) -> HttpResponseBase:
    """Make a release public, after showing all that workers typed in it, or private again."""
    release = get_object_or_404(written_releases(campaign), number=number)
    if "private" in request.POST:
        sharing.make_private(release=release, user=request.user)
        return redirect("releases", campaign.id)
    typists: dict[str, dict[str, None]] = defaultdict(dict)
    for typed in typed_text_in(release):
        typists[typed.text][typed.worker] = None
    form = PublicationForm(request.POST or None, release, has_typed_text=bool(typists))
    if form.is_valid():
        sharing.make_public(release=release, user=request.user, **form.cleaned_data)
        return redirect("releases", campaign.id)
    # The longest first, since those are likeliest to tell something about a person.
    typed_text = sorted(typists.items(), key=lambda pair: -len(pair[0]))
    context = {"tab": "releases", "release": release, "form": form, "typed_text": typed_text}
    return render(request, "managers/share.html", context)


@login_not_required
@require_safe
def public_release(request: HttpRequest, campaign_id: int, number: int) -> HttpResponseBase:
    release = get_object_or_404(public_releases(), campaign_id=campaign_id, number=number)
    context = {"release": release, "is_completed": is_completed(release)}
    return render(request, "release/public.html", context)


@login_not_required
@require_safe
def public_download(request: HttpRequest, campaign_id: int, number: int) -> HttpResponseBase:
    release = get_object_or_404(public_releases(), campaign_id=campaign_id, number=number)
    return completed_file(release) if "completed" in request.GET else release_file(release)
