"""Read the -tab format of KNP, KWJA and the Kyoto corpora."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from nlp.document import Document, Morpheme, Phrase, Tag, Turn
from nlp.formats import limits
from nlp.formats.files.encoding import BROKEN_CHARACTERS, is_broken
from nlp.formats.knp.lines import (
    BUNSETSU,
    END,
    HEADER,
    NARROWED,
    PHRASE,
    REL,
    SPEAKER,
    WAS_NARROW,
    has_damaged_tag,
    is_remark,
    morpheme_fields,
    unescape,
)
from nlp.formats.knp.omission import omitted_cases
from nlp.formats.knp.splitting import KnpLines, split_knp
from nlp.problems import InputError, Problem, gettext_noop
from nlp.turns import Participants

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

_REVERSED = {"著者": "読者", "読者": "著者"}
_TAGGABLE_SID = re.compile('[^"<>]+')
_PREDICTED = re.compile(
    r"^# S-ID:.* (?:kwja|jula|darega):|<格解析結果:|<(?:述語)?項構造:", re.MULTILINE | re.IGNORECASE
)


def read_knp(lines: Iterable[str], file: str) -> Iterator[Document | Problem]:
    """The documents of a file, with a problem in place of each that cannot be read."""
    for item in split_knp(lines, file):
        yield item if isinstance(item, Problem) else parse_knp(item)


def is_predicted(knp: str) -> bool:
    """Whether a program wrote the document's analysis, so that its tags are not experts'."""
    return _PREDICTED.search(knp) is not None


class _PhraseLines(NamedTuple):
    number: int
    match: re.Match[str]
    starts_bunsetsu: bool
    morphemes: list[Morpheme]


class _Sentence(NamedTuple):
    number: int
    sid: str
    new_speaker: str  # who starts a turn with this sentence, if anyone does
    phrases: list[_PhraseLines]


def parse_knp(source: KnpLines, *, with_speakers: bool = True) -> Document | Problem:
    """One document. If its headers name speakers, its text is a `NAME：words` line a turn."""
    if is_broken(source.knp):
        lines = enumerate(source.knp.split("\n"), source.line)
        number = next(number for number, line in lines if is_broken(line))
        return Problem(BROKEN_CHARACTERS, file=source.file, line=number, document=source.id)
    try:
        sentences = _sentences(source, with_speakers)
        phrases = _phrases(sentences)
    except InputError as error:
        return error.problem._replace(file=source.file, document=source.id)
    features = [lines.match.string for sentence in sentences for lines in sentence.phrases]
    for index, omitted in enumerate(omitted_cases(phrases, features)):
        if omitted:
            phrases[index] = phrases[index]._replace(omitted=omitted)
    text, turns = _text_and_turns(sentences)
    if turns and not is_predicted(source.knp):
        phrases = list(_tagged_by_turn(phrases, Participants(turns)))
    return Document(source.id, text, tuple(phrases), source.knp, turns)


def _tagged_by_turn(phrases: list[Phrase], participants: Participants) -> Iterator[Phrase]:
    """Experts' phrases with 著者 for each turn's own speaker; see `nlp.turns`."""
    for phrase in phrases:
        reverse = _REVERSED if participants.is_reversed_at(phrase.start) else {}
        tags = (t._replace(referent=reverse.get(t.referent, t.referent)) for t in phrase.tags)
        yield phrase._replace(tags=tuple(tags))


def _label(speaker: str, offset: int) -> str:
    """What stands in the text before a turn's words."""
    return f"\n{speaker}：" if offset else f"{speaker}："


def _text_and_turns(sentences: list[_Sentence]) -> tuple[str, tuple[Turn, ...]]:
    text, turns = "", []
    for sentence in sentences:
        if sentence.new_speaker:
            text += _label(sentence.new_speaker, len(text))
            turns.append(Turn(sentence.new_speaker, len(text), len(text)))
        text += "".join(word.surface for lines in sentence.phrases for word in lines.morphemes)
        if turns:
            turns[-1] = turns[-1]._replace(end=len(text))
    return text, tuple(turns)


