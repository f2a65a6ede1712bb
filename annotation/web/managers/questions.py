"""The Questions page: previewing questions, and excluding some before they are paid for."""

from django.contrib import messages
from django.contrib.humanize.templatetags.humanize import intcomma
from django.db.models import Count, Q
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.models import Campaign
from annotation.selectors.questions import EXCLUDED, built_questions
from annotation.selectors.search import by_predicate, found_by, listed
from annotation.services.texts import selection
from annotation.web.managers.access import UserRequest, back, campaign_page, page_of
from annotation.web.managers.log import worded_details
from annotation.web.managers.search import search_in
from annotation.web.workers.answers import read_form


@campaign_page()
def preview(request: UserRequest, campaign: Campaign) -> HttpResponseBase:
    search = search_in(request.GET)
    found = found_by(search, built_questions(campaign))
    view = request.GET.get("view")
    steps = campaign.exclusions.defer("question_ids").order_by("-id")
    context = {
        "search": search,
        "counts": found.aggregate(
            found=Count("id"),
            to_exclude=Count("id", filter=~EXCLUDED),
            to_include=Count("id", filter=Q(excluded=True)),
        ),
        "steps": [(step, worded_details(step.search)) for step in steps],
    }
    if view == "predicates":
        context["page"] = context["groups"] = page_of(request, by_predicate(found), size=50)
    else:
        page = page_of(request, listed(found, by_doubt=view == "doubt"), size=10)
        context |= {"page": page, "fields": read_form(list(page))}
    return render(request, "managers/questions.html", context)


@campaign_page()
@require_POST
def exclude(request: UserRequest, campaign: Campaign, question_id: int) -> HttpResponseBase:
    """Exclude or include one question, or its document."""
    question = get_object_or_404(campaign.questions, id=question_id)
    target = question.document if "document" in request.POST else question
    selection.set_excluded(target=target, excluded="include" not in request.POST, user=request.user)
    return back(request, f"question-{question.id}")


@campaign_page()
@require_POST
def exclude_found(request: UserRequest, campaign: Campaign) -> HttpResponseBase:
    """Exclude or include all that the search in the address finds."""
    search = search_in(request.GET)
    if "include" in request.POST:
        included = selection.include_found(campaign=campaign, search=search, user=request.user)
        return _say_included(request, included)
    exclusion = selection.exclude_found(campaign=campaign, search=search, user=request.user)
    message = _("Questions excluded: %(questions)s.") % {"questions": intcomma(exclusion.size)}
    messages.success(request, message)
    return back(request)


@campaign_page()
@require_POST
def undo_exclusion(request: UserRequest, campaign: Campaign, exclusion_id: int) -> HttpResponseBase:
    exclusion = get_object_or_404(campaign.exclusions, id=exclusion_id)
    return _say_included(request, selection.undo_exclusion(exclusion=exclusion, user=request.user))


def _say_included(request: UserRequest, included: int) -> HttpResponseBase:
    message = _("Questions included again: %(questions)s.") % {"questions": intcomma(included)}
    messages.success(request, message)
    return back(request)
