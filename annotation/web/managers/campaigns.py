"""The list of campaigns, and one campaign's overview and settings."""

from collections.abc import Callable, Iterator
from pathlib import PurePath
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import Count, Q, Sum
from django.http import HttpResponseBadRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from annotation.models import Campaign, Job, Role
from annotation.selectors.accounts import campaigns_of, may_create_campaigns
from annotation.selectors.decisions import Status, status_counts
from annotation.selectors.links import workers_link
from annotation.selectors.progress import progress_of
from annotation.selectors.sets import set_with_code
from annotation.services import campaigns, samples
from annotation.web.managers.access import UserRequest, campaign_page, creates_campaigns
from annotation.web.managers.texts import ReadingForm, upload_from
from annotation.web.tabs import home_of

SECTIONS = (
    (_("Votes and pay"), ("quota", "set_size", "price_per_set", "fee", "time_limit", "budget")),
    (_("Workers"), ("notice",)),
    (_("Decisions"), ("rule", "threshold", "confidence")),
    (_("Quality"), ("quality_control", "shared_network", "pass_mark", "sample_size", "seed")),
    (
        _("Questions from new uploads"),
        ("cases", "sentences", "cuts_dialogues", "following", "keep_speaker_names"),
    ),
)


class CampaignForm(forms.ModelForm):  # type: ignore[type-arg]
    cases = forms.MultipleChoiceField(
        label=_("Ask about"),
        choices=[("ガ", _("ガ (subject)")), ("ヲ", _("ヲ (object)")), ("ニ", _("ニ (goal)"))],
        initial=["ガ"],
        widget=forms.CheckboxSelectMultiple,
    )

    class Meta:
        model = Campaign
        fields = ("name", *(name for _title, names in SECTIONS for name in names))
        widgets = dict.fromkeys(
            ("notice", "guideline", "consent_text"), forms.Textarea({"rows": 3})
        )

    def sections(self) -> Iterator[tuple[Any, list[forms.BoundField]]]:
        return ((title, [self[name] for name in names]) for title, names in SECTIONS)

    def submit(self, service: Callable[..., Campaign], **arguments: Any) -> Campaign | None:
        if not self.is_valid():
            return None
        try:
            return service(**arguments, **self.cleaned_data)
        except ValidationError as refusal:
            self.add_error(None, refusal)
            return None


class NewCampaignForm(CampaignForm):
    name = forms.CharField(
        label=_("name"), required=False, help_text=_("Leave empty to use the file's name.")
    )

    def clean_name(self) -> str:
        file_name = getattr(self.files.get("files"), "name", "")
        if name := self.cleaned_data["name"] or PurePath(file_name).stem[:100]:
            return name
        raise ValidationError(_("Choose a file, or give the campaign a name."))


def campaign_list(request: UserRequest) -> HttpResponseBase:
    asked = Q(questions__asked=True)
    listed = campaigns_of(request.user).annotate(
        question_count=Count("questions", filter=asked),
        votes=Sum("questions__counted", filter=asked, default=0),
        votes_wanted=Sum("questions__quota", filter=asked, default=1),
    )
    context = {
        "campaigns": [(c, Role(c.role), home_of(c.id, c.role)) for c in listed],  # type: ignore[attr-defined]
        "may_create": may_create_campaigns(request.user),
    }
    return render(request, "managers/campaigns.html", context)


@creates_campaigns
def new_campaign(request: UserRequest) -> HttpResponseBase:
    def create(**settings: Any) -> Campaign:
        campaign = campaigns.create_campaign(user=request.user, **settings)
        try:
            if request.FILES:
                upload_from(request, campaign)
        except ValidationError:
            campaign.delete()  # a transaction would lock SQLite while large files are copied
            raise
        return campaign

    form = NewCampaignForm(request.POST or None, request.FILES or None)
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
    counts = status_counts(campaign)
    context = {
        "progress": progress_of(campaign),
        "labels": counts[Status.ACCEPTED],
        "unsettled": counts[Status.UNDECIDED] + counts[Status.OTHER],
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


@campaign_page()
def settings(request: UserRequest, campaign: Campaign) -> HttpResponseBase:
    # A form writes into its instance, and the page around it must keep showing what is saved.
    form = CampaignForm(request.POST or None, instance=Campaign.objects.get(id=campaign.id))
    if form.submit(campaigns.change_settings, campaign=campaign, user=request.user):
        messages.success(request, _("The settings are saved."))
        return redirect("settings", campaign.id)
    return render(request, "managers/settings.html", {"form": form})
