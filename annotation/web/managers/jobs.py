"""A job's progress, for the pages that wait for it."""

from django.core.exceptions import PermissionDenied
from django.http import HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404

from annotation.models import Campaign, Job, Role
from annotation.selectors.jobs import lacks_runner
from annotation.web.managers.access import UserRequest, campaign_page

RESEARCHERS_KINDS = (Job.Kind.CORPUS, Job.Kind.COMPLETE, Job.Kind.SUGGEST, *Job.TRAINING_KINDS)


@campaign_page(Role.RESEARCHER)
def job_progress(request: UserRequest, campaign: Campaign, job_id: int) -> HttpResponseBase:
    job = get_object_or_404(campaign.jobs, id=job_id)
    if request.role == Role.RESEARCHER and job.kind not in RESEARCHERS_KINDS:
        raise PermissionDenied
    return JsonResponse(
        {"finished": job.finished, "progress": job.progress, "lacksRunner": lacks_runner(job)}
    )
