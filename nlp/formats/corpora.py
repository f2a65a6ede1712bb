"""Read an expert corpus that is laid out like KWDLC."""

import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from nlp.document import Document
from nlp.formats.files.bundles import read_files
from nlp.formats.knp.reader import is_predicted, read_knp
from nlp.problems import InputError, Problem, gettext_noop

NOT_A_CORPUS = gettext_noop(
    "This folder has no list of %(split)s documents. "
    "Name a corpus laid out like KWDLC, with knp/ and id/%(split)s.id."
)
MISSING_DOCUMENT = gettext_noop(
    "The document %(id)s is listed here but is not under knp/. Add it, or remove it from the list."
)
SAME_NAME = gettext_noop("This has the same name as %(other)s. Rename or remove one of them.")
SEVERAL_CORPORA = gettext_noop(
    "This holds several corpora (%(names)s). Unpack it and name one of them."
)
NOT_EXPERTS = gettext_noop(
    "This is a release or an analyser's output, so a missing tag does not mean that there is no "
    "argument. Give a release as the crowd's data, and a corpus like KWDLC as the experts'."
)

_LIST = re.compile(r"(.*)/id/(?:split_for_pas/)?(?:train|dev|test)\.id")
_KNP = re.compile(r".*/knp/.*\.knp")


class Corpus(NamedTuple):
    train: list[Document]
    dev: list[Document]
    test: list[Document]
    problems: list[Problem]  # a damaged document is left out


def read_corpus(path: Path, splits: Sequence[str] = ("train", "dev", "test")) -> Corpus:
    """The other splits are left empty."""
    files = read_files(
        path, lambda name: _LIST.fullmatch(name) or _KNP.fullmatch(name) or _is_manifest(name)
    )
    roots = sorted({match[1] for match in map(_LIST.fullmatch, files) if match})
    if len(roots) > 1:
        names = ", ".join(root.lstrip("/") or "." for root in roots)
        raise InputError(Problem(SEVERAL_CORPORA, {"names": names}, str(path)))
    if any(map(_is_manifest, files)):
        raise InputError(Problem(NOT_EXPERTS, file=str(path)))
    # KWDLC has two divisions, and one's training documents are among the other's test documents.
    folders = [f"{root}/id{inner}" for root in roots for inner in ("/split_for_pas", "")]
    folder = next((folder for folder in folders if f"{folder}/train.id" in files), None)
    if folder is None:
        raise InputError(Problem(NOT_A_CORPUS, {"split": "train"}, str(path)))

    named: dict[str, str] = {}
    for file in filter(_KNP.fullmatch, files):
        if (first := named.setdefault(PurePosixPath(file).stem, file)) != file:
            raise InputError(Problem(SAME_NAME, {"other": first}, f"{path}{file}"))
    corpus = Corpus([], [], [], [])
    for split in splits:
        listed, seen = f"{folder}/{split}.id", {""}
        for number, line in enumerate(files.get(listed, ()), 1):
            if (name := line.strip()) in seen:
                continue
            seen.add(name)
            if name not in named:
                raise InputError(Problem(MISSING_DOCUMENT, {"id": name}, f"{path}{listed}", number))
            file = f"{path}{named[name]}"
            for item in read_knp(files[named[name]], file):
                if isinstance(item, Problem):
                    corpus.problems.append(item)
                elif is_predicted(item.knp):
                    raise InputError(Problem(NOT_EXPERTS, file=file))
                else:
                    getattr(corpus, split).append(item._replace(knp=""))
    return corpus


def _is_manifest(name: str) -> bool:
    return name.endswith("/release.json")
