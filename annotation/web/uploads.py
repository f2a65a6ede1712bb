"""Receiving a request's files, however many, with one open file between them."""

import os
from io import BufferedReader, RawIOBase
from tempfile import TemporaryFile
from typing import IO, Any

from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler


class SharedSpoolHandler(FileUploadHandler):
    """Writes the files one after another into one temporary file.

    Django's own handler keeps a file open for each, and a process may usually open only 1,024.
    """

    spool: IO[bytes] | None = None

    def new_file(self, *arguments: Any, **options: Any) -> None:
        super().new_file(*arguments, **options)
        self.spool = self.spool or TemporaryFile()  # noqa: SIM115 (it lives as long as its parts)

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        assert self.spool
        self.spool.write(raw_data)

    def file_complete(self, file_size: int) -> UploadedFile:
        assert self.spool
        self.spool.flush()
        part = _Part(self.spool, self.spool.tell() - file_size, file_size)
        return UploadedFile(BufferedReader(part), self.file_name, self.content_type, file_size)


class _Part(RawIOBase):
    """A stretch of the spool, read as a file of its own."""

    def __init__(self, spool: IO[bytes], start: int, size: int) -> None:
        self._spool, self._start, self._size, self._position = spool, start, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        origin = {os.SEEK_SET: 0, os.SEEK_CUR: self._position, os.SEEK_END: self._size}[whence]
        self._position = origin + offset
        return self._position

    def readinto(self, buffer: Any) -> int:
        wanted = max(min(len(buffer), self._size - self._position), 0)
        data = os.pread(self._spool.fileno(), wanted, self._start + self._position)
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def close(self) -> None:
        """Django closes all of a request's files together, when it has been answered."""
        self._spool.close()
        super().close()
