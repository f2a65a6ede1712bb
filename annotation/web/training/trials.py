"""What the first page lets a newcomer try: resolving a text, and a simulated campaign."""

from django.http import HttpResponseBase
from django.shortcuts import redirect, render

from annotation.selectors.simulations import Crowd
from annotation.services.campaigns import name_after_files
from annotation.services.simulations import start_simulation
from annotation.services.training.predictions import resolve_now
from annotation.web.managers.access import UserRequest, creates_campaigns
from annotation.web.refusals import showing_refusals
from annotation.web.training import forms
from annotation.web.training.drawing import drawing_of


def resolve(request: UserRequest) -> HttpResponseBase:
    """Show a pasted text with the built-in resolver's arguments. Nothing is stored."""
    form, drawing = forms.TextForm(request.POST or None), None
    if form.is_valid():
        with showing_refusals(form):
            text = form.cleaned_data["text"]
            drawing = drawing_of(text, resolve_now(text))
    return render(request, "training/resolve.html", {"form": form, "drawing": drawing})


@creates_campaigns
def simulate(request: UserRequest) -> HttpResponseBase:
    """Let simulated workers answer an expert corpus's questions, under a chosen rule."""
    form = forms.SimulationForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        with showing_refusals(form):
            file = form.cleaned_data.pop("corpus")
            upload = start_simulation(
                user=request.user,
                files=[(file.name, file)],
                crowd=Crowd(spammers=form.cleaned_data.pop("spammers") / 100),
                name=name_after_files([file.name]),
                **form.cleaned_data,
            )
            return redirect("overview", upload.campaign_id)
    return render(request, "training/simulate.html", {"form": form})
