"""List and open the files of a folder or an archive. Nothing is unpacked to disk."""

import os
import tarfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

from nlp.formats import limits
from nlp.formats.files.clutter import is_system_file
from nlp.formats.files.compression import DAMAGE, DAMAGED_ARCHIVE, Allowance
from nlp.formats.files.encoding import read_lines, readable
from nlp.formats.records import unopened
from nlp.problems import InputError, Problem, gettext_noop

MANY_FILES = gettext_noop(
    "There are more than %(limit)s files. Divide them, or put the documents in one JSON Lines file."
)
NOT_A_BUNDLE = gettext_noop("This is neither a folder nor a zip or tar archive. Name one of those.")

_SUFFIXES = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")


class Member(NamedTuple):
    """A file of a folder or an archive."""

    name: str  # within it, with forward slashes
    size: int
    open: Callable[[], Any]


def is_archive(name: str) -> bool:
    return name.lower().endswith(_SUFFIXES)


def folder_members(folder: Path, name: str) -> list[Member]:
    """A folder's files, in the order of their names."""
    return sorted(_counted(_walk(folder), name), key=lambda member: member.name)


@contextmanager
def archive_members(stream: IO[bytes], name: str) -> Iterator[list[Member]]:
    """An archive's files, in its own order. Its limits are checked before any is opened."""
    if _is_zip(stream):
        with zipfile.ZipFile(stream) as zipped:
            files = (file for file in zipped.infolist() if not file.is_dir())
            members = (Member(_zip_name(f), f.file_size, partial(zipped.open, f)) for f in files)
            yield _counted(_measured(members, name), name)
    else:
        with tarfile.open(fileobj=stream) as tar:
            members = (
                Member(readable(os.fsencode(f.name)), f.size, partial(tar.extractfile, f))
                for f in tar
                if f.isfile()
            )
            yield _counted(_measured(members, name), name)


def read_files(bundle: Path, is_wanted: Callable[[str], object]) -> dict[str, list[str]]:
    """The lines of the wanted files of a folder or an archive, by names that start with a slash."""
    allowance, files = Allowance(str(bundle)), {}
    try:
        with ExitStack() as stack:
            for member in _bundle_members(bundle, stack):
                name = f"/{member.name}"
                if is_wanted(name) and not is_system_file(member.name):
                    with member.open() as stream:
                        lines = read_lines(allowance.open(stream, name), f"{bundle}{name}")
                        files[name] = list(lines)
    except DAMAGE as error:
        raise InputError(Problem(DAMAGED_ARCHIVE, file=str(bundle))) from error
    return files


def _bundle_members(bundle: Path, stack: ExitStack) -> list[Member]:
    if bundle.is_dir():
        return folder_members(bundle, str(bundle))
    try:
        stream = stack.enter_context(bundle.open("rb"))
    except OSError as error:
        raise InputError(unopened(error, str(bundle))) from error
    if not (_is_zip(stream) or tarfile.is_tarfile(bundle)):
        raise InputError(Problem(NOT_A_BUNDLE, file=str(bundle)))
    return stack.enter_context(archive_members(stream, str(bundle)))


def _walk(folder: Path) -> Iterator[Member]:
    """Each file under the folder. Links are followed, but no folder is entered twice."""
    entered = set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders.sort()
        if (real := Path(parent).resolve()) in entered:
            folders.clear()
            continue
        entered.add(real)
        for path in (Path(parent, name) for name in names):
            inner = readable(os.fsencode(path.relative_to(folder).as_posix()))
            if path.is_file():
                yield Member(inner, path.stat().st_size, partial(path.open, "rb"))
            elif not path.exists():  # a broken link, which its reader will report
                yield Member(inner, 0, partial(path.open, "rb"))


def _is_zip(stream: IO[bytes]) -> bool:
    # Not `zipfile.is_zipfile`, which is also true of a tar that ends in a workbook.
    start = stream.read(4)
    stream.seek(0)
    return start in (b"PK\3\4", b"PK\5\6")


def _zip_name(info: zipfile.ZipInfo) -> str:
    is_marked_utf8 = info.flag_bits & 0x800
    name = info.filename if is_marked_utf8 else readable(info.filename.encode("cp437"))
    return name.replace("\\", "/")


def _measured(members: Iterable[Member], archive: str) -> Iterator[Member]:
    total = 0
    for member in members:
        total += member.size
        limits.check_size(total, limits.FILE_BYTES, archive)
        yield member._replace(name=member.name.removeprefix("./"))


def _counted(members: Iterable[Member], name: str) -> list[Member]:
    listed = []
    for member in members:
        listed.append(member)
        if len(listed) > limits.ARCHIVE_FILES:
            raise InputError(Problem(MANY_FILES, {"limit": limits.ARCHIVE_FILES}, name))
    return listed
