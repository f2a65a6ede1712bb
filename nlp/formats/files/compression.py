"""Decompress files as they are read, and stop at the limit on their unpacked size."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import IO, Any, cast

from nlp.formats import limits
from nlp.problems import gettext_noop

DAMAGED_ARCHIVE = gettext_noop(
    "The archive is damaged, cut short, has a password, or is not what its name says. "
    "Pack it again as zip or tar.gz, without a password."
)

# What reading a damaged archive raises. RuntimeError is for a password or an unknown method.
DAMAGE = (
    EOFError,
    OSError,
    RuntimeError,
    UnicodeDecodeError,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
)

_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}


def uncompressed_name(name: str) -> str:
    """The name without its `.gz`, `.bz2` or `.xz`."""
    suffix = PurePosixPath(name).suffix
    return name.removesuffix(suffix) if suffix.lower() in _DECOMPRESSORS else name


class Allowance:
    """The bytes that one file may yet unpack to, shared among all that it holds."""

    def __init__(self, file: str) -> None:
        self._file, self._used = file, 0

    def open(self, stream: IO[bytes], name: str) -> IO[bytes]:
        """The stream's content, decompressed if its name says so."""
        if decompress := _DECOMPRESSORS.get(PurePosixPath(name).suffix.lower()):
            stream = decompress(stream)
        return cast(IO[bytes], io.BufferedReader(_Metered(stream, self)))

    def use(self, size: int) -> None:
        self._used += size
        limits.check_size(self._used, limits.FILE_BYTES, self._file)

    @property
    def is_spent(self) -> bool:
        return self._used > limits.FILE_BYTES


class _Metered(io.RawIOBase):
    """A stream that charges an allowance for what is read from it."""

    def __init__(self, stream: IO[bytes], allowance: Allowance) -> None:
        self._stream, self._allowance = stream, allowance

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        self._allowance.use(len(data))
        buffer[: len(data)] = data
        return len(data)
