"""Read an expert corpus: KNP files, and the lists that divide their documents into splits."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from nlp.document import Document
from nlp.formats.files.archives import read_files
from nlp.formats.files.compression import uncompressed_name
from nlp.formats.knp.reader import is_predicted, parse_knp
from nlp.formats.knp.splitting import KnpLines, split_knp
from nlp.problems import InputError, Problem, gettext_noop

NOT_A_CORPUS = gettext_noop(
    "This folder has no list of %(split)s documents. "
    "Name a corpus laid out like KWDLC, with knp/ and id/%(split)s.id."
)
MISSING_DOCUMENT = gettext_noop(
    "The document %(id)s is listed here but is in no .knp file. Add it, or remove it from the list."
)
SAME_NAME = gettext_noop("This has the same name as %(other)s. Rename or remove one of them.")
SEVERAL_CORPORA = gettext_noop(
    "This holds several corpora (%(names)s). Unpack it and name one of them."
)
NOT_EXPERTS = gettext_noop(
    "This is a release or an analyser's output, so a missing tag does not mean that there is no "
    "argument. Give a release as the crowd's data, and a corpus like KWDLC as the experts'."
)

# A corpus may have several divisions, where one's training documents are among another's test
# documents. The one that is meant for arguments comes first.
_DIVISIONS = ("split_for_pas/", "full/", "")
_LIST = re.compile(
    rf"(?P<root>(?:.*/)?)id/(?P<division>{'|'.join(_DIVISIONS)})"
    r"(?P<split>train|dev|val|valid|validation|test)\.id"
)


class Corpus(NamedTuple):
    train: list[Document]
    dev: list[Document]
    test: list[Document]
    problems: list[Problem]  # a damaged document is left out


class SplitList(NamedTuple):
    """A file that lists the ids of one split's documents."""

    file: str
    root: str  # the corpus's folder: empty, or ending in a slash
    split: str  # train, dev or test


def split_lists(names: Iterable[str]) -> list[SplitList]:
    """The lists among these files' names. Those of one corpus are all of one division."""
    by_root = defaultdict(list)
    for match in filter(None, map(_LIST.fullmatch, names)):
        by_root[match["root"]].append(match)
    lists = []
    for root, matches in sorted(by_root.items()):
        division = min((match["division"] for match in matches), key=_DIVISIONS.index)
        lists += [
            SplitList(match[0], root, "dev" if "val" in match["split"] else match["split"])
            for match in matches
            if match["division"] == division
        ]
    return lists


def listed_ids(lines: Iterable[str]) -> dict[str, int]:
    """The ids in a list, each once, with its line."""
    ids: dict[str, int] = {}
    for number, line in enumerate(lines, 1):
        if line.strip():
            ids.setdefault(line.strip(), number)
    return ids


def file_stem(file: str) -> str:
    """The name by which a list may mean all the documents of a file."""
    return PurePosixPath(uncompressed_name(file)).stem


def read_corpus(path: Path, splits: Sequence[str] = ("train", "dev", "test")) -> Corpus:
    """The documents of these splits, wherever their `.knp` files are. Other splits stay empty."""
    files = read_files(
        path, lambda name: _LIST.fullmatch(name) or _is_knp(name) or _is_manifest(name)
    )
    lists = split_lists(files)
    if len(roots := dict.fromkeys(listed.root for listed in lists)) > 1:
        names = ", ".join(root.strip("/") or "." for root in roots)
        raise InputError(Problem(SEVERAL_CORPORA, {"names": names}, str(path)))
    if any(map(_is_manifest, files)):
        raise InputError(Problem(NOT_EXPERTS, file=str(path)))
    # A corpus that is only scored on needs no training documents.
    if not lists or ("train" in splits and all(listed.split != "train" for listed in lists)):
        raise InputError(Problem(NOT_A_CORPUS, {"split": splits[0]}, str(path)))

    wanted = [
        (listed, listed_ids(files[listed.file])) for listed in lists if listed.split in splits
    ]
    named = _by_name(path, files, {name for _, ids in wanted for name in ids})
    corpus = Corpus([], [], [], [])
    for listed, ids in wanted:
        documents = getattr(corpus, listed.split)
        for name, number in ids.items():
            if name not in named:
                place = f"{path}{listed.file}"
                raise InputError(Problem(MISSING_DOCUMENT, {"id": name}, place, number))
            for item in _parsed(named[name]):
                if isinstance(item, Problem):
                    corpus.problems.append(item)
                else:
                    documents.append(item)
    return corpus


def _by_name(
    path: Path, files: dict[str, list[str]], names: set[str]
) -> dict[str, list[KnpLines | Problem]]:
    """What each name in a list means: the documents of that id, or else of that file."""
    stems = {file: file_stem(file) for file in filter(_is_knp, files)}
    if names <= set(stems.values()):  # then the other files need not be looked into
        stems = {file: stem for file, stem in stems.items() if stem in names}
    by_id: dict[str, list[KnpLines | Problem]] = defaultdict(list)
    by_file = defaultdict(list)
    for file, stem in stems.items():
        for part in split_knp(files.pop(file), f"{path}{file}"):
            by_file[stem].append(part)
            if isinstance(part, KnpLines):
                by_id[part.id].append(part)
    return {**by_file, **by_id}


def _parsed(parts: list[KnpLines | Problem]) -> Iterator[Document | Problem]:
    # The Kyoto Corpus has each document twice: with its tags, and with its syntax alone.
    tagged = {part.file for part in parts if isinstance(part, KnpLines) and "<rel " in part.knp}
    first, *others = sorted(tagged) or [parts[0].file]
    if others:
        raise InputError(Problem(SAME_NAME, {"other": first}, others[0]))
    for part in (part for part in parts if part.file == first):
        item = part if isinstance(part, Problem) else parse_knp(part)
        if isinstance(item, Document) and is_predicted(item.knp):
            raise InputError(Problem(NOT_EXPERTS, file=first))
        yield item._replace(knp="") if isinstance(item, Document) else item


def _is_knp(name: str) -> bool:
    return uncompressed_name(name).lower().endswith(".knp")


def _is_manifest(name: str) -> bool:
    return name.endswith("/release.json")
