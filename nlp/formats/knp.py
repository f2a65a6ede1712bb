"""Read the -tab format of KNP, KWJA and the Kyoto corpora."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import PurePath
from typing import NamedTuple

from nlp.document import Document, Morpheme, Phrase, Tag
from nlp.formats import knp_lines, limits
from nlp.formats.encoding import BROKEN_CHARACTERS, is_broken
from nlp.formats.knp_lines import BUNSETSU, END, HEADER, MORPHEME, PHRASE, REL
from nlp.formats.knp_omission import omitted_cases
from nlp.problems import InputError, Problem, gettext_noop

DAMAGED_LINE = gettext_noop(
    "This line is not KNP's format, so its document was left out. "
    "Correct the line, or analyse the document again."
)
FAILED_SENTENCE = gettext_noop(
    "KNP could not analyse this sentence, so its document was left out. "
    "Shorten or remove the sentence and analyse the document again, or upload it as text."
)
UNFINISHED_SENTENCE = gettext_noop(
    "This sentence does not end with EOS, so its document was left out. "
    "If the file was cut short, copy it again."
)
BAD_DEPENDENCY = gettext_noop(
    "This phrase depends on itself or on a phrase that its sentence does not have, so its "
    "document was left out. Correct the line, or analyse the document again."
)
LONG_SENTENCE = gettext_noop(
    "This sentence is longer than %(limit)s characters, so its document was left out. "
    "Divide the sentence and analyse the document again, or upload it as text."
)
NOT_TAB = gettext_noop(
    "This is KNP's tree or Juman++'s output, which has no phrase lines. Run KNP with -tab."
)

_PREDICTED = re.compile(
    r"^# S-ID:.* (?:kwja|jula|darega):|<格解析結果:|<(?:述語)?項構造:", re.MULTILINE | re.IGNORECASE
)


class KnpLines(NamedTuple):
    """The lines of one document, not yet parsed."""

    id: str
    knp: str
    file: str
    line: int


def read_knp(lines: Iterable[str], file: str) -> Iterator[Document | Problem]:
    """The documents of a file, with a problem in place of each that cannot be read."""
    for item in split_knp(lines, file):
        yield item if isinstance(item, Problem) else parse_knp(item)


def is_predicted(knp: str) -> bool:
    """Whether a program wrote the document's analysis, so that its tags are not experts'."""
    return _PREDICTED.search(knp) is not None


def split_knp(lines: Iterable[str], file: str) -> Iterator[KnpLines | Problem]:
    """Divide a file into documents by its sentence ids."""
    kept: list[str] = []
    sids: set[str] = set()
    document_id, previous, first_line, size, unnamed = "", "", 1, 0, 0

    def finished() -> KnpLines | Problem:
        if size > limits.KNP_DOCUMENT_CHARACTERS:
            return limits.long_document(file, first_line)
        stem = PurePath(file).stem
        name = document_id or (stem if unnamed <= 1 else f"{stem}-{unnamed}")
        return KnpLines(name, "\n".join(kept).rstrip("\n") + "\n", file, first_line)

    for number, line in enumerate(lines, 1):
        line = line.rstrip("\r\n")
        if header := HEADER.match(line):
            sid, named = header[1], _document_id(header[1], line)
            restarts = not named and _number(sid) <= _number(previous) > -1
            if not sids or named != document_id or sid in sids or restarts:
                if not all(map(_is_remark, kept)):
                    yield finished()
                kept, sids, document_id, first_line, size = [], set(), named, number, 0
                unnamed += not named
            previous = sid
            if size <= limits.KNP_DOCUMENT_CHARACTERS:
                sids.add(sid)
        size += len(line) + 50  # a line's own weight, so that empty lines count too
        if size <= limits.KNP_DOCUMENT_CHARACTERS:
            kept.append(line)
    if not all(map(_is_remark, kept)):
        yield finished()


def _document_id(sid: str, header: str) -> str:
    # The corpora number the parts of a sentence that had brackets: document-sentence-part.
    is_part = sid.count("-") > 1 and (" 括弧削除" in header or " 括弧始:" in header)
    return sid.rsplit("-", 2 if is_part else 1)[0] if "-" in sid else ""


def _number(sid: str) -> int:
    return int(sid) if sid.isdecimal() and len(sid) < 19 else -1


def _is_remark(line: str) -> bool:
    """Whether a line carries no analysis: empty, a comment, a diagnostic or another reading."""
    if HEADER.match(line) or MORPHEME.match(line):
        return False
    return not line.strip() or line.startswith(("#", ";;", "@ "))


class _PhraseLines(NamedTuple):
    number: int
    match: re.Match[str]
    starts_bunsetsu: bool
    morphemes: list[Morpheme]


class _Sentence(NamedTuple):
    number: int
    sid: str
    phrases: list[_PhraseLines]


def parse_knp(source: KnpLines) -> Document | Problem:
    if is_broken(source.knp):
        lines = enumerate(source.knp.split("\n"), source.line)
        number = next(number for number, line in lines if is_broken(line))
        return Problem(BROKEN_CHARACTERS, file=source.file, line=number)
    try:
        sentences = _sentences(source)
        phrases = _phrases(sentences)
    except InputError as error:
        return error.problem._replace(file=source.file)
    features = [lines.match.string for sentence in sentences for lines in sentence.phrases]
    for index, omitted in enumerate(omitted_cases(phrases, features)):
        if omitted:
            phrases[index] = phrases[index]._replace(omitted=omitted)
    text = "".join(morpheme.surface for phrase in phrases for morpheme in phrase.morphemes)
    return Document(source.id, text, tuple(phrases), source.knp)


def _fault(template: str, line: int) -> InputError:
    return InputError(Problem(template, line=line))


def _sentences(source: KnpLines) -> list[_Sentence]:
    sentences: list[_Sentence] = []
    sentence: _Sentence | None = None
    start, offset, starts_bunsetsu = 0, 0, False
    for number, line in enumerate(source.knp.split("\n"), source.line):
        if match := HEADER.match(line):
            if sentence:
                raise _unfinished(sentence)
            sentence, start = _Sentence(number, match[1], []), offset
        elif sentence and (match := PHRASE.match(line)):
            sentence.phrases.append(_PhraseLines(number, match, starts_bunsetsu, []))
            starts_bunsetsu = False
        elif sentence and BUNSETSU.match(line):
            starts_bunsetsu = True
        elif sentence and sentence.phrases and (match := MORPHEME.match(line)):
            morpheme = _morpheme(match, offset)
            sentence.phrases[-1].morphemes.append(morpheme)
            offset = morpheme.end
        elif sentence and line.strip() == END:
            if not sentence.phrases:
                raise _unfinished(sentence)
            if offset - start > limits.KNP_SENTENCE_CHARACTERS:
                limit = {"limit": limits.KNP_SENTENCE_CHARACTERS}
                raise InputError(Problem(LONG_SENTENCE, limit, line=sentence.number))
            sentences.append(sentence)
            sentence = None
        elif not _is_remark(line):
            has_phrases = re.search(r"^[*+] -?\d", source.knp, re.MULTILINE)
            raise _fault(DAMAGED_LINE if has_phrases else NOT_TAB, number)
    if sentence:
        raise _unfinished(sentence)
    return sentences


def _unfinished(sentence: _Sentence) -> InputError:
    return _fault(UNFINISHED_SENTENCE if sentence.phrases else FAILED_SENTENCE, sentence.number)


def _morpheme(match: re.Match[str], start: int) -> Morpheme:
    surface, reading, lemma, pos, subpos, kind, form = match.groups()
    if "\\" in surface:
        surface, reading, lemma = map(knp_lines.unescape, (surface, reading, lemma))
    elif surface in knp_lines.NARROWED and match.string.endswith(knp_lines.WAS_NARROW):
        surface = reading = lemma = knp_lines.NARROWED[surface]
    return Morpheme(start, start + len(surface), surface, pos, subpos, kind, form, lemma, reading)


def _phrases(sentences: list[_Sentence]) -> list[Phrase]:
    indexes: dict[str, range] = {}
    count = 0
    for sentence in sentences:
        indexes[sentence.sid] = range(count, count := count + len(sentence.phrases))
    phrases: list[Phrase] = []
    for position, sentence in enumerate(sentences):
        first, parents = len(phrases), [int(lines.match[1]) for lines in sentence.phrases]
        for own, (lines, parent) in enumerate(zip(sentence.phrases, parents, strict=True)):
            if not lines.morphemes:
                raise _fault(DAMAGED_LINE, lines.number)
            if not -1 <= parent < len(parents) or _is_circular(parents, own):
                raise _fault(BAD_DEPENDENCY, lines.number)
            phrases.append(
                Phrase(
                    sentence=position,
                    morphemes=tuple(lines.morphemes),
                    parent=None if parent == -1 else first + parent,
                    link=lines.match[2],
                    starts_bunsetsu=lines.starts_bunsetsu or own == 0,
                    tags=tuple(_tags(lines.match.string, indexes)),
                )
            )
    return phrases


def _is_circular(parents: list[int], own: int) -> bool:
    """A phrase may depend on an earlier one, as in KWJA's output, but not on itself in the end."""
    parent = parents[own]
    while 0 <= parent < own:  # these have been checked already
        parent = parents[parent]
    return parent == own


def _tags(line: str, indexes: dict[str, range]) -> Iterator[Tag]:
    """A line's tags, less those that point outside the document, as some of the corpora's do."""
    for relation, mode, target, sid, index in REL.findall(line):
        if not sid:
            yield Tag(relation, None, _referent(target), mode)
        elif int(index) < len(indexes.get(sid, ())):
            yield Tag(relation, indexes[sid][int(index)], "", mode)


def _referent(target: str) -> str:
    if target.startswith("不特定"):
        return unicodedata.normalize("NFKC", target).replace("-", ":")
    return target
