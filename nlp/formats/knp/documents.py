"""Read the documents of an uploaded KNP file: KNP's output, or its input of numbered sentences."""

import re
from collections.abc import Iterator

from nlp.formats.knp import reader
from nlp.formats.knp.lines import END, HEADER, MORPHEME, PHRASE
from nlp.formats.knp.splitting import KnpLines, split_knp
from nlp.formats.records import FileReport, Found, Item, Reading
from nlp.problems import InputError, Problem

_TREE = re.compile("─[┐┤]")


def is_knp(sample: list[str]) -> bool:
    """Whether a file's first lines are KNP's or Juman++'s."""
    return any(map(HEADER.match, sample)) or MORPHEME.match("".join(sample).lstrip()) is not None


def read_knp_documents(
    sample: list[str], lines: Iterator[str], file: str, reading: Reading, *, is_named_knp: bool
) -> Iterator[Item]:
    """The documents of `lines`, which start with `sample`."""
    whole_file = reading.unit == "file"
    yield FileReport(file, "knp", unit="file" if whole_file else "")
    is_input = not is_named_knp and _is_input(sample)
    for count, part in enumerate(split_knp(lines, file, whole_file=whole_file)):
        if isinstance(part, Problem):
            yield part
        elif is_input:
            sentences = (line for line in part.knp.split("\n") if not HEADER.match(line))
            yield Found(part.id, "\n".join(sentences).strip("\n"), file, part.line)
        else:
            yield _analysed(part, reading, is_first=count == 0)


def _is_input(sample: list[str]) -> bool:
    """Whether each sentence stands unanalysed under its `# S-ID:` line, as in KWDLC's org/."""
    is_output = any(
        PHRASE.match(line.rstrip()) or line.rstrip() == END or _TREE.search(line) for line in sample
    )
    return any(map(HEADER.match, sample)) and not is_output


def _analysed(part: KnpLines, reading: Reading, *, is_first: bool) -> Found | Problem:
    document = reader.parse_knp(part, with_speakers=reading.dialogue is not False)
    if not isinstance(document, Problem):
        return Found(document.id, document.text, part.file, part.line, document, document.turns)
    is_other_output = _TREE.search(part.knp) or MORPHEME.match(part.knp)
    if document.template == reader.NOT_TAB and is_first and is_other_output:
        raise InputError(document)  # every other document would say the same
    return document
