#!/usr/bin/env python3
"""Score the product's JSON Lines output against expert annotations."""

from __future__ import annotations

import argparse
import json
import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from gold import Document, Target, read_split

Record = dict[str, Any]
CASES = ("ガ", "ヲ", "ニ")
OUTSIDE = {"著者": "author", "読者": "reader"}


def f_score(correct: int, proposed: int, expected: int) -> dict[str, float]:
    return {
        "precision": round(correct / max(proposed, 1), 4),
        "recall": round(correct / max(expected, 1), 4),
        "f1": round(2 * correct / max(proposed + expected, 1), 4),
        "gold": expected,
    }


def chosen(document: Document, option: Record) -> Target | None:
    """What an option points at: the gold phrase under its last character, or its kind."""
    if option["kind"] != "phrase":
        return str(option["kind"])
    phrase = document.phrase_at(option["end"] - 1)
    return phrase.index if phrase else None


def as_option(target: Target, unspecified: str) -> Target | None:
    if isinstance(target, int):
        return target
    return "unspecified" if re.match(unspecified, target) else OUTSIDE.get(target)


def score_questions(documents: list[Document], records: dict[str, list[Record]]) -> Record:
    asked = correct = expected = covered = options = in_text = in_text_covered = 0
    for document in documents:
        waiting = {p.index for p in document.phrases if document.omits_ga(p)}
        expected += len(waiting)
        for question in records[document.id]:
            asked += 1
            options += len(question["options"])
            span = question["predicate"]
            predicate = document.predicate_over(span["start"], span["end"])
            if predicate is None or predicate.index not in waiting:
                continue
            waiting.remove(predicate.index)
            correct += 1
            right = document.coreferents(document.arguments(predicate, "ガ"))
            answers = {as_option(target, "不特定") for target in right} - {None}
            hit = bool(answers & {chosen(document, option) for option in question["options"]})
            covered += hit
            if all(isinstance(answer, int) for answer in answers):
                in_text += 1
                in_text_covered += hit
    return {
        **f_score(correct, asked, expected),
        "answer_offered": round(covered / max(correct, 1), 4),
        "in_text_answer_offered": round(in_text_covered / max(in_text, 1), 4),
        "options_per_question": round(options / max(asked, 1), 2),
    }


def score_arguments(documents: list[Document], records: dict[str, list[Record]]) -> Record:
    """One argument per verbal predicate and case; any coreferent of a tagged argument is right."""
    counts: Counter[tuple[str, str, str]] = Counter()
    for document in documents:
        answers: dict[tuple[int, str], Target | None] = {}
        for record in records[document.id]:
            span = record["predicate"]
            if record["argument"].get("type", "人") != "人":
                continue
            if predicate := document.predicate_over(span["start"], span["end"]):
                answer = chosen(document, record["argument"])
                answers.setdefault((predicate.index, record["case"]), answer)
        for predicate in (p for p in document.phrases if p.verbal):
            for case in CASES:
                tagged = document.arguments(predicate, case)
                right = {as_option(t, "不特定:人") for t in document.coreferents(tagged)} - {None}
                scored = [t for t in tagged if as_option(t, "不特定:人") is not None]
                answer = answers.get((predicate.index, case))
                if answer is not None:
                    kind = document.kind(predicate, answer, case)
                    counts[case, kind, "proposed"] += 1
                    if answer in right:
                        counts[case, kind, "correct"] += 1
                        counts[case, kind, "expected"] += 1
                        continue
                if scored:
                    counts[case, document.kind(predicate, scored[0], case), "expected"] += 1
    return {
        f"{case}:{kind}": f_score(
            *(counts[case, kind, n] for n in ("correct", "proposed", "expected"))
        )
        for case in CASES
        for kind in ("overt", "dep", "zero")
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["raw", "questions", "arguments"])
    parser.add_argument("corpus", type=Path, help="a folder holding knp/ and id/")
    parser.add_argument("split", choices=["train", "dev", "test", "all"])
    parser.add_argument("output", type=Path, nargs="?", help="the product's JSON Lines file")
    args = parser.parse_args()
    documents = list(read_split(args.corpus, args.split))
    if args.what == "raw":
        for document in documents:
            print(json.dumps({"id": document.id, "text": document.text}, ensure_ascii=False))
        return
    if args.output is None:
        parser.error(f"'{args.what}' needs the product's output file")
    records: dict[str, list[Record]] = defaultdict(list)
    with args.output.open(encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            records[record["document"]].append(record)
    if unknown := records.keys() - {document.id for document in documents}:
        parser.error(f"{len(unknown)} documents are not in this split, such as {min(unknown)!r}")
    score = score_questions if args.what == "questions" else score_arguments
    print(json.dumps(score(documents, records), ensure_ascii=False))


if __name__ == "__main__":
    main()
