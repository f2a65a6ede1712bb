"""Ordering links, and reconciling what comes back."""

from contextlib import nullcontext
from io import BytesIO
from typing import Any

from django.contrib import messages
from django.db.models import Count
from django.forms import BaseForm
from django.http import FileResponse, Http404, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.models import Campaign, Study
from annotation.selectors import orders, payouts
from annotation.selectors.launch import launch_checks
from annotation.selectors.progress import progress_of
from annotation.services.marketplaces import orders as ordering
from annotation.services.marketplaces.results import reconcile
from annotation.web.managers.access import UserRequest, back, campaign_page, page_of
from annotation.web.marketplaces import forms
from nlp.formats.tables.csv_export import BOM


@campaign_page()
def marketplace(request: UserRequest, campaign: Campaign) -> HttpResponseBase:
    """Four forms, each known by the name of its button."""
    checks, study = launch_checks(campaign), Study.objects.filter(campaign=campaign).first()
    sent = request.POST.get("form", "")
    ready = all(check.passed for check in checks)

    def given(name: str) -> dict[str, Any]:
        data = {"data": request.POST, "files": request.FILES} if name == sent else {}
        return {"auto_id": f"{name}-%s", **data}

    shown: dict[str, BaseForm] = {
        "yahoo": forms.YahooForm(ready=ready, **given("yahoo")),
        "links": forms.LinksForm(ready=ready, **given("links")),
        "study": forms.StudyForm(instance=study, **given("study")),
        "results": forms.ResultsForm(**given("results")),
    }
    study_link = study and orders.study_link(study)
    if sent in shown and shown[sent].is_valid():
        act = {"study": _set_study, "results": _reconcile}.get(sent, _order)
        with forms.showing_refusals(shown[sent]):
            return act(request, campaign, shown[sent])
    to_order = orders.links_to_order(campaign)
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
        "files": campaign.result_files.annotate(rows=Count("claims")).order_by("-id"),
    }
    return render(request, "marketplaces/main.html", context, status=400 if sent else 200)


@campaign_page()
@require_POST
def change_order(request: UserRequest, campaign: Campaign, order_id: int) -> HttpResponseBase:
    order = get_object_or_404(campaign.orders, id=order_id)
    ordering.end_order(order=order, ended="end" in request.POST)
    return back(request, "orders")


@campaign_page()
def order_file(
    request: UserRequest, campaign: Campaign, order_id: int, part: int
) -> HttpResponseBase:
    order = get_object_or_404(campaign.orders, id=order_id)
    names = orders.file_names(order)
    if not 1 <= part <= len(names):
        raise Http404
    return _download(orders.order_file(order, part), names[part - 1])


@campaign_page()
def payout(request: UserRequest, campaign: Campaign, file_id: int) -> HttpResponseBase:
    file = get_object_or_404(campaign.result_files, id=file_id)
    claims, totals = payouts.judged_claims(file), payouts.totals_of(file)
    if request.GET.get("status") in payouts.Status.values:
        claims = claims.filter(status=request.GET["status"])
    page = page_of(request, claims, size=100)
    context = {
        "tab": "marketplace",
        "file": file,
        "totals": totals,
        "counts": [(status, totals[status]) for status in payouts.Status],
        "page": page,
        "payouts": [payouts.payout_of(claim) for claim in page],
    }
    return render(request, "marketplaces/payout.html", context)


@campaign_page()
def payout_csv(request: UserRequest, campaign: Campaign, file_id: int) -> HttpResponseBase:
    file = get_object_or_404(campaign.result_files, id=file_id)
    text = BOM + "".join(payouts.payout_csv(file))
    return _download(text.encode(), f"darega-payout-{file.id}.csv")


def _order(request: UserRequest, campaign: Campaign, form: BaseForm) -> HttpResponseBase:
    given = form.cleaned_data
    with forms.on_disk(given["template"]) if "template" in given else nullcontext() as template:
        ordering.order_links(
            campaign=campaign,
            rows=given["rows"],
            template=template,
            pass_phrase=given.get("pass_phrase", ""),
            orders_seen=given["orders_seen"],
        )
    return redirect(reverse("marketplace", args=[campaign.id], fragment="orders"))


def _set_study(request: UserRequest, campaign: Campaign, form: BaseForm) -> HttpResponseBase:
    ordering.set_study(campaign=campaign, **form.cleaned_data)
    return redirect(reverse("marketplace", args=[campaign.id], fragment="study"))


def _reconcile(request: UserRequest, campaign: Campaign, form: BaseForm) -> HttpResponseBase:
    earlier = set(campaign.result_files.values_list("id", flat=True))
    with forms.on_disk(form.cleaned_data["results"]) as (path, name):
        id_column = form.cleaned_data["id_column"]
        file = reconcile(
            campaign=campaign, user=request.user, path=path, name=name, id_column=id_column
        )
    if file.id in earlier:
        messages.info(request, _("These results were uploaded before, so nothing has changed."))
    return redirect("payout", campaign.id, file.id)


def _download(content: bytes, name: str) -> HttpResponseBase:
    return FileResponse(BytesIO(content), as_attachment=True, filename=name)
