"""The Texts page: uploading text, each upload's report, and reading again or removing it."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from annotation.models import Campaign, Upload
from annotation.selectors.progress import progress_of
from annotation.selectors.uploads import removal_of
from annotation.services.texts.uploads import (
    cancel_import,
    import_again,
    prepare_removal,
    remove_upload,
    upload_files,
)
from annotation.web.managers.access import UserRequest, campaign_page, page_of
from annotation.web.managers.reading import UNITS, FileForm, ReadingForm


def upload_from(request: UserRequest, campaign: Campaign) -> None:
    """Queue the import of the files that the request carries."""
    files = [(file.name or "", file) for file in request.FILES.getlist("files")]
    if not files:
        raise ValidationError(_("Choose at least one file."))
    options = ReadingForm(request.POST).options()
    upload_files(campaign=campaign, files=files, user=request.user, **options)


@campaign_page()
def texts(request: UserRequest, campaign: Campaign) -> HttpResponseBase:
    if request.method == "POST":
        upload_from(request, campaign)
        return redirect("texts", campaign.id)
    uploads = campaign.uploads.select_related("job").defer("exclusions")
    page = page_of(request, uploads.order_by("-id"))
    context = {
        "reading": ReadingForm(),
        "page": page,
        "uploads": [(upload, _units(upload), _reading_form(upload)) for upload in page],
        "has_text": any(_may_add_text(upload) for upload in page),
        "progress": progress_of(campaign) if campaign.state == Campaign.State.DRAFT else None,
    }
    return render(request, "managers/texts.html", context)


@campaign_page()
def change_upload(request: UserRequest, campaign: Campaign, upload_id: int) -> HttpResponseBase:
    """Do what a button of an upload asks. The page confirms removal; `?file=` is one file's."""
    upload = get_object_or_404(campaign.uploads, id=upload_id)
    if "file" in request.GET:
        return _read_file_again(request, upload, request.GET["file"])
    if request.method != "POST":
        context = {"tab": "texts", "upload": upload, "removal": removal_of(upload)}
        return render(request, "managers/remove_upload.html", context)
    if "cancel" in request.POST:
        cancel_import(upload=upload, user=request.user)
        messages.success(request, _("The import was cancelled."))
    elif "remove" not in request.POST:
        options = ReadingForm(request.POST).options()
        import_again(upload=upload, user=request.user, **options)
    elif "confirmed" not in request.POST:
        prepare_removal(upload=upload)
        return redirect("change-upload", campaign.id, upload.id)
    else:
        remove_upload(upload=upload, user=request.user)
        messages.success(request, _("The upload was removed."))
    return redirect("texts", campaign.id)


def _read_file_again(request: UserRequest, upload: Upload, file: str) -> HttpResponseBase:
    lines = (upload.report or {}).get("files", ())
    line = next((line for line in lines if line["file"] == file), None)
    if line is None:
        raise Http404
    if request.method == "POST":
        options = FileForm(line, request.POST).options()
        import_again(upload=upload, user=request.user, file=file, **options)
        return redirect("texts", upload.campaign_id)
    form = FileForm(line, initial=upload.options.get("per_file", {}).get(file))
    return render(request, "managers/read_file.html", {"tab": "texts", "line": line, "form": form})


def _units(upload: Upload) -> list[Any]:
    return [UNITS[unit] for unit in (upload.report or {}).get("units", ())]


def _reading_form(upload: Upload) -> ReadingForm:
    kept = ", ".join(upload.options.get("keep_columns", ()))
    initial = upload.options | {"expert": upload.expert, "keep_columns": kept}
    return ReadingForm(initial=initial, auto_id=f"upload-{upload.id}-%s")


def _may_add_text(upload: Upload) -> bool:
    """Whether the upload has added documents, or is still being read."""
    report = upload.report or {}
    return not upload.job.finished or bool(report.get("documents") or report.get("taken_over"))