def _fault(template: str, line: int) -> InputError:
    return InputError(Problem(template, line=line))


def _sentences(source: KnpLines, with_speakers: bool) -> list[_Sentence]:
    sentences: list[_Sentence] = []
    sentence: _Sentence | None = None
    start, offset, starts_bunsetsu, speaker = 0, 0, False, ""
    for number, line in enumerate(source.knp.split("\n"), source.line):
        in_phrase = sentence and sentence.phrases and not starts_bunsetsu
        if match := HEADER.match(line):
            if sentence:
                raise _unfinished(sentence)
            if not _TAGGABLE_SID.fullmatch(match[1]):
                raise _fault(DAMAGED_LINE, number)
            new_speaker = ""
            if with_speakers and (named := SPEAKER.search(line)) and named[1] != speaker:
                speaker = new_speaker = named[1]
                offset += len(_label(speaker, offset))
            sentence, start = _Sentence(number, match[1], new_speaker, []), offset
        elif sentence and (in_phrase or starts_bunsetsu) and (match := PHRASE.match(line)):
            sentence.phrases.append(_PhraseLines(number, match, starts_bunsetsu, []))
            starts_bunsetsu = False
        elif sentence and not starts_bunsetsu and BUNSETSU.match(line):
            starts_bunsetsu = True
        elif sentence and in_phrase and (fields := morpheme_fields(line)):
            morpheme = _morpheme(fields, line, offset)
            sentence.phrases[-1].morphemes.append(morpheme)
            offset = morpheme.end
        elif sentence and line.strip() == END:
            if starts_bunsetsu:
                raise _fault(DAMAGED_LINE, number)
            _check_whole(sentence, offset - start)
            sentences.append(sentence)
            sentence = None
        elif not is_remark(line):
            has_phrases = re.search(r"^[*+] -?\d", source.knp, re.MULTILINE)
            raise _fault(DAMAGED_LINE if has_phrases else NOT_TAB, number)
    if sentence:
        raise _unfinished(sentence)
    return sentences


def _check_whole(sentence: _Sentence, length: int) -> None:
    if not sentence.phrases:
        raise _unfinished(sentence)
    if length > limits.KNP_SENTENCE_CHARACTERS:
        limit = {"limit": limits.KNP_SENTENCE_CHARACTERS}
        raise InputError(Problem(LONG_SENTENCE, limit, line=sentence.number))


def _unfinished(sentence: _Sentence) -> InputError:
    return _fault(UNFINISHED_SENTENCE if sentence.phrases else FAILED_SENTENCE, sentence.number)


def _morpheme(fields: tuple[str, ...], line: str, start: int) -> Morpheme:
    surface, reading, lemma, pos, subpos, kind, form = fields
    if "\\" in surface:
        surface, reading, lemma = map(unescape, (surface, reading, lemma))
    elif surface in NARROWED and line.endswith(WAS_NARROW):
        surface = reading = lemma = NARROWED[surface]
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
            if not lines.morphemes or has_damaged_tag(lines.match.string):
                raise _fault(DAMAGED_LINE, lines.number)
            if parent >= len(parents) or _is_circular(parents, own):
                raise _fault(BAD_DEPENDENCY, lines.number)
            phrases.append(
                Phrase(
                    sentence=position,
                    morphemes=tuple(lines.morphemes),
                    parent=None if parent == -1 else first + parent,
                    link=lines.match[2],
                    starts_bunsetsu=lines.starts_bunsetsu,
                    tags=tuple(_tags(lines.match.string, indexes)),
                )
            )
    return phrases


def _is_circular(parents: list[int], own: int) -> bool:
    """Whether a phrase depends on itself in the end. KWJA lets one depend on an earlier one."""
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
