"""Score `darega questions` on an expert corpus, and time it beside a peer.

python -m benchmarks.questions KWDLC --split test --scorer score.py --peer "python peer.py"

The scorer is run as `SCORER questions CORPUS SPLIT OUTPUT`. The peer is given a JSON Lines file of
documents and prints question records. Speed is measured on the train split, as it is the largest.
"""

import argparse
import json
import resource
import shlex
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from nlp.analysis.builtin import analyse
from nlp.analysis.network import Network
from nlp.document import CASES, Document, RawDocument
from nlp.formats.corpora import read_corpus
from nlp.questions.build import build_questions
from nlp.tags import phrases_by_offset

DAREGA = [str(Path(sys.executable).with_name("darega")), "questions", "--sentences", "all"]


def read_experts(corpus: Path, split: str) -> list[Document]:
    return getattr(read_corpus(corpus, [split]), split)


def detection_f1(experts: Sequence[Document], case: str, network: Network | None = None) -> float:
    """A question is right if its predicate covers one, not yet asked about, that omits the case."""
    raw = [RawDocument(document.id, document.text) for document in experts]
    right = total = 0
    for expert, document in zip(experts, analyse(raw, cases=[case], network=network), strict=True):
        under, questions = phrases_by_offset(expert), build_questions(document, cases=[case])
        waiting = {index for index, phrase in enumerate(expert.phrases) if case in phrase.omitted}
        total += len(waiting) + len(questions)
        for question in questions:
            if covered := waiting.intersection(under[slice(*question.predicate)]):
                waiting.remove(min(covered))
                right += 1
    return 2 * right / total


def cpu_seconds(command: Sequence[str], documents: Sequence[Document], output: Path) -> float:
    """Of the whole command and its processes, from start-up to the last record written."""
    source = output.with_name("documents.jsonl")
    source.write_text("".join(json.dumps({"id": d.id, "text": d.text}) + "\n" for d in documents))
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with output.open("wb") as file:
        subprocess.run([*command, source], stdout=file, stderr=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--split", default="dev")
    parser.add_argument("--scorer", type=Path, help="an independent scorer of ガ questions")
    parser.add_argument("--peer", type=shlex.split, help="the command to compare with")
    parser.add_argument("--runs", type=int, default=3, help="timed runs of each command")
    args = parser.parse_args()

    experts = read_experts(args.corpus, args.split)
    for case in CASES:
        print(f"{case} detection F1: {detection_f1(experts, case):.3f}", flush=True)
    commands = {"darega": DAREGA} | ({"peer": args.peer} if args.peer else {})
    with TemporaryDirectory() as folder:
        output = Path(folder) / "questions.jsonl"
        for name, command in commands.items() if args.scorer else ():
            print(f"{name}, {cpu_seconds(command, experts, output):.2f} CPU-seconds:", flush=True)
            scorer = [sys.executable, args.scorer, "questions", args.corpus, args.split, output]
            subprocess.run(scorer, check=True)
        many = read_experts(args.corpus, "train")
        # The commands take turns, so that a busy spell slows both.
        runs = [[cpu_seconds(c, many, output) for c in commands.values()] for _ in range(args.runs)]
    for name, seconds in zip(commands, zip(*runs, strict=True), strict=False):
        print(f"{name}: {len(many) / median(seconds):.1f} documents per CPU-second on {len(many)}")


if __name__ == "__main__":
    main()
