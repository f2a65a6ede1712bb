"""The pages of suggestions, and of the question order that follows from them."""

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.downloads import attachment
from annotation.models import Campaign, Role
from annotation.selectors import suggestions as selectors
from annotation.selectors.questions import questions_of
from annotation.selectors.training import latest_ranking, may_change
from annotation.services.training import ordering, suggestions
from annotation.web.managers.access import UserRequest, campaign_page
from annotation.web.refusals import showing_refusals
from annotation.web.training import forms


@campaign_page(Role.RESEARCHER)
def suggestion_list(request: UserRequest, campaign: Campaign) -> HttpResponseBase:
    """The campaign's sets, and a form each to add one from a model and from a file."""
    sent_file = "upload" in request.POST
    by_model = forms.ModelSuggestionsForm(
        request.POST if request.POST and not sent_file else None, user=request.user
    )
    by_file = forms.FileSuggestionsForm(
        request.POST if sent_file else None,
        request.FILES if sent_file else None,
        auto_id="upload_%s",  # both forms have a name
    )
    if by_model.is_valid():
        with showing_refusals(by_model):
            given = by_model.cleaned_data
            suggestions.suggest_by_model(campaign=campaign, user=request.user, **given)
            return redirect("suggestions", campaign.id)
    if by_file.is_valid():
        with showing_refusals(by_file):
            file, name = by_file.cleaned_data["file"], by_file.cleaned_data["name"]
            suggestions.suggest_by_file(
                campaign=campaign, user=request.user, file_name=file.name, content=file, name=name
            )
            return redirect("suggestions", campaign.id)
    context = {
        "tab": "models",
        "page": "suggestions",
        "by_model": by_model,
        "by_file": by_file,
        "questions": questions_of(campaign).count(),
        "sets": [
            (each, selectors.answers_of(each).count(), may_change(each, request.user))
            for each in selectors.sets_of(campaign)
        ],
        "assisting": selectors.assisting_set(campaign),
        "measured": selectors.measured_skill(campaign),
    }
    return render(request, "training/suggestions.html", context)


@campaign_page()
@require_POST
def assist(request: UserRequest, campaign: Campaign, set_id: int) -> HttpResponseBase:
    suggestion_set = get_object_or_404(selectors.sets_of(campaign), id=set_id)
    suggestions.let_assist(suggestion_set=suggestion_set, user=request.user)
    return redirect("suggestions", campaign.id)


@campaign_page(Role.RESEARCHER)
@require_POST
def remove(request: UserRequest, campaign: Campaign, set_id: int) -> HttpResponseBase:
    suggestion_set = get_object_or_404(selectors.sets_of(campaign), id=set_id)
    suggestions.remove_suggestions(suggestion_set=suggestion_set, user=request.user)
    return redirect("suggestions", campaign.id)


@campaign_page(Role.RESEARCHER)
def download(request: UserRequest, campaign: Campaign, set_id: int) -> HttpResponseBase:
    suggestion_set = get_object_or_404(selectors.sets_of(campaign), id=set_id)
    return attachment(selectors.suggestions_csv(suggestion_set), f"suggestions-{set_id}.csv")


@campaign_page()
def question_order(request: UserRequest, campaign: Campaign) -> HttpResponseBase:
    form = forms.RankingForm(request.POST or None, campaign=campaign, user=request.user)
    if form.is_valid():
        ordering.rank_questions(campaign=campaign, user=request.user, by=form.cleaned_data["model"])
        return redirect("question-order", campaign.id)
    context = {"tab": "models", "page": "order", "form": form, "ranking": latest_ranking(campaign)}
    return render(request, "training/order.html", context)
