#!/usr/bin/env python3
"""Score which main predicates were asked about, by genre."""

from __future__ import annotations

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean

from score import Record, f_score


def score_genres(documents: Iterable[Record], questions: dict[str, list[Record]]) -> Record:
    counts: dict[str, Counter[tuple[bool, bool]]] = defaultdict(Counter)
    for document in documents:
        spans = [question["predicate"] for question in questions[document["id"]]]
        for gold in document["predicates"]:
            asked = any(s["start"] < gold["end"] and gold["start"] < s["end"] for s in spans)
            counts[document["genre"]][asked, gold["omitted"]] += 1
    scores = {
        genre: f_score(
            n[True, True], n[True, True] + n[True, False], n[True, True] + n[False, True]
        )
        for genre, n in sorted(counts.items())
    }
    means = {
        m: round(fmean(s[m] for s in scores.values()), 4) for m in ("precision", "recall", "f1")
    }
    return {**scores, "mean": means}


def main() -> None:
    documents_path, questions_path = map(Path, sys.argv[1:])
    questions: dict[str, list[Record]] = defaultdict(list)
    with questions_path.open(encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            questions[record["document"]].append(record)
    with documents_path.open(encoding="utf-8") as lines:
        for genre, scores in score_genres(map(json.loads, lines), questions).items():
            print(genre, json.dumps(scores))


if __name__ == "__main__":
    main()
