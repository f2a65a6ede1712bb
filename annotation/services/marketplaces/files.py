"""Holding an uploaded template or result file just long enough to read it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext as _

LARGEST_MEGABYTES = 200


@contextmanager
def on_disk(file: UploadedFile) -> Iterator[tuple[Path, str]]:
    """The path of a temporary copy, and the file's name. It may hold ids, so it is not kept."""
    if (file.size or 0) > LARGEST_MEGABYTES * 1024 * 1024:
        message = _("The file is larger than %(limit)s MB. Divide it into smaller files.")
        raise ValidationError(message % {"limit": LARGEST_MEGABYTES})
    with NamedTemporaryFile() as copy:
        copy.writelines(file.chunks())
        copy.flush()
        yield Path(copy.name), file.name or ""
