"""From the user's files and folders to the documents in them."""

from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import IO

from nlp.formats import limits
from nlp.formats.documents import SUFFIXES, read_documents
from nlp.formats.files import archives, clutter, compression
from nlp.formats.records import Assumed, FileProblem, Found, unopened
from nlp.intake.records import IntakeOptions, Source
from nlp.problems import InputError, Problem, gettext_noop

NO_DOCUMENTS = gettext_noop("There is no document in it. Check that it is the file you meant.")
OTHER_KIND = gettext_noop(
    "Files of this kind are not read from an archive or a folder. "
    "If it holds documents, upload it by itself."
)

Item = Found | Assumed | Problem


def read_sources(sources: Sequence[Source], options: IntakeOptions) -> Iterator[tuple[Item, float]]:
    """All that the sources hold, each with the fraction of their bytes that has been read."""
    files = [file for source in sources for file in _files(source)]
    sizes = [_size(file) for file in files]
    total, done = max(sum(sizes), 1), 0
    for file, size in zip(files, sizes, strict=True):
        if isinstance(file, Problem):
            yield file, done / total
            continue
        try:
            stream = file.path.open("rb")
        except OSError as error:
            yield unopened(error, file.name), done / total
            continue
        with stream:
            for item in _guarded(_read_file(stream, file.name, size, options), file.name):
                yield item, (done + min(stream.tell(), size) if size else done) / total
        done += size


def _files(source: Source) -> Iterator[Source | Problem]:
    if not source.path.is_dir():
        yield source
        return
    try:
        files = _wanted(archives.folder_members(source.path, source.name))
    except InputError as error:
        yield FileProblem(*error.problem)
        return
    if not files:
        yield FileProblem(NO_DOCUMENTS, file=source.name)
    for inner, _, _ in files:
        path = source.path / inner
        name = f"{source.name.rstrip('/')}/{inner}"
        is_read = archives.is_archive(name) or _is_known(name)
        yield Source(path, name) if is_read else Problem(OTHER_KIND, file=name)


def _wanted(members: list[archives.Member]) -> list[archives.Member]:
    reasons = clutter.find_clutter([member.name for member in members])
    return [member for member in members if member.name not in reasons]


def _size(file: Source | Problem) -> int:
    return file.path.stat().st_size if isinstance(file, Source) and file.path.is_file() else 0


def _is_known(name: str) -> bool:
    return PurePath(compression.uncompressed_name(name)).suffix.lower() in SUFFIXES


def _guarded(items: Iterator[Item], file: str) -> Iterator[Item]:
    """A file's items, and whatever stopped it as one more, so that the next file is read."""
    is_empty = True
    try:
        for item in items:
            is_empty = is_empty and isinstance(item, Assumed)
            yield item
    except InputError as error:
        yield FileProblem(*error.problem)
    except compression.DAMAGE:
        yield FileProblem(compression.DAMAGED_ARCHIVE, file=file)
    else:
        if is_empty:
            yield FileProblem(NO_DOCUMENTS, file=file)


def _read_file(stream: IO[bytes], name: str, size: int, options: IntakeOptions) -> Iterator[Item]:
    limits.check_size(size, limits.FILE_BYTES, name)
    allowance = compression.Allowance(name)
    if archives.is_archive(name):
        with archives.archive_members(stream, name) as members:
            for member in _wanted(members):
                inner = f"{name}/{member.name}"
                if archives.is_archive(inner) or not _is_known(inner):
                    yield Problem(OTHER_KIND, file=inner)
                elif not allowance.is_spent:
                    yield from _guarded(_read_member(member, inner, allowance, options), inner)
        return
    if compression.uncompressed_name(name) != name:
        if stream.seekable():
            # One quick pass refuses a damaged or oversized file before any of it is imported.
            trial = compression.Allowance(name).open(stream, name)
            while trial.read(limits.MEGABYTE):
                pass
            stream.seek(0)
        stream = allowance.open(stream, name)
    yield from _documents(stream, name, options)


def _read_member(
    member: archives.Member, name: str, allowance: compression.Allowance, options: IntakeOptions
) -> Iterator[Item]:
    with member.open() as stream:
        yield from _documents(allowance.open(stream, name), name, options)


def _documents(stream: IO[bytes], name: str, options: IntakeOptions) -> Iterator[Item]:
    file = compression.uncompressed_name(name)
    return read_documents(stream, file, unit=options.unit, text_column=options.text_column)
