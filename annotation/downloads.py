"""Zip files as responses, for pages and the API alike."""

import io
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile, ZipInfo

from django.http import FileResponse, Http404, StreamingHttpResponse

from annotation.models import Release, TrainedModel

CHUNK_BYTES = 2**20


class _Outlet(io.RawIOBase):
    """It cannot seek, so ZipFile writes each byte once and in order."""

    def __init__(self) -> None:
        self.chunks: list[bytes] = []

    def write(self, data: Any) -> int:
        self.chunks.append(bytes(data))
        return len(data)

    def drain(self) -> list[bytes]:
        chunks, self.chunks = self.chunks, []
        return chunks


def release_file(release: Release) -> FileResponse:
    if not release.path.is_file():
        raise Http404
    return FileResponse(release.path.open("rb"), as_attachment=True)


def zip_of(model: TrainedModel) -> StreamingHttpResponse:
    """It is made as it is sent, and never stored."""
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
