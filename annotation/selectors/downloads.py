"""A model's folder as a zip file, which is made as it is sent and never stored."""

import io
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile, ZipInfo

from django.http import Http404, StreamingHttpResponse

from annotation.models import TrainedModel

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


def zip_of(model: TrainedModel) -> StreamingHttpResponse:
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
