"""Read the text of a saved web page, and count the paragraphs that only surround it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath
from typing import NamedTuple

from turbohtml.saxparse import SaxHandler, sax_parse

from nlp.formats.records import FileReport, Found, Item, first_words
from nlp.problems import Problem, gettext_noop

AROUND_THE_TEXT = gettext_noop(
    "“%(words)s” is in a menu, a footer or another margin of the page, so it was left out. "
    "If you want it, save the page's text as a text file."
)

_UNSEEN = re.compile("head|title|script|style|template|noscript|iframe|noembed|noframes|svg|rt|rp")
_BLOCK = re.compile(
    "address|article|aside|blockquote|br|button|caption|center|dd|details|dialog|div|dl|dt"
    "|fieldset|figcaption|figure|footer|form|h[1-6]|header|hr|legend|li|main|nav|ol"
    "|option|p|pre|section|select|summary|table|td|textarea|th|tr|ul"
)
_MARGINS = {"aside", "button", "dialog", "footer", "nav", "select", "textarea"}
# A word of an element's id, class or role. The last two are Aozora Bunko's.
_MARGIN_NAME = re.compile(
    r"(?<![a-z])(?<!has-)(?<!with-)(?<!no-)"
    r"(?:(?:g|global)?nav(?:i|igation|bar)?|menu|footer|side(?:bar)?|breadcrumbs?|banner"
    r"|ads?|cookie|share|copyright|contentinfo|bibliographical|notation)(?![a-z])"
)
_SITE_HEADER = re.compile(r"(?<![\w-])(?:site[-_]|global[-_])?header(?![\w-])")
_WRAPPED = re.compile(r"(?<=[^\0-\x7f])[ \t]*\n[ \t\n]*(?=[^\0-\x7f])")
_SPACES = re.compile(r"[ \t\n\r\f]+")


class _Place(NamedTuple):
    """What the elements around a piece of text make of it."""

    is_unseen: bool = False
    is_link: bool = False
    is_heading: bool = False  # in an <h1>
    is_preformatted: bool = False
    in_main: bool = False
    in_article: bool = False
    margins: tuple[int, ...] = ()  # the innermost of those that are marked as margins, by number


@dataclass
class _Paragraph:
    place: _Place
    pieces: list[str] = field(default_factory=list)
    is_only_links: bool = True

    @property
    def is_menu_item(self) -> bool:
        return self.is_only_links and not self.place.is_heading and any(map(str.isalnum, self.text))

    @cached_property
    def text(self) -> str:
        text = "".join(self.pieces)
        if self.place.is_preformatted:
            return text.strip("\n")
        return _SPACES.sub(" ", _WRAPPED.sub("", text)).strip(" ")


class _Paragraphs(SaxHandler):
    """Gathers a page's visible text into paragraphs. Only a block element or `<br>` ends one."""

    def __init__(self) -> None:
        self.paragraphs: list[_Paragraph] = []
        self._places = [_Place()]
        self._is_open = False
        self._elements = 0

    def start_element(self, tag: str, attrs: tuple[tuple[str, str | None], ...]) -> None:
        place, given = self._places[-1], {name: value or "" for name, value in attrs}
        names = " ".join(given.get(name, "") for name in ("id", "class", "role")).lower()
        is_header = tag == "header" or _SITE_HEADER.search(names)
        is_site_header = is_header and not (place.in_main or place.in_article)
        is_hidden = "hidden" in given or "display:none" in given.get("style", "").replace(" ", "")
        is_marked = tag in _MARGINS or is_hidden or _MARGIN_NAME.search(names)
        is_margin = (is_marked or is_site_header) and _BLOCK.fullmatch(tag)
        self._elements += 1
        self._places.append(
            _Place(
                is_unseen=place.is_unseen or bool(_UNSEEN.fullmatch(tag)),
                is_link=place.is_link or (tag == "a" and "href" in given),
                is_heading=place.is_heading or tag == "h1",
                is_preformatted=place.is_preformatted or tag == "pre",
                in_main=place.in_main or tag == "main" or given.get("role") == "main",
                in_article=place.in_article or tag == "article",
                margins=(*place.margins[-9:], self._elements) if is_margin else place.margins,
            )
        )
        self._is_open &= not _BLOCK.fullmatch(tag)
        if tag == "img" and ("gaiji" in names or "emoji" in names):  # it stands for a character
            self.characters(given.get("alt", "")[:1])

    def end_element(self, tag: str) -> None:
        self._places.pop()
        self._is_open &= not _BLOCK.fullmatch(tag)

    def characters(self, data: str) -> None:
        place = self._places[-1]
        if place.is_unseen:
            return
        if not self._is_open:
            self.paragraphs.append(_Paragraph(place))
            self._is_open = True
        self.paragraphs[-1].pieces.append(data)
        if not place.is_link and any(map(str.isalnum, data)):
            self.paragraphs[-1].is_only_links = False


def read_page(html: str, file: str) -> Iterator[Item]:
    """The page as one document, a paragraph a line. An `<h1>` at its top is its title."""
    yield FileReport(file, "page")
    sax_parse(html, page := _Paragraphs())
    paragraphs = [paragraph for paragraph in page.paragraphs if paragraph.text.strip()]
    margins = _true_margins(paragraphs)
    has_main = any(paragraph.place.in_main for paragraph in paragraphs)
    kept = []
    for paragraph in paragraphs:
        is_outside = has_main and not paragraph.place.in_main
        if is_outside or paragraph.is_menu_item or margins.intersection(paragraph.place.margins):
            yield Problem(AROUND_THE_TEXT, {"words": first_words(paragraph.text)}, file)
        else:
            kept.append(paragraph)
    text = "\n".join(paragraph.text for paragraph in kept)
    title_end = len(kept[0].text) if kept[1:] and kept[0].place.is_heading else 0
    yield Found(PurePath(file).stem, text, file, None, title_end=title_end)


def _true_margins(paragraphs: list[_Paragraph]) -> set[int]:
    """The elements that are marked as margins, less any that holds nearly all the prose."""
    prose: Counter[int] = Counter()
    total = 0
    for paragraph in paragraphs:
        size = 0 if paragraph.is_menu_item else len(paragraph.text)
        prose.update(dict.fromkeys(paragraph.place.margins, size))
        total += size
    return {margin for margin, size in prose.items() if size <= 0.8 * total}
