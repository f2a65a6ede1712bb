"""Tell the files of a folder or an archive that hold no documents, and say why."""

import re
from collections.abc import Sequence

from nlp.problems import gettext_noop

SYSTEM_FILE = gettext_noop("This is a hidden file or one of the system's, so it was not read.")
ABOUT_THE_DATA = gettext_noop(
    "A README or LICENSE file is not read. If it holds documents, rename it or upload it by itself."
)
PART_OF_PAGE = gettext_noop("This file was saved as a part of a web page, so it was not read.")
BESIDE_KNP = gettext_noop(
    "A corpus keeps copies, lists and manuals beside its knp/ folder, so this file was not read."
)

_SYSTEM_FILE = re.compile(r"(?:^|/)(?:\.[^./]|~\$|__MACOSX/|thumbs\.db$|desktop\.ini$)", re.I)
_ABOUT_THE_DATA = re.compile(r"(?:^|/)(?:readme|licen[cs]e)(?:[._-](?:ja|jp|en))?(?:\.\w+)?$", re.I)
_PAGE = re.compile(r"(.*)\.x?html?", re.I)
_PARTS_FOLDER = re.compile(r"[_.]files/")
_ANALYSED = re.compile(r"((?:.*/)?)knp/.*\.knp(?:\.gz)?", re.I)
_BESIDE_KNP = re.compile(r"(?:^|(?<=/))(?:org|id|doc|disc)/", re.I)


def is_system_file(name: str) -> bool:
    return _SYSTEM_FILE.search(name) is not None


def find_clutter(names: Sequence[str]) -> dict[str, str]:
    """The files that are not to be read, each with its reason."""
    pages = {match[1] for match in map(_PAGE.fullmatch, names) if match}
    corpora = {match[1] for match in map(_ANALYSED.fullmatch, names) if match}
    reasons = {}
    for name in names:
        if is_system_file(name):
            reasons[name] = SYSTEM_FILE
        elif _ABOUT_THE_DATA.search(name):
            reasons[name] = ABOUT_THE_DATA
        elif any(name[: folder.start()] in pages for folder in _PARTS_FOLDER.finditer(name)):
            reasons[name] = PART_OF_PAGE
        elif any(name[: folder.start()] in corpora for folder in _BESIDE_KNP.finditer(name)):
            reasons[name] = BESIDE_KNP
    return reasons
