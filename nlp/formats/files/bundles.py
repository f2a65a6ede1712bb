"""The files of a corpus or a release, which is a folder or the archive that it came as."""

import tarfile
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from nlp.formats.files import archives
from nlp.formats.files.encoding import read_lines
from nlp.formats.records import unopened
from nlp.problems import InputError, Problem, gettext_noop

NOT_A_BUNDLE = gettext_noop("This is neither a folder nor a zip or tar archive. Name one of those.")


def read_files(bundle: Path, is_wanted: Callable[[str], object]) -> dict[str, list[str]]:
    """The lines of each wanted file, by its name, which starts with a slash."""
    allowance, files = archives.Allowance(str(bundle)), {}
    try:
        bundle.stat()
    except OSError as error:
        raise InputError(unopened(error, str(bundle))) from error
    try:
        for member in _members(bundle):
            name = "/" + member.name.replace("\\", "/").removeprefix("./")
            if is_wanted(name) and "/._" not in name:  # macOS packs a ._ twin of each file
                with member.open() as stream:
                    files[name] = list(read_lines(allowance.open(stream, name), f"{bundle}{name}"))
    except archives.DAMAGE as error:
        raise InputError(Problem(archives.DAMAGED_ARCHIVE, file=str(bundle))) from error
    return files


def _members(bundle: Path) -> Iterator[archives.Member]:
    if bundle.is_dir():
        for path in archives.files_under(bundle):
            yield archives.Member(path.relative_to(bundle).as_posix(), partial(path.open, "rb"))
    elif zipfile.is_zipfile(bundle):
        with zipfile.ZipFile(bundle) as zipped:
            for name in zipped.namelist():
                yield archives.Member(name, partial(zipped.open, name))
    elif tarfile.is_tarfile(bundle):
        with tarfile.open(bundle) as tar:
            for file in filter(tarfile.TarInfo.isfile, tar):
                yield archives.Member(file.name, partial(tar.extractfile, file))
    else:
        raise InputError(Problem(NOT_A_BUNDLE, file=str(bundle)))
