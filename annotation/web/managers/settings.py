"""The Settings page: a campaign's settings, and archiving or deleting it."""

from collections.abc import Callable, Iterator
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponseBase, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from annotation.models import Campaign
from annotation.selectors.contents import contents_of, holds_work
from annotation.services import campaigns, deletion
from annotation.web.managers.access import UserRequest, campaign_page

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
FIELDS = ["name", *(name for _title, names in SECTIONS for name in names)]


class CampaignForm(forms.Form):
    """Passes on only what the user changed, so that a stale page undoes nobody's change.

    The service validates, since it alone knows the present values of the other settings.
    """

    cases = forms.MultipleChoiceField(
        label=_("Ask about"),
        choices=[("ガ", _("ガ (subject)")), ("ヲ", _("ヲ (object)")), ("ニ", _("ニ (goal)"))],
        widget=forms.CheckboxSelectMultiple,
    )

    def __init__(self, campaign: Campaign, data: QueryDict | None) -> None:
        super().__init__(data, initial=forms.model_to_dict(campaign, FIELDS))
        self.fields = forms.fields_for_model(Campaign, FIELDS) | self.fields
        self.fields["notice"].widget.attrs["rows"] = 3
        self.fields["fee"].required = False
        for name, field in self.fields.items():
            # A script may leave out what the page showed; it is then compared with what is saved.
            field.show_hidden_initial = (
                not self.is_bound or self.add_initial_prefix(name) in self.data
            )

    def clean_fee(self) -> float:
        return self.cleaned_data["fee"] or 0

    def sections(self) -> Iterator[tuple[Any, list[forms.BoundField]]]:
        return ((title, [self[name] for name in names]) for title, names in SECTIONS)

    def submit(self, service: Callable[..., Campaign], **arguments: Any) -> Campaign | None:
        """Call the service with the changes. If it refuses, show why and return None."""
        if not self.is_valid():
            return None
        try:
            changes = {name: self.cleaned_data[name] for name in self.changed_data}
            return service(**arguments, **changes)
        except ValidationError as refusal:
            self.add_error(None, refusal)
            return None


@campaign_page()
def settings(request: UserRequest, campaign: Campaign) -> HttpResponseBase:
    form = CampaignForm(campaign, request.POST or None)
    if form.submit(campaigns.change_settings, campaign=campaign, user=request.user):
        messages.success(request, _("The settings are saved."))
        return redirect("settings", campaign.id)
    return render(request, "managers/settings.html", {"form": form})


@campaign_page()
@require_POST
def archive(request: UserRequest, campaign: Campaign) -> HttpResponseBase:
    archived = "restore" not in request.POST
    campaigns.set_archived(campaign=campaign, user=request.user, archived=archived)
    if not archived:
        return redirect("overview", campaign.id)
    messages.success(request, _("“%(name)s” is archived.") % {"name": campaign.name})
    return redirect("campaigns")


@campaign_page()
def delete(request: UserRequest, campaign: Campaign) -> HttpResponseBase:
    """Say what would go, and delete it when that is confirmed."""
    if request.method == "POST":
        typed_name = request.POST.get("name", "")
        deletion.delete_campaign(campaign=campaign, user=request.user, typed_name=typed_name)
        messages.success(request, _("“%(name)s” is deleted.") % {"name": campaign.name})
        return redirect("campaigns")
    context = {
        "tab": "settings",
        "contents": contents_of(campaign),
        "asks_name": holds_work(campaign),
    }
    return render(request, "managers/delete.html", context)
