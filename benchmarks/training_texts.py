"""Make what the shipped weights learn from, out of training_texts/.

    python -m benchmarks.training_texts DATA

DATA holds texts.jsonl, and gains marked.jsonl, unlabelled.jsonl, unlabelled-second.jsonl for the
resolver's second teacher, and answers/, which is shaped like a release.
"""

import argparse
import csv
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from zlib import crc32

from nlp.formats.dialogue import find_turns

Record = dict[str, Any]

FOLDER = Path(__file__).parent.parent / "training_texts"
# How many documents of each genre a teacher reads. The long ones would take most of its time.
UNLABELLED = {"web": 2000, "news": 100, "chat": 100, "service": 20}
_MARK = re.compile(r"\[([OW])(?:=(\S+))? ([^\[\]]+)\]")
_KINDS = {"S": "author", "L": "reader", "G": "unspecified"}
_OFFSETS = re.compile(r"(\d+)-(\d+)([OWN])")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    with (data / "texts.jsonl").open(encoding="utf-8") as lines:
        texts = {record["id"]: record for record in map(json.loads, lines)}
    written, marked = list(written_passages(FOLDER)), list(marked_texts(texts))
    for_resolver = list(written_passages(FOLDER / "resolver"))
    _write(data / "marked.jsonl", written + marked)
    (data / "answers").mkdir(exist_ok=True)
    questions = (q for passage in written + for_resolver for q in answered_questions(passage))
    _write(data / "answers/questions.jsonl", questions)

    dev = {record["id"] for record in marked if record["split"] == "dev"}
    free = [text for text in texts.values() if text["id"] not in dev and not is_held_out(text)]
    free.sort(key=lambda text: crc32(text["text"].encode()))
    chosen = [
        text
        for genre, count in UNLABELLED.items()
        for text in [text for text in free if text["genre"] == genre][:count]
    ]
    unmarked = [passage for passage in for_resolver if not passage["predicates"]]
    for name, passages in (("unlabelled", written), ("unlabelled-second", unmarked)):
        records = ({"id": record["id"], "text": record["text"]} for record in passages + chosen)
        _write(data / f"{name}.jsonl", records)


def is_held_out(text: Record) -> bool:
    """Whether a document is among the sixteenth that is kept for judging questions."""
    return crc32(text["id"].encode()) % 16 == 0


def written_passages(folder: Path) -> Iterator[Record]:
    """The passages that a language model wrote, with their marks as offsets."""
    for path in sorted(folder.glob("*.txt")):
        for number, passage in enumerate(path.read_text(encoding="utf-8").strip().split("\n\n")):
            text, predicates, done = "", [], 0
            for mark in _MARK.finditer(passage):
                text += passage[done : mark.start()]
                label, answer, words = mark.groups()
                predicate = _predicate(len(text), len(text) + len(words), label)
                predicates.append(predicate | {"answer": answer})
                text, done = text + words, mark.end()
            text += passage[done:]
            yield {"id": f"{path.stem}-{number}", "text": text, "predicates": predicates}


def answered_questions(passage: Record) -> Iterator[Record]:
    """A question record for each predicate whose subject is named. All its options are accepted."""
    text = passage["text"]
    turns = [turn._asdict() for turn in find_turns(text)]
    for predicate in passage["predicates"]:
        if predicate["answer"]:
            options = [_option(name, text, predicate) for name in predicate["answer"].split("+")]
            yield {
                "document": passage["id"],
                "text": text,
                "turns": turns,
                "case": "ガ",
                "predicate": {"start": predicate["start"], "end": predicate["end"]},
                "options": options,
                "votes": [1] * len(options),
                "accepted": list(range(len(options))),
                "strengths": [],
                "status": "accepted",
                "source": "model",
                "split": "train",
            }


def _option(name: str, text: str, predicate: Record) -> Record:
    if name in _KINDS:
        return {"kind": _KINDS[name]}
    start = text.rindex(name, 0, predicate["start"])
    return {"kind": "phrase", "start": start, "end": start + len(name)}


def marked_texts(texts: dict[str, Record]) -> Iterator[Record]:
    """The public texts that a language model marked."""
    with (FOLDER / "marks.tsv").open(encoding="utf-8", newline="") as lines:
        for row in csv.DictReader(lines, delimiter="\t"):
            marks = _OFFSETS.findall(row["marks"])
            predicates = [_predicate(int(start), int(end), label) for start, end, label in marks]
            yield texts[row["document"]] | {"split": row["split"], "predicates": predicates}


def _predicate(start: int, end: int, label: str) -> Record:
    return {"start": start, "end": end, "omitted": label == "O"}


def _write(path: Path, records: Iterable[Record]) -> None:
    lines = (json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    path.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
