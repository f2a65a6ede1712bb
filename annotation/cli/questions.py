"""`darega questions`: the questions that files would give, with no database."""

import json
import sys
from collections import Counter
from collections.abc import Iterator

import typer

from annotation.cli import intake_options as given
from nlp.intake import SKIPPED, Assumed, Entry, FileProblem, IntakeOptions, intake
from nlp.intake.cores import collect_garbage_seldom, use_one_blas_thread
from nlp.problems import Problem

app = typer.Typer(add_completion=False)

_SHOWN_OF_A_KIND = 20
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


@app.command()
def questions(
    files: given.Files,
    cases: given.Cases = "ガ",
    sentences: given.Sentences = "3",
    following: given.Following = 0,
    unit: given.Unit = None,
    text_column: given.TextColumn = None,
    analyser: given.Analyser = "builtin",
) -> None:
    """Print the questions that the files would give, as JSON Lines."""
    use_one_blas_thread()
    collect_garbage_seldom()
    options = IntakeOptions(
        sentences=given.parse_sentences(sentences),
        cases=given.parse_cases(cases),
        following=following,
        unit=unit,
        text_column=text_column,
        analyser=analyser,
    )
    report = _Report()
    for item in intake(given.sources(files), options, with_knp=False):
        report.add(item)
        if isinstance(item, Entry):
            records = (question.to_record(item.id, item.text) for question in item.questions)
            sys.stdout.buffer.write("".join(f"{_encode(r)}\n" for r in records).encode())
    sys.stdout.flush()
    print(*report.summary(options), sep="\n", file=sys.stderr)
    if report.has_failed:
        raise typer.Exit(1)


class _Report:
    def __init__(self) -> None:
        self.documents = self.questions = self.cut_documents = self.cut_sentences = 0
        self.units: Counter[str] = Counter()
        self.problems: Counter[str] = Counter()
        self.read: set[str] = set()
        self.faulty: set[str] = set()
        self.lost_a_file = False

    def add(self, item: Entry | Problem | Assumed) -> None:
        if isinstance(item, Assumed):
            self.units[item.unit] += 1
        elif isinstance(item, Entry):
            self.documents += 1
            self.questions += len(item.questions)
            self.cut_documents += item.cut_sentences > 0
            self.cut_sentences += item.cut_sentences
            self.read.add(item.file)
        else:
            self.problems[item.template] += 1
            self.lost_a_file |= isinstance(item, FileProblem)
            (self.read if item.template in SKIPPED else self.faulty).add(item.file)
            if item.template not in SKIPPED or self.problems[item.template] <= _SHOWN_OF_A_KIND:
                print(item, file=sys.stderr)

    @property
    def has_failed(self) -> bool:
        return self.lost_a_file or not self.documents or not self.faulty <= self.read

    def summary(self, options: IntakeOptions) -> Iterator[str]:
        if not options.unit:
            for unit, count in self.units.items():
                files = _counted(count, "plain-text file")
                yield f"Assumed one document per {unit} in {files}; --unit changes that."
        for template in SKIPPED:
            if (count := self.problems[template]) > _SHOWN_OF_A_KIND:
                yield f"{count - _SHOWN_OF_A_KIND} more: {template}"
        if self.cut_sentences:
            yield (
                f"Cut {_counted(self.cut_sentences, 'sentence')} from the end of "
                f"{_counted(self.cut_documents, 'document')}; --sentences all keeps them."
            )
        yield (
            f"{_counted(self.questions, 'question')} from {_counted(self.documents, 'document')}; "
            f"{self.problems.total()} left out."
        )


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
