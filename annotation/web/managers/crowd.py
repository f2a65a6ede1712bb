"""The Workers page: who has worked and how well, and blocking or restoring them."""

from itertools import groupby
from typing import NamedTuple

from django.db.models import Case, Count, Exists, F, Max, OuterRef, QuerySet, When, Window
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from annotation.models import Campaign, VoteSet, Worker
from annotation.selectors.conduct import conduct_of
from annotation.services.voting import workers as services
from annotation.web.managers.access import UserRequest, back, campaign_page, page_of
from nlp.aggregation.screening import WINDOW, Conduct


class Row(NamedTuple):
    worker: Worker
    sets: int
    conduct: Conduct | None


class Group(NamedTuple):
    """Rows that stand together on the page: those of one address, or of workers without company."""

    rows: list[Row]
    at_address: int  # in the whole campaign; 0 if these workers share none
    all_blocked: bool


@campaign_page()
def worker_table(request: UserRequest, campaign: Campaign) -> HttpResponseBase:
    everyone = campaign.workers.filter(Exists(VoteSet.objects.filter(worker=OuterRef("id"))))
    counts = dict(everyone.values_list("state").annotate(Count("id")))
    workers = everyone
    if request.GET.get("state") in Worker.State.values:
        workers = workers.filter(state=request.GET["state"])
    if (number := request.GET.get("q", "").strip().lstrip("wWｗＷ")[:18]).isdecimal():
        workers = workers.filter(id=int(number))
    page = page_of(request, _by_address(workers), size=50)
    context = {
        "page": page,
        "groups": _groups(campaign, list(page), everyone),
        "counts": [(state, counts.get(state, 0)) for state in Worker.State],
        "window": WINDOW,
    }
    return render(request, "managers/workers.html", context)


@campaign_page()
@require_POST
def change_worker(request: UserRequest, campaign: Campaign, worker_id: int) -> HttpResponseBase:
    worker = get_object_or_404(campaign.workers, id=worker_id)
    if "block-address" in request.POST:
        services.block_address(worker=worker, user=request.user)
    elif "unblock-address" in request.POST:
        services.unblock_address(worker=worker, user=request.user)
    elif "restore" in request.POST:
        services.restore_worker(worker=worker, user=request.user)
    else:
        services.block_worker(worker=worker, user=request.user)
    return back(request, f"worker-{worker_id}")


def _by_address(workers: QuerySet[Worker]) -> QuerySet[Worker]:
    """Newest first, but with all those of one address beside the newest of them."""
    newest = Case(When(address="", then=F("id")), default=Window(Max("id"), F("address")))
    return workers.alias(newest=newest).order_by("-newest", "-id")


def _groups(campaign: Campaign, shown: list[Worker], everyone: QuerySet[Worker]) -> list[Group]:
    ids = [worker.id for worker in shown]
    conduct = conduct_of(campaign, ids)
    sets = VoteSet.objects.filter(worker__in=ids).values_list("worker").annotate(Count("code"))
    done = dict(sets)
    neighbours = everyone.filter(address__in={worker.address for worker in shown} - {""})
    sizes = dict(neighbours.values_list("address").annotate(Count("id")))
    unblocked = set(
        neighbours.exclude(state=Worker.State.BLOCKED).values_list("address", flat=True)
    )

    def shared_address(worker: Worker) -> str:
        return worker.address if sizes.get(worker.address, 0) > 1 else ""

    return [
        Group(
            rows=[Row(worker, done[worker.id], conduct.get(worker.id)) for worker in workers],
            at_address=sizes.get(address, 0),
            all_blocked=address not in unblocked,
        )
        for address, workers in groupby(shown, shared_address)
    ]
