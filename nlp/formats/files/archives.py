"""The files inside folders, archives and compressed files. Nothing is unpacked to disk."""

import bz2
import gzip
import io
import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple, cast

from nlp.formats import limits
from nlp.formats.files.encoding import detect_encoding
from nlp.problems import InputError, Problem, gettext_noop

DAMAGED_ARCHIVE = gettext_noop(
    "The archive is damaged, cut short, has a password, or is not what its name says. "
    "Pack it again as zip or tar.gz, without a password."
)
MANY_FILES = gettext_noop(
    "There are more than %(limit)s files. Divide them, or put the documents in one JSON Lines file."
)

# zipfile raises RuntimeError for a password and for a method that it does not know.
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
_TAR = (".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
_CLUTTER = re.compile(
    r"(?:^|/)(?:\.[^./]|~\$|__MACOSX/|[^/]+_files/"
    r"|(?:readme|licen[cs]e)(?:[._-][^/]*)?$|thumbs\.db$|desktop\.ini$)",
    re.IGNORECASE,
)
_ANALYSED = re.compile(r"((?:.*/)?)knp/.*\.knp(?:\.gz)?", re.IGNORECASE)
_BESIDE_KNP = re.compile(r"(?:^|(?<=/))(?:org|id|doc|disc)/", re.IGNORECASE)


class Member(NamedTuple):
    name: str
    open: Callable[[], Any]


def is_archive(name: str) -> bool:
    return name.lower().endswith((".zip", *_TAR))


def folder_files(folder: Path, name: str) -> list[tuple[Path, str]]:
    """A folder's files in order, each with its name within the folder."""
    paths: dict[str, Path] = {}
    for path in files_under(folder):
        paths[readable(os.fsencode(path.relative_to(folder).as_posix()))] = path
        _check_count(len(paths), name)
    return [(paths[inner], inner) for inner in _wanted(sorted(paths))]


def files_under(folder: Path) -> Iterator[Path]:
    """Links are followed, but no folder is entered twice."""
    entered = set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders.sort()
        if (real := Path(parent).resolve()) in entered:
            folders.clear()
        else:
            entered.add(real)
            yield from filter(Path.is_file, (Path(parent, name) for name in sorted(names)))


def archive_members(stream: IO[bytes], name: str) -> Iterator[Member]:
    """The files worth reading. All limits are checked before the first is given."""
    if name.lower().endswith(".zip"):
        with zipfile.ZipFile(stream) as zipped:
            files = (info for info in zipped.infolist() if not info.is_dir())
            yield from _checked(
                ((Member(_zip_name(f), partial(zipped.open, f)), f.file_size) for f in files), name
            )
    else:
        with tarfile.open(fileobj=stream) as tar:
            listed = (
                (Member(readable(os.fsencode(f.name)), partial(tar.extractfile, f)), f.size)
                for f in tar
                if f.isfile()
            )
            yield from _checked(listed, name)


def _checked(members: Iterable[tuple[Member, int]], archive: str) -> list[Member]:
    listed, total = [], 0
    for member, size in members:
        listed.append(member._replace(name=member.name.removeprefix("./")))
        total += size
        limits.check_size(total, limits.FILE_BYTES, archive)
        _check_count(len(listed), archive)
    wanted = set(_wanted([member.name for member in listed]))
    return [member for member in listed if member.name in wanted]


def _check_count(count: int, name: str) -> None:
    if count > limits.ARCHIVE_FILES:
        raise InputError(Problem(MANY_FILES, {"limit": limits.ARCHIVE_FILES}, name))


def _wanted(names: list[str]) -> Iterator[str]:
    """Without clutter, and without the copies and lists that a corpus keeps beside its knp/."""
    corpora = {match[1] for match in map(_ANALYSED.fullmatch, names) if match}
    for name in names:
        is_beside = any(name[: match.start()] in corpora for match in _BESIDE_KNP.finditer(name))
        if not is_beside and not _CLUTTER.search(name):
            yield name


def _zip_name(info: zipfile.ZipInfo) -> str:
    is_marked_utf8 = info.flag_bits & 0x800
    name = info.filename if is_marked_utf8 else readable(info.filename.encode("cp437"))
    return name.replace("\\", "/")


def readable(name: bytes) -> str:
    return name.decode("ascii" if name.isascii() else detect_encoding(name), "replace")


def uncompressed_name(name: str) -> str:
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
    def __init__(self, stream: IO[bytes], allowance: Allowance) -> None:
        self._stream, self._allowance = stream, allowance

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        self._allowance.use(len(data))
        buffer[: len(data)] = data
        return len(data)
