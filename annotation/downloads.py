"""Files as responses, for pages and the API alike."""

import io
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile, ZipInfo

from django.http import FileResponse, Http404, StreamingHttpResponse

from annotation.models import Order, Release, TrainedModel
from annotation.selectors import orders
from annotation.selectors.releases import is_completed

CHUNK_BYTES = 2**20


class _Outlet(io.RawIOBase):
    """Collects what ZipFile writes. As it cannot seek, each byte is written once and in order."""

    def __init__(self) -> None:
        self.chunks: list[bytes] = []

    def write(self, data: Any) -> int:
        self.chunks.append(bytes(data))
        return len(data)

    def drain(self) -> list[bytes]:
        chunks, self.chunks = self.chunks, []
        return chunks


def attachment(content: bytes, name: str) -> FileResponse:
    return FileResponse(io.BytesIO(content), as_attachment=True, filename=name)


def task_file(order: Order, part: int) -> FileResponse:
    """The order's task file with this number, from 1."""
    names = orders.file_names(order)
    if not 1 <= part <= len(names):
        raise Http404
    return attachment(orders.order_file(order, part), names[part - 1])


def release_file(release: Release) -> FileResponse:
    if not release.path.is_file():
        raise Http404
    return FileResponse(release.path.open("rb"), as_attachment=True)


def completed_file(release: Release) -> FileResponse:
    if not is_completed(release):
        raise Http404
    return FileResponse(release.completed_path.open("rb"), as_attachment=True)


def zip_of(model: TrainedModel) -> StreamingHttpResponse:
    """A model's folder as a zip file, which is made while it is sent and takes no room on disk."""
    if not model.folder.is_dir():  # it would pass for an empty archive
        raise Http404
    headers = {"Content-Disposition": f'attachment; filename="{model.name}.zip"'}
    return StreamingHttpResponse(_chunks(model), content_type="application/zip", headers=headers)


def _chunks(model: TrainedModel) -> Iterator[bytes]:
    outlet = _Outlet()
    with ZipFile(outlet, "w") as archive:  # weights hardly compress, so they are stored
        for path in sorted(model.folder.rglob("*")):
            if path.is_file():
                entry = ZipInfo.from_file(path, f"{model.name}/{path.relative_to(model.folder)}")
                with path.open("rb") as file, archive.open(entry, "w") as member:
                    while chunk := file.read(CHUNK_BYTES):
                        member.write(chunk)
                        yield from outlet.drain()
    yield from outlet.drain()
