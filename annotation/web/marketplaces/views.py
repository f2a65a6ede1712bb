"""Ordering links, and reconciling what comes back."""

from contextlib import nullcontext
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.forms import BaseForm
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation import downloads
from annotation.models import Campaign, Study
from annotation.selectors import claims, orders, payouts
from annotation.selectors.launch import launch_checks
from annotation.selectors.progress import progress_of
from annotation.services.marketplaces import results
from annotation.services.marketplaces.files import on_disk
from annotation.services.marketplaces.orders import end_order, order_links, set_study
from annotation.web.managers.access import UserRequest, back, campaign_page
from annotation.web.marketplaces import forms
from annotation.web.refusals import showing_refusals
from nlp.formats.tables.csv_export import BOM

JOINS_SHOWN = 50


@campaign_page()
def marketplace(request: UserRequest, campaign: Campaign) -> HttpResponseBase:
    """The Marketplace page. It has four forms, each known by the value of its button."""
    checks, study = launch_checks(campaign), Study.objects.filter(campaign=campaign).first()
    sent = request.POST.get("form", "")
    ready, has_budget = all(check.passed for check in checks), campaign.budget is not None

    def given(name: str) -> dict[str, Any]:
        data = {"data": request.POST, "files": request.FILES} if name == sent else {}
        return {"auto_id": f"{name}-%s", **data}

    shown: dict[str, BaseForm] = {
        "yahoo": forms.YahooForm(ready=ready, has_budget=has_budget, **given("yahoo")),
        "links": forms.LinksForm(ready=ready, has_budget=has_budget, **given("links")),
        "study": forms.StudyForm(instance=study, **given("study")),
        "results": forms.ResultsForm(**given("results")),
    }
    study_link = study and orders.study_link(study)
    if sent in shown and shown[sent].is_valid():
        act = {"study": _set_study, "results": _reconcile}.get(sent, _order)
        with showing_refusals(shown[sent]):
            return act(request, campaign, shown[sent])
    to_order = orders.links_to_order(campaign)
    files = claims.result_files(campaign).annotate(rows=Count("claims__line", distinct=True))
    context = {
        "checks": checks,
        "forms": shown,
        "sent": sent,
        "sets_needed": progress_of(campaign).sets_needed,
        "outstanding": orders.links_outstanding(campaign),
        "to_order": to_order,
        "cost": to_order * campaign.price_per_set,
        "orders": [(order, orders.file_names(order)) for order in orders.orders_of(campaign)],
        "task_texts": orders.task_texts(campaign),
        "study_link": study_link,
        "files": files.order_by("-id"),
    }
    return render(request, "marketplaces/main.html", context, status=400 if sent else 200)


@campaign_page()
@require_POST
def change_order(request: UserRequest, campaign: Campaign, order_id: int) -> HttpResponseBase:
    order = get_object_or_404(campaign.orders, id=order_id)
    end_order(order=order, ended="end" in request.POST)
    return back(request, "orders")


@campaign_page()
def order_file(
    request: UserRequest, campaign: Campaign, order_id: int, part: int
) -> HttpResponseBase:
    return downloads.task_file(get_object_or_404(campaign.orders, id=order_id), part)


@campaign_page()
def payout(request: UserRequest, campaign: Campaign, file_id: int) -> HttpResponseBase:
    """A result file's report, and who would be joined by it."""
    file = get_object_or_404(claims.result_files(campaign), id=file_id)
    report, chosen = payouts.report_on(file), request.GET.get("status")
    rows = [row for row in report.payouts if row.status == chosen or not chosen]
    joins = report.pending_joins[:JOINS_SHOWN]
    context = {
        "tab": "marketplace",
        "file": file,
        "report": report,
        "counts": [(status, count) for status, count in report.counts.items() if count],
        "joins": [(join, claims.votes_lost_by(join)) for join in joins],
        "page": Paginator(rows, 100).get_page(request.GET.get("page")),
    }
    return render(request, "marketplaces/payout.html", context)


@campaign_page()
@require_POST
def join(request: UserRequest, campaign: Campaign, file_id: int) -> HttpResponseBase:
    file = get_object_or_404(claims.result_files(campaign), id=file_id)
    results.join_by(file=file, user=request.user)
    messages.success(request, _("The workers were joined. Removing this file undoes it."))
    return redirect("payout", campaign.id, file.id)


@campaign_page()
@require_POST
def remove_results(request: UserRequest, campaign: Campaign, file_id: int) -> HttpResponseBase:
    file = get_object_or_404(campaign.result_files, id=file_id)
    results.remove_results(file=file, user=request.user)
    messages.success(request, _("The result file was removed, with all its effects."))
    return redirect(reverse("marketplace", args=[campaign.id], fragment="results"))


@campaign_page()
def payout_csv(request: UserRequest, campaign: Campaign, file_id: int) -> HttpResponseBase:
    file = get_object_or_404(claims.result_files(campaign), id=file_id)
    text = BOM + "".join(payouts.payout_csv(payouts.report_on(file)))
    return downloads.attachment(text.encode(), f"darega-payout-{file.id}.csv")


def _order(request: UserRequest, campaign: Campaign, form: BaseForm) -> HttpResponseBase:
    given = form.cleaned_data
    with on_disk(given["template"]) if "template" in given else nullcontext() as template:
        order_links(
            campaign=campaign,
            user=request.user,
            rows=given["rows"],
            template=template,
            pass_phrase=given.get("pass_phrase", ""),
            over_budget=given.get("over_budget", False),
            orders_seen=given["orders_seen"],
        )
    return redirect(reverse("marketplace", args=[campaign.id], fragment="orders"))


def _set_study(request: UserRequest, campaign: Campaign, form: BaseForm) -> HttpResponseBase:
    set_study(campaign=campaign, **form.cleaned_data)
    return redirect(reverse("marketplace", args=[campaign.id], fragment="study"))


def _reconcile(request: UserRequest, campaign: Campaign, form: BaseForm) -> HttpResponseBase:
    with on_disk(form.cleaned_data["results"]) as (path, name):
        id_column = form.cleaned_data["id_column"]
        file, is_repeat = results.reconcile(
            campaign=campaign, user=request.user, path=path, name=name, id_column=id_column
        )
    if is_repeat:
        messages.info(request, _("These results were uploaded before, so nothing has changed."))
    return redirect("payout", campaign.id, file.id)
