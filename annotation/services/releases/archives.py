"""Writing a release's zip file, so that it appears whole or not at all."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from annotation.models import Job

COMPRESSION_LEVEL = 3  # a third of the default level's time, for a file a quarter larger
CHUNK_BYTES = 2**20


class Archive:
    """The files of one folder in a zip, with their checksums."""

    def __init__(self, zip_file: ZipFile, folder: str, scratch: Path, stack: ExitStack) -> None:
        self._zip, self._folder, self._scratch, self._stack = zip_file, folder, scratch, stack
        self._growing: dict[str, IO[bytes]] = {}
        self._checksums: dict[str, str] = {}

    def add(self, name: str, text: str) -> None:
        """Write a whole file."""
        content = text.encode()
        self._checksums[name] = hashlib.sha256(content).hexdigest()
        self._zip.writestr(f"{self._folder}/{name}", content)

    def append(self, text: str, *names: str) -> None:
        """Add to the end of these files. A zip takes one at a time, so they wait on disk."""
        content = text.encode()
        for name in names:
            if name not in self._growing:
                file = TemporaryFile(dir=self._scratch, buffering=CHUNK_BYTES)  # noqa: SIM115
                self._growing[name] = self._stack.enter_context(file)
            self._growing[name].write(content)

    def finish(self) -> None:
        for name, file in self._growing.items():
            checksum = hashlib.sha256()
            file.seek(0)
            with self._zip.open(f"{self._folder}/{name}", "w", force_zip64=True) as member:
                while chunk := file.read(CHUNK_BYTES):
                    checksum.update(chunk)
                    member.write(chunk)
            self._checksums[name] = checksum.hexdigest()
        lines = (f"{checksum}  {name}\n" for name, checksum in self._checksums.items())
        self.add("SHA256SUMS", "".join(lines))


@contextmanager
def draft_of(path: Path, job: Job) -> Iterator[Path]:
    """A place for this attempt to write in. It is removed afterwards, unless it was renamed."""
    for leftover in path.parent.glob(f"{path.stem}.*.part"):
        leftover.unlink(missing_ok=True)
    draft = path.with_suffix(f".{job.id}-{job.attempt}.part")
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def new_archive(path: Path, folder: str) -> Iterator[Archive]:
    """An archive to fill. Afterwards it has its SHA256SUMS, and is safely on disk."""
    with path.open("wb") as file:
        zip_file = ZipFile(file, "w", ZIP_DEFLATED, compresslevel=COMPRESSION_LEVEL)
        with zip_file, ExitStack() as stack:
            archive = Archive(zip_file, folder, path.parent, stack)
            yield archive
            archive.finish()
        file.flush()
        os.fsync(file)
