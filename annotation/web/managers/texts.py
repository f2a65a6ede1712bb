"""Uploading text, and each upload's report."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from annotation.models import Campaign, Upload
from annotation.selectors.progress import progress_of
from annotation.services.texts import uploads as uploading
from annotation.web.managers.access import UserRequest, back, campaign_page, page_of

UNITS = {"file": _("file"), "paragraph": _("paragraph"), "line": _("line")}


class ReadingForm(forms.Form):
    unit = forms.TypedChoiceField(
        label=_("In plain text, one document is a"),
        choices=[("", _("(judge from the file)")), *UNITS.items()],
        required=False,
        empty_value=None,
    )
    text_column = forms.CharField(
        label=_("In a table, the column with the text"), required=False, empty_value=None
    )
    analyser = forms.TypedChoiceField(
        label=_("Analyser for raw text"),
        choices=[("builtin", _("Built in")), ("knp", _("Juman++ and KNP, if installed"))],
        required=False,
        empty_value="builtin",
    )
    expert = forms.BooleanField(
        label=_("The tags are experts' answers"),
        required=False,
        help_text=_("For a corpus like KWDLC: the crowd's answers are compared with its tags."),
    )

    def options(self) -> dict[str, Any]:
        if not self.is_valid():
            raise ValidationError(list(self.errors.values()))
        return self.cleaned_data


def upload_from(request: UserRequest, campaign: Campaign) -> None:
    files = [(file.name or "", file) for file in request.FILES.getlist("files")]
    if not files:
        raise ValidationError(_("Choose at least one file."))
    uploading.upload_files(campaign=campaign, files=files, **ReadingForm(request.POST).options())


@campaign_page()
def texts(request: UserRequest, campaign: Campaign) -> HttpResponseBase:
    if request.method == "POST":
        upload_from(request, campaign)
        return redirect("texts", campaign.id)
    page = page_of(request, campaign.uploads.select_related("job").order_by("-id"))
    uploads = [
        (
            upload,
            [UNITS[unit] for unit in (upload.report or {}).get("units", ())],
            ReadingForm(
                initial=upload.options | {"expert": upload.expert}, auto_id=f"upload-{upload.id}-%s"
            ),
        )
        for upload in page
    ]
    context = {
        "reading": ReadingForm(),
        "page": page,
        "uploads": uploads,
        "has_text": any(_adds_text(upload) for upload in page),
        "progress": progress_of(campaign) if campaign.state == Campaign.State.DRAFT else None,
    }
    return render(request, "managers/texts.html", context)


@campaign_page()
@require_POST
def change_upload(request: UserRequest, campaign: Campaign, upload_id: int) -> HttpResponseBase:
    upload = get_object_or_404(campaign.uploads, id=upload_id)
    if "remove" in request.POST:
        uploading.remove_upload(upload=upload)
    else:
        uploading.import_again(upload=upload, **ReadingForm(request.POST).options())
    return back(request)


def _adds_text(upload: Upload) -> bool:
    """Or may yet, while it is being read."""
    return not upload.job.finished or bool(upload.report and upload.report["documents"])
