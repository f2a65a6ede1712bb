"""Analyse raw text with an installed Juman++ and KNP."""

import os
import re
import shutil
import subprocess
import warnings
from collections.abc import Sequence

from nlp.analysis.sentences import find_sentences, find_title_end
from nlp.document import Document, Phrase, RawDocument
from nlp.formats.knp.reader import parse_knp
from nlp.formats.knp.splitting import KnpLines
from nlp.problems import InputError, Problem, gettext_noop
from nlp.questions.records import Span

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
    """Raises InputError when a program is missing, hangs, or fails whatever the text."""
    for command in _PROGRAMS:
        if not shutil.which(command):
            raise _fault(MISSING, command)
    # Only anaphora resolution says whether a missing ヲ or ニ is wanted at all.
    knp = ["knp", "-tab"] if set(cases) == {"ガ"} else ["knp", "-tab", "-anaphora"]
    return [_analyse(document, sentences, knp) for document in documents]


def _analyse(document: RawDocument, sentences: int | None, knp: list[str]) -> Document | Problem:
    spans = find_sentences(document, sentences)
    phrases: list[Phrase] = []
    outputs: list[str] = []
    for number, span in enumerate(spans):
        if number % _SENTENCES_A_RUN == 0:
            texts = [document.text[slice(*s)] for s in spans[number : number + _SENTENCES_A_RUN]]
            outputs = _run_both(texts, knp)
        parsed = parse_knp(KnpLines("", outputs.pop(0), "", 1)) if outputs else None
        if not isinstance(parsed, Document) or len(parsed.text) != span.end - span.start:
            return Problem(FAILED, {"sentence": document.text[slice(*span)][:30]})
        phrases += [_placed(phrase, number, span, len(phrases)) for phrase in parsed.phrases]
    return Document(
        document.id,
        document.text,
        tuple(phrases),
        "",
        document.turns,
        find_title_end(document, spans),
    )


def _placed(phrase: Phrase, sentence: int, span: Span, first: int) -> Phrase:
    """A phrase of a lone sentence, numbered and located within its document."""
    morphemes = tuple(
        m._replace(start=m.start + span.start, end=m.end + span.start) for m in phrase.morphemes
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
