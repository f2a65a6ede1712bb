"""The health page for monitors: 200 when all is well, and otherwise 503 with what is wrong."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from annotation.selectors.health import PARTS, faults_of


@login_not_required
@never_cache
def health(request: HttpRequest) -> JsonResponse:
    asked = set(request.GET.getlist("only")) or PARTS.keys()
    if not asked <= PARTS.keys():
        return JsonResponse({"detail": f"`only` is one of {', '.join(PARTS)}."}, status=400)
    faults = faults_of(part for part in PARTS if part in asked)
    report = {
        part: {"problem": fault.problem, "remedy": fault.remedy} if fault else "ok"
        for part, fault in faults.items()
    }
    response = JsonResponse(report, status=503 if any(faults.values()) else 200)
    response._has_been_logged = True  # type: ignore[attr-defined]  # a monitor would fill the log
    return response
