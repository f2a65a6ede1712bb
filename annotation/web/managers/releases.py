"""Publishing and downloading releases."""

from django.http import FileResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.models import Campaign, Role
from annotation.services import releasing
from annotation.web.managers.access import UserRequest, campaign_page


@campaign_page(Role.RESEARCHER)
def releases(request: UserRequest, campaign: Campaign) -> HttpResponseBase:
    listed = campaign.releases.select_related("job").order_by("-number")
    return render(request, "managers/releases.html", {"releases": listed})


@campaign_page()
@require_POST
def publish(request: UserRequest, campaign: Campaign) -> HttpResponseBase:
    releasing.publish(campaign=campaign, user=request.user)
    return redirect("releases", campaign.id)


@campaign_page(Role.RESEARCHER)
def download(request: UserRequest, campaign: Campaign, number: int) -> HttpResponseBase:
    release = get_object_or_404(campaign.releases.exclude(sha256=""), number=number)
    return FileResponse(release.path.open("rb"), as_attachment=True)
