"""The page that shows what is held about workers, and erases it."""

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from annotation.models import Campaign
from annotation.selectors.personal_data import Subject, holdings_of, person_named
from annotation.services.erasure import erase
from annotation.web.managers.access import UserRequest, campaign_page


class PersonForm(forms.Form):
    worker = forms.CharField(
        label=_("Worker"), help_text=_("A pseudonym such as w7, or a marketplace id.")
    )


@campaign_page()
def personal_data(request: UserRequest, campaign: Campaign) -> HttpResponseBase:
    """Everyone's data, or one worker's. The form posts, to keep marketplace ids out of URLs."""
    given = request.POST or request.GET
    form, subject = PersonForm(given if "worker" in given else None), Subject(campaign)
    if form.is_valid():
        try:
            subject = person_named(campaign, form.cleaned_data["worker"])
        except ValidationError as refusal:
            form.add_error("worker", refusal)
    if "erase" in request.POST and not form.errors:
        erase(subject=subject, user=request.user)
        messages.success(request, _("The personal data was erased from the database."))
        query = {"worker": subject.pseudonyms[0]} if subject.pseudonyms else None
        return redirect(reverse("personal-data", args=[campaign.id], query=query))
    context = {"form": form, "subject": subject}
    if not form.errors:
        context["held"] = holdings_of(subject)
    return render(request, "managers/personal_data.html", context)
