"""The table of workers, and blocking one."""

from django.db.models import Count, Exists, OuterRef
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from annotation.models import Campaign, VoteSet, Worker
from annotation.selectors.conduct import conduct_of
from annotation.services.voting.workers import block_worker, restore_worker
from annotation.web.managers.access import UserRequest, back, campaign_page, page_of


@campaign_page()
def worker_table(request: UserRequest, campaign: Campaign) -> HttpResponseBase:
    workers = campaign.workers.filter(Exists(VoteSet.objects.filter(worker=OuterRef("id"))))
    counts = dict(workers.values_list("state").annotate(Count("id")))
    if request.GET.get("state") in Worker.State.values:
        workers = workers.filter(state=request.GET["state"])
    if (number := request.GET.get("q", "").strip().lstrip("wW")[:18]).isdecimal():
        workers = workers.filter(id=int(number))
    page = page_of(request, workers.order_by("-id"), size=50)
    ids = [worker.id for worker in page]
    conduct = conduct_of(campaign, ids)
    done = VoteSet.objects.filter(worker__in=ids).values_list("worker").annotate(Count("code"))
    sets = dict(done)
    context = {
        "page": page,
        "rows": [(w, sets[w.id], conduct.get(w.id), None) for w in page],
        "counts": [(state, counts.get(state, 0)) for state in Worker.State],
    }
    return render(request, "managers/workers.html", context)


@campaign_page()
@require_POST
def change_worker(request: UserRequest, campaign: Campaign, worker_id: int) -> HttpResponseBase:
    change = restore_worker if "restore" in request.POST else block_worker
    change(worker=get_object_or_404(campaign.workers, id=worker_id), user=request.user)
    return back(request, f"worker-{worker_id}")
