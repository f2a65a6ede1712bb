"""A job's progress, for the pages that wait for it."""

from django.http import HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404

from annotation.models import Campaign
from annotation.selectors.jobs import lacks_runner
from annotation.web.managers.access import UserRequest, campaign_page


@campaign_page()
def job_progress(request: UserRequest, campaign: Campaign, job_id: int) -> HttpResponseBase:
    job = get_object_or_404(campaign.jobs, id=job_id)
    return JsonResponse(
        {"finished": job.finished, "progress": job.progress, "lacksRunner": lacks_runner(job)}
    )
