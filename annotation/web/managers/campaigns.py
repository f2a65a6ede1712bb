"""The list of campaigns, creating one, and a campaign's Overview."""

from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpResponseBadRequest, HttpResponseBase, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from annotation.models import Campaign, Job, Role
from annotation.selectors.accounts import campaigns_of, may_create_campaigns
from annotation.selectors.addresses import held_back_by_addresses
from annotation.selectors.decisions import Status, awaiting_review, status_counts
from annotation.selectors.links import workers_link
from annotation.selectors.progress import progress_of, totals_by_campaign
from annotation.selectors.sets import set_with_code
from annotation.selectors.times import working_time
from annotation.services import campaigns, deletion, samples
from annotation.web.managers.access import UserRequest, campaign_page, creates_campaigns
from annotation.web.managers.reading import ReadingForm
from annotation.web.managers.settings import CampaignForm
from annotation.web.managers.texts import upload_from
from annotation.web.tabs import home_of


class NewCampaignForm(CampaignForm):
    def __init__(self, data: QueryDict | None) -> None:
        super().__init__(Campaign(), data)
        name = self.fields["name"]
        name.required, name.help_text = False, _("Leave empty to use the file's name.")


def campaign_list(request: UserRequest) -> HttpResponseBase:
    shows_archive = "archived" in request.GET
    mine = campaigns_of(request.user)
    listed = list(mine.filter(archived=shows_archive))
    totals = totals_by_campaign(listed)
    context = {
        "campaigns": [(c, Role(c.role), home_of(c.id, c.role), totals.get(c.id)) for c in listed],  # type: ignore[attr-defined]
        "shows_archive": shows_archive,
        "archived": mine.filter(archived=True).count(),
        "may_create": may_create_campaigns(request.user),
    }
    return render(request, "managers/campaigns.html", context)


@creates_campaigns
def new_campaign(request: UserRequest) -> HttpResponseBase:
    def create(name: str = "", **changes: Any) -> Campaign:
        file_names = [file.name or "" for file in request.FILES.getlist("files")]
        if not name and not file_names:
            raise ValidationError({"name": _("Choose a file, or give the campaign a name.")})
        name = name or campaigns.name_after_files(file_names)
        # The threshold stands as it is shown, and is not the service's half of the votes.
        settings = {"threshold": form.cleaned_data["threshold"], **changes}
        campaign = campaigns.create_campaign(user=request.user, name=name, **settings)
        if file_names:
            with deletion.deleted_on_failure(campaign):
                upload_from(request, campaign)
        return campaign

    form = NewCampaignForm(request.POST or None)
    if campaign := form.submit(create):
        return redirect("texts", campaign.id)
    return render(request, "managers/new_campaign.html", {"form": form, "reading": ReadingForm()})


@creates_campaigns
@require_POST
def new_sample(request: UserRequest) -> HttpResponseBase:
    create = samples.create_simulated if "simulated" in request.POST else samples.create_sample
    return redirect("overview", create(user=request.user).id)


@campaign_page()
def overview(request: UserRequest, campaign: Campaign) -> HttpResponseBase:
    shown = [Job.Kind.IMPORT, Job.Kind.SIMULATE]
    context = {
        "progress": progress_of(campaign),
        "labels": status_counts(campaign)[Status.ACCEPTED],
        "unsettled": awaiting_review(campaign).exists(),
        "working_time": working_time(campaign),
        "held_back": held_back_by_addresses(campaign),
        "link": workers_link(campaign),
        "job": campaign.jobs.filter(kind__in=shown, state__in=Job.UNFINISHED).first(),
    }
    if code := request.POST.get("code"):
        context |= {"code": code, "found": set_with_code(campaign, code)}
    return render(request, "managers/overview.html", context)


@campaign_page()
@require_POST
def change_state(request: UserRequest, campaign: Campaign) -> HttpResponseBase:
    if request.POST.get("state") not in Campaign.State.values:
        return HttpResponseBadRequest()
    state = Campaign.State(request.POST["state"])
    campaigns.set_state(campaign=campaign, user=request.user, state=state)
    return redirect("overview", campaign.id)
