"""Analyse raw text with an installed Juman++ and KNP."""

import os
import re
import shutil
import subprocess
import warnings
from collections.abc import Sequence

from nlp.analysis.markup import HIDDEN, mask_markup
from nlp.analysis.sentences import find_sentences, find_title_end
from nlp.document import Document, Phrase, RawDocument
from nlp.formats.knp.reader import parse_knp
from nlp.formats.knp.splitting import KnpLines
from nlp.problems import InputError, Problem, gettext_noop

NO_PYKNP = gettext_noop(
    "pyknp is not installed. In Darega's folder, run pip install '.[knp]', "
    "or use the built-in analyser."
)
MISSING = gettext_noop(
    "%(program)s was not found. Install it so that “%(command)s” runs, "
    "or use the built-in analyser."
)
HANGS = gettext_noop(
    "%(program)s gave no answer in %(seconds)s seconds. Check that “%(command)s” works, "
    "raise DAREGA_KNP_TIMEOUT, or use the built-in analyser."
)
BROKEN = gettext_noop(
    "%(program)s stops with an error on any text. Check that “%(command)s” works, "
    "or use the built-in analyser."
)
FAILED = gettext_noop(
    "Juman++ or KNP could not analyse the sentence “%(sentence)s”, so its document was left out. "
    "Shorten the sentence, or use the built-in analyser."
)

_PROGRAMS = {"jumanpp": "Juman++", "knp": "KNP"}
_SENTENCES_A_RUN = 10  # each run loads the dictionaries, and has one time limit
_PLAIN_SENTENCE = "風が吹く"
# Juman++ swallows a line that starts with "# ", and KNP's format has no escapes. Every change
# keeps the length, so that offsets hold.
_WIDE = str.maketrans('#*+"<>\\@', "＃＊＋”＜＞＼＠")
_BLANK = re.compile(r"[\s\x00-\x1f\x7f-\x9f]")
_SENTENCE_END = re.compile(r"(?<=^EOS\n)", re.MULTILINE)


def analyse(
    documents: Sequence[RawDocument], *, sentences: int | None, cases: Sequence[str]
) -> list[Document | Problem]:
    """Analyse each document. Raises InputError if a program is missing, hangs or always fails."""
    for command in _PROGRAMS:
        if not shutil.which(command):
            raise _fault(MISSING, command)
    # Only anaphora resolution says whether a missing ヲ or ニ is wanted at all.
    knp = ["knp", "-tab"] if set(cases) == {"ガ"} else ["knp", "-tab", "-anaphora"]
    return [_analyse(document, sentences, knp) for document in documents]


def _analyse(document: RawDocument, sentences: int | None, knp: list[str]) -> Document | Problem:
    spans, masked = find_sentences(document, sentences), mask_markup(document.text)
    # KNP sees each sentence without its markup; these are the offsets of what is left.
    offsets = [[offset for offset in range(*span) if masked[offset] != HIDDEN] for span in spans]
    texts = ["".join(masked[offset] for offset in own) for own in offsets]
    phrases: list[Phrase] = []
    outputs: list[str] = []
    for number, text in enumerate(texts):
        if number % _SENTENCES_A_RUN == 0:
            outputs = _run_both(texts[number : number + _SENTENCES_A_RUN], knp)
        parsed = parse_knp(KnpLines("", outputs.pop(0), "", 1)) if outputs else None
        if not isinstance(parsed, Document) or len(parsed.text) != len(text):
            return Problem(FAILED, {"sentence": text[:30]})
        phrases += [_placed(p, number, offsets[number], len(phrases)) for p in parsed.phrases]
    title_end = find_title_end(document, spans)
    return Document(document.id, document.text, tuple(phrases), "", document.turns, title_end)


def _placed(phrase: Phrase, sentence: int, offsets: Sequence[int], first: int) -> Phrase:
    """A phrase of a lone sentence, numbered and located within its document."""
    morphemes = tuple(
        m._replace(start=offsets[m.start], end=offsets[m.end - 1] + 1) for m in phrase.morphemes
    )
    parent = None if phrase.parent is None else first + phrase.parent
    return phrase._replace(sentence=sentence, morphemes=morphemes, parent=parent, tags=())


def _run_both(texts: list[str], knp: list[str]) -> list[str]:
    """KNP's lines for each sentence; none if these sentences, and not all, make a program fail."""
    lines = "\n".join(_BLANK.sub("\u3000", text).translate(_WIDE) for text in texts)
    try:
        return _SENTENCE_END.split(_run(knp, _run(["jumanpp"], lines)))
    except (subprocess.CalledProcessError, UnicodeDecodeError):
        lines = _PLAIN_SENTENCE
    for command in (["jumanpp"], knp):
        try:
            lines = _run(command, lines)
        except (subprocess.CalledProcessError, UnicodeDecodeError):
            raise _fault(BROKEN, command[0]) from None
    return []


def _run(command: list[str], lines: str) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):  # about pkg_resources and distutils
            from pyknp.utils.process import SubprocessThreadSafe
    except ImportError:
        raise InputError(Problem(NO_PYKNP)) from None
    chosen = os.environ.get("DAREGA_KNP_TIMEOUT", "")
    seconds = int(chosen) if chosen.isdecimal() else 30
    # pyknp's other runner keeps time by a signal, which only the main thread can have. A pattern
    # that matches nothing makes this one return every sentence.
    try:
        return str(SubprocessThreadSafe(command, seconds).query(lines.rstrip("\n"), "(?!)"))
    except subprocess.TimeoutExpired:
        raise _fault(HANGS, command[0], seconds=seconds) from None
    except OSError:
        raise _fault(BROKEN, command[0]) from None


def _fault(template: str, command: str, **values: int) -> InputError:
    return InputError(
        Problem(template, {"program": _PROGRAMS[command], "command": command, **values})
    )
