"""Score `darega questions` on expert corpora and across genres, and time it beside a peer.

python -m benchmarks.questions DATA --peer "python benchmarks/peers/ginza_questions.py"

DATA holds KWDLC/, WAC/, JCRE3/, genres.jsonl and texts.jsonl. The scorers in benchmarks/scoring/
share no code with Darega. The peer is given a JSON Lines file of documents and prints question
records. Speed is measured on KWDLC's train split, as it is the largest.
"""

import argparse
import json
import resource
import shlex
import subprocess
import sys
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from random import Random
from statistics import fmean, median
from tempfile import TemporaryDirectory
from typing import Any

import fugashi
import unidic_lite

from nlp.analysis.builtin import analyse
from nlp.document import Document
from nlp.formats.corpora import read_corpus
from nlp.questions.build import build_questions
from nlp.tags import phrases_by_offset

DAREGA = [str(Path(sys.executable).with_name("darega")), "questions", "--sentences", "all"]
SCORING = Path(__file__).with_name("scoring")
SPLITS = [("KWDLC", "test"), ("KWDLC", "dev"), ("WAC", "dev"), ("JCRE3", "dev")]
TEXTS_A_GENRE = 100
PARTS = ("corpora", "genres", "wording", "cases", "speed")

Record = dict[str, Any]


def run(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout


def written(path: Path, text: str) -> Path:
    path.write_text(text, encoding="utf-8")
    return path


def parsed(lines: str) -> list[Record]:
    return [json.loads(line) for line in lines.split("\n") if line]


def as_lines(records: Sequence[Record]) -> str:
    return "".join(json.dumps(record) + "\n" for record in records)


def raw_text(corpus: Path, split: str, folder: Path) -> Path:
    text = run(sys.executable, SCORING / "score.py", "raw", corpus, split)
    return written(folder / "documents.jsonl", text)


def score_corpus(command: Sequence[str], corpus: Path, split: str, folder: Path) -> str:
    questions = written(folder / "questions.jsonl", run(*command, raw_text(corpus, split, folder)))
    return run(sys.executable, SCORING / "score.py", "questions", corpus, split, questions)


def score_genres(command: Sequence[str], data: Path, folder: Path) -> str:
    passages = parsed((data / "genres.jsonl").read_text(encoding="utf-8"))
    dev = written(folder / "dev.jsonl", as_lines([p for p in passages if p["split"] == "dev"]))
    questions = written(folder / "questions.jsonl", run(*command, dev))
    return run(sys.executable, SCORING / "genres.py", dev, questions)


def measure_wording(data: Path, folder: Path) -> None:
    """Print how often a blank splits a word, and a predicate is offered, by UniDic's words."""
    tagger, by_genre = fugashi.Tagger(f'-d "{unidic_lite.DICDIR}"'), defaultdict(list)
    for document in parsed((data / "texts.jsonl").read_text(encoding="utf-8")):
        by_genre[document["genre"]].append(document)
    for genre, documents in by_genre.items():
        sample = Random(0).sample(documents, TEXTS_A_GENRE)
        word_edges, predicate_ends = {}, {}
        for document in sample:
            words = tagger(document["text"])
            ends = list(accumulate(len(word.white_space + word.surface) for word in words))
            starts = [end - len(word.surface) for end, word in zip(ends, words, strict=True)]
            word_edges[document["id"]] = {*starts, *ends}
            predicate_ends[document["id"]] = {
                end
                for end, word in zip(ends, words, strict=True)
                if word.feature.pos1 in ("動詞", "形容詞", "助動詞")
            }
        questions = parsed(run(*DAREGA, written(folder / "texts.jsonl", as_lines(sample))))
        splitting = fmean(q["blank"] not in word_edges[q["document"]] for q in questions)
        offering = fmean(
            any(option.get("end") in predicate_ends[q["document"]] for option in q["options"])
            for q in questions
        )
        print(
            f"{genre}, {len(questions)} questions: the blank splits a word in {splitting:.2%}, "
            f"and a predicate is offered in {offering:.0%}"
        )


def detection_f1(experts: Sequence[Document], case: str) -> float:
    """A question is right if its predicate covers one, not yet asked about, that omits the case."""
    right = total = 0
    analysed = analyse([document.raw for document in experts], cases=[case])
    for expert, document in zip(experts, analysed, strict=True):
        under, questions = phrases_by_offset(expert), build_questions(document, cases=[case])
        waiting = {index for index, phrase in enumerate(expert.phrases) if case in phrase.omitted}
        total += len(waiting) + len(questions)
        for question in questions:
            if covered := waiting.intersection(under[slice(*question.predicate)]):
                waiting.remove(min(covered))
                right += 1
    return 2 * right / total


def cpu_seconds(command: Sequence[str], source: Path) -> float:
    """The time of a whole command and its processes, from start-up to the last record written."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run(*command, source)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure_speed(commands: dict[str, list[str]], source: Path, runs: int) -> None:
    count = len(parsed(source.read_text(encoding="utf-8")))
    # The commands take turns, so that a busy spell slows both.
    times = [[cpu_seconds(command, source) for command in commands.values()] for _ in range(runs)]
    for name, seconds in zip(commands, zip(*times, strict=True), strict=True):
        print(f"{name}: {count / median(seconds):.1f} documents per CPU-second on {count}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--peer", type=shlex.split, help="the command to compare with")
    parser.add_argument("--runs", type=int, default=3, help="timed runs of each command")
    args = parser.parse_args()

    commands = {"darega": DAREGA} | ({"peer": args.peer} if args.peer else {})
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for name, command in commands.items():
            for corpus, split in SPLITS if "corpora" in args.parts else ():
                scores = score_corpus(command, args.data / corpus, split, folder)
                print(f"{name}, {corpus} {split}: {scores}", end="", flush=True)
            if "genres" in args.parts:
                print(f"{name}, genres:\n{score_genres(command, args.data, folder)}", end="")
        if "wording" in args.parts:
            measure_wording(args.data, folder)
        if "cases" in args.parts:
            experts = read_corpus(args.data / "KWDLC", ["test"]).test
            for case in ("ヲ", "ニ"):
                print(f"{case} detection F1 on KWDLC test: {detection_f1(experts, case):.3f}")
        if "speed" in args.parts:
            measure_speed(commands, raw_text(args.data / "KWDLC", "train", folder), args.runs)


if __name__ == "__main__":
    main()
