"""The Models pages: training, comparing and trying a campaign's models."""

from django.core.exceptions import ValidationError
from django.forms import BaseForm
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.downloads import zip_of
from annotation.models import Campaign, Prediction, Role, Task, TrainedModel
from annotation.selectors import comparison
from annotation.selectors.training import finished_models, may_change, models_of, usual_role_model
from annotation.services.training import corpora, predictions, trainings
from annotation.web.managers.access import UserRequest, back, campaign_page
from annotation.web.refusals import showing_refusals
from annotation.web.training import forms
from annotation.web.training.curves import curves
from annotation.web.training.drawing import drawing_of

PAGES = {Task.ARGUMENTS.value: "models", Task.ROLES.value: "role-models"}


@campaign_page(Role.RESEARCHER)
def model_list(request: UserRequest, campaign: Campaign, task: Task) -> HttpResponseBase:
    form = forms.TrainingForm(request.POST or None, campaign=campaign, task=task)
    if form.is_valid():
        with showing_refusals(form):
            model = trainings.start_training(
                campaign=campaign, user=request.user, task=task, **form.cleaned_data
            )
            return redirect("model", campaign.id, model.id)
    models = list(models_of(campaign).filter(task=task))
    split = "dev" if request.GET.get("split") == "dev" else "test"
    files = campaign.corpora.filter(task=task).select_related("job").order_by("-id")
    context = {
        "tab": "models",
        "task": task,
        "form": form,
        "models": models,
        "is_busy": not all(model.job.finished for model in models),
        "split": split,
        "tables": comparison.tables_of(reversed(models), split),
        "corpora": [(corpus, may_change(corpus, request.user)) for corpus in files],
    }
    return render(request, "training/list.html", context)


@campaign_page(Role.RESEARCHER)
@require_POST
def upload_corpus(request: UserRequest, campaign: Campaign) -> HttpResponseBase:
    task = Task.ROLES if request.POST.get("task") == Task.ROLES else Task.ARGUMENTS
    if not (files := request.FILES.getlist("files")):
        raise ValidationError(_("Choose at least one file."))
    for file in files:
        corpora.upload_corpus(
            campaign=campaign, user=request.user, task=task, name=file.name or "", content=file
        )
    return redirect(PAGES[task], campaign.id)


@campaign_page(Role.RESEARCHER)
@require_POST
def remove_corpus(request: UserRequest, campaign: Campaign, corpus_id: int) -> HttpResponseBase:
    corpus = get_object_or_404(campaign.corpora, id=corpus_id)
    corpora.remove_corpus(corpus=corpus, user=request.user)
    return redirect(PAGES[corpus.task], campaign.id)


@campaign_page(Role.RESEARCHER)
def one_model(request: UserRequest, campaign: Campaign, model_id: int) -> HttpResponseBase:
    """A model's training while that lasts, and then its scores and a form to try it."""
    model = get_object_or_404(models_of(campaign), id=model_id)
    latest = model.predictions.filter(user=request.user).select_related("job").last()
    form = _trial_form(request, model, latest)
    if form.is_valid():
        given = {"examples": [form.cleaned_data]} if model.task == Task.ROLES else form.cleaned_data
        with showing_refusals(form):
            predictions.ask(model=model, user=request.user, **given)
            return redirect("model", campaign.id, model.id)
    context = {
        "tab": "models",
        "task": model.task,
        "model": model,
        "may_change": may_change(model, request.user),
        "curves": curves(model.progress),
        "scores": _scores(model),
        "form": form,
        "prediction": latest,
        "drawing": latest and latest.text and drawing_of(latest.text, latest.results or []),
    }
    return render(request, "training/model.html", context)


@campaign_page(Role.RESEARCHER)
@require_POST
def change_model(request: UserRequest, campaign: Campaign, model_id: int) -> HttpResponseBase:
    model = get_object_or_404(models_of(campaign), id=model_id)
    if "remove" in request.POST:
        trainings.remove_model(model=model, user=request.user)
        return redirect(PAGES[model.task], campaign.id)
    change = trainings.resume_training if "resume" in request.POST else trainings.cancel_training
    change(model=model, user=request.user)
    return back(request)


@campaign_page(Role.RESEARCHER)
def download(request: UserRequest, campaign: Campaign, model_id: int) -> HttpResponseBase:
    return zip_of(get_object_or_404(finished_models(campaign), id=model_id))


def _trial_form(request: UserRequest, model: TrainedModel, latest: Prediction | None) -> BaseForm:
    """The form of Try it, filled as the user last sent it."""
    sent = request.POST or None
    if model.task == Task.ROLES:
        return forms.ExampleForm(sent, initial=latest.examples[0] if latest else None)
    if latest:
        initial = {"text": latest.text, "role_model": latest.role_model}
    else:
        initial = {"role_model": usual_role_model(model.campaign, request.user)}
    return forms.TextAndRolesForm(sent, campaign=model.campaign, initial=initial)


def _scores(model: TrainedModel) -> list[tuple[str, list[float | None]]]:
    scores = [(split, comparison.scores_of(model, split)) for split in comparison.SPLITS]
    return [(split, row) for split, row in scores if any(score is not None for score in row)]
