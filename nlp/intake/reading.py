"""Go through the user's files, folders and archives, and read the documents in them."""

import io
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import PurePath
from typing import IO

from nlp.formats import corpora, limits
from nlp.formats.documents import SUFFIXES, read_documents
from nlp.formats.files import archives, compression
from nlp.formats.files.archives import Member
from nlp.formats.files.clutter import SYSTEM_FILE, find_clutter
from nlp.formats.files.encoding import read_lines
from nlp.formats.records import (
    FileProblem,
    FileReport,
    Found,
    Item,
    Note,
    PassedOver,
    Reading,
    unopened,
)
from nlp.intake.records import IntakeOptions, Source
from nlp.problems import InputError, Problem, gettext_noop

NO_DOCUMENTS = gettext_noop("There is no document in it. Check that it is the file you meant.")
OTHER_KIND = gettext_noop(
    "Files of this kind are not read from an archive or a folder. "
    "If it holds documents, upload it by itself."
)
LONE_SENTENCES = gettext_noop(
    "Every KNP document has only one sentence, so no question offers a phrase of an earlier one. "
    "Put a document's sentences in one file, and give them ids that differ only after the last "
    "“-”, or set the unit to a file."
)

ReadingOf = Callable[[str], Reading]


def read_sources(sources: Sequence[Source], options: IntakeOptions) -> Iterator[tuple[Item, float]]:
    """All that the sources hold, each with the fraction of their bytes that has been read."""
    files = [file for source in sources for file in _files(source)]
    members = [file for file in files if isinstance(file, Member)]
    among_others = len(members) > 1 or any(archives.is_archive(file.name) for file in members)
    reading_of = partial(options.reading_of, among_others=among_others)
    progress = _Progress(sum(file.size for file in members))

    def read(file: Member) -> Iterator[Item]:
        try:
            stream = file.open()
        except OSError as error:
            raise InputError(unopened(error, file.name)) from error
        with stream:
            for item in _read_file(stream, file, reading_of):
                is_reading = file.size and not stream.closed  # a pipe has no size
                progress.within_file = min(stream.tell(), file.size) if is_reading else file.size
                yield item
        progress.finish_file(file.size)

    analysed = longer = 0
    for item in _read_each(files, read):
        if isinstance(item, Found) and item.analysed:
            analysed += 1
            longer += any(phrase.sentence for phrase in item.analysed.phrases[-1:])
        yield item, progress.fraction
    if analysed > 1 and not longer:
        yield Note(LONE_SENTENCES), 1.0


def sort_out(members: Sequence[Member], container: str) -> Iterator[Member | PassedOver]:
    """The files of a folder or an archive, under its name: each to be read, or with why not."""
    names = [member.name for member in members]
    reasons = find_clutter(names)
    lists = {listed.file for listed in corpora.split_lists(f"{container}/{n}" for n in names)}
    for member in members:
        name = f"{container}/{member.name}"
        suffix = PurePath(compression.uncompressed_name(name)).suffix.lower()
        is_known = suffix in SUFFIXES or (
            archives.is_archive(name) and not archives.is_archive(container)
        )
        reason = reasons.get(member.name) or (None if is_known else OTHER_KIND)
        if reason and (name not in lists or reason == SYSTEM_FILE):
            yield PassedOver(reason, file=name)
        else:
            yield member._replace(name=name)


class _Progress:
    """How many of the files' bytes have been read."""

    def __init__(self, total: int) -> None:
        self._total, self._finished, self.within_file = max(total, 1), 0, 0

    def finish_file(self, size: int) -> None:
        self._finished, self.within_file = self._finished + size, 0

    @property
    def fraction(self) -> float:
        return (self._finished + self.within_file) / self._total


def _files(source: Source) -> list[Member | Problem]:
    path, name = source
    if isinstance(path, bytes):
        return [Member(name, len(path), partial(io.BytesIO, path))]
    if not path.is_dir():
        return [
            Member(name, path.stat().st_size if path.is_file() else 0, partial(path.open, "rb"))
        ]
    try:
        members = archives.folder_members(path, name)
    except InputError as error:
        return [FileProblem(*error.problem)]
    return [*sort_out(members, name.rstrip("/"))] or [FileProblem(NO_DOCUMENTS, file=name)]


def _read_each(
    files: Sequence[Member | Problem], read: Callable[[Member], Iterator[Item]]
) -> Iterator[Item]:
    """The items of each file. A document gets the split that a list among the files gives it."""
    by_name = {file.name: file for file in files if isinstance(file, Member)}
    lists = corpora.split_lists(by_name)
    splits: dict[str, dict[str, str]] = {listed.root: {} for listed in lists}
    for listed in lists:
        yield from _guarded(
            _read_list(by_name[listed.file], listed.split, splits[listed.root]), listed.file
        )
    list_names = {listed.file for listed in lists}
    for file in files:
        if isinstance(file, Problem):
            yield file
        elif file.name not in list_names:
            root = max(filter(file.name.startswith, splits), key=len, default=None)
            listed_as = {} if root is None else splits[root]
            of_file = listed_as.get(corpora.file_stem(file.name), "")
            for item in _guarded(read(file), file.name):
                if listed_as and isinstance(item, Found):
                    item = item._replace(split=listed_as.get(item.id, of_file))
                yield item


def _read_list(file: Member, split: str, splits: dict[str, str]) -> Iterator[Item]:
    """Add a list's ids to `splits`. An id in two lists stays out of training."""
    with file.open() as stream:
        for name in corpora.listed_ids(read_lines(stream, file.name)):
            splits[name] = split if splits.get(name, "train") == "train" else splits[name]
    yield FileReport(file.name, "list")


def _guarded(items: Iterator[Item], file: str) -> Iterator[Item]:
    """A file's items, and whatever stopped it as one more, so that the next file is read."""
    is_empty = True
    try:
        for item in items:
            is_empty &= isinstance(item, FileReport) and item.kind != "list"
            yield item
    except InputError as error:
        yield FileProblem(*error.problem)
    except compression.DAMAGE:
        yield FileProblem(compression.DAMAGED_ARCHIVE, file=file)
    else:
        if is_empty:
            yield FileProblem(NO_DOCUMENTS, file=compression.uncompressed_name(file))


def _read_file(stream: IO[bytes], file: Member, reading_of: ReadingOf) -> Iterator[Item]:
    limits.check_size(file.size, limits.FILE_BYTES, file.name)
    if archives.is_archive(file.name):
        yield from _read_archive(stream, file.name, reading_of)
        return
    name = compression.uncompressed_name(file.name)
    if name != file.name:
        if stream.seekable():
            # One quick pass refuses a damaged or oversized file before any of it is imported.
            trial = compression.Allowance(file.name).open(stream, file.name)
            while trial.read(limits.MEGABYTE):
                pass
            stream.seek(0)
        stream = compression.Allowance(file.name).open(stream, file.name)
    yield from read_documents(stream, name, reading_of)


def _read_archive(stream: IO[bytes], name: str, reading_of: ReadingOf) -> Iterator[Item]:
    allowance = compression.Allowance(name)

    def read(member: Member) -> Iterator[Item]:
        with member.open() as packed:
            file = compression.uncompressed_name(member.name)
            yield from read_documents(allowance.open(packed, member.name), file, reading_of)

    with archives.archive_members(stream, name) as members:
        for item in _read_each([*sort_out(members, name)], read):
            yield item
            if allowance.is_spent:  # the item has said so, of the whole archive
                return
