"""Find a document's sentences, and tell those that count from its title and headings."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from nlp.analysis.boundaries import ENDS_SENTENCE, LINE_BREAK, split_sentences
from nlp.analysis.markup import HIDDEN, mask_markup
from nlp.document import RawDocument
from nlp.questions.records import Span

_HEADING = re.compile(
    r"[^ぁ-ヿ一-鿿]+"  # a URL, a timestamp or a rule
    r"|(?:#+\s|[■□◆◇▼]).{1,60}(?<!。)|【[^【】]+】"
    r"|[^。！？!?]{0,50}(?:[ァ-ヿ一-鿿々0-9０-９A-Za-zＡ-ｚ]|らせ|について|はじめに|まとめ)[)）」』】]?"
)
_LINE_END = re.compile(rf"[ \t\u3000{HIDDEN}]*(?:{LINE_BREAK.pattern})")
_STOP = re.compile("[。｡．！？!?]")


def find_sentences(document: RawDocument, limit: int | None = None) -> list[Span]:
    """The sentences to analyse: all, or as far as the limit, which counts no title or heading."""
    text = mask_markup(document.text)
    sentences = _split_parts(text, document)
    if limit is None or len(sentences) <= limit:
        return sentences
    beyond = next(islice(_counted(text, document, sentences), limit, None), None)
    return sentences[:beyond]


def count_cut_sentences(document: RawDocument, limit: int | None) -> int:
    """How many sentences a limit leaves unanalysed."""
    if limit is None:
        return 0
    text = mask_markup(document.text)
    return len(list(_counted(text, document, _split_parts(text, document)))[limit:])


def find_title_end(document: RawDocument, sentences: Sequence[Span]) -> int:
    """Where the title ends, with any headings, dates and URLs that stand before the prose."""
    text = mask_markup(document.text)
    first = next(_counted(text, document, sentences), 0)
    if first and _STOP.search(text, sentences[first].start):
        return max(document.title_end, sentences[first - 1].end)
    return document.title_end


def _counted(text: str, document: RawDocument, sentences: Sequence[Span]) -> Iterator[int]:
    """The numbers of the sentences that are neither in the title nor headings."""
    for number, span in enumerate(sentences):
        if span.start >= document.title_end and (document.turns or not _is_heading(text, span)):
            yield number


def _is_heading(text: str, span: Span) -> bool:
    """Whether a sentence is a line to itself that is marked as one, or ends in a noun."""
    if not _LINE_END.match(text, span.end):
        return False
    before = text[max(span.start - 200, 0) : span.start].rstrip(f" \t\u3000{HIDDEN}")
    if before and not LINE_BREAK.match(before[-1]):
        return False
    line = text[span.start : span.end].replace(HIDDEN, "")
    return bool(_HEADING.fullmatch(line)) and not ENDS_SENTENCE.search(line[-16:])


def _split_parts(text: str, document: RawDocument) -> list[Span]:
    """The sentences of the title, and of each turn or else of the rest."""
    body = [(turn.start, turn.end) for turn in document.turns] or [(document.title_end, len(text))]
    sentences = []
    for first, last in [(0, document.title_end), *body] if document.title_end else body:
        part = text[first:last]
        offsets: Sequence[int] = range(first, last)
        if HIDDEN in part:
            offsets = [offset for offset in offsets if text[offset] != HIDDEN]
            part = part.replace(HIDDEN, "")
        sentences += [Span(offsets[s], offsets[e - 1] + 1) for s, e in split_sentences(part)]
    return sentences
