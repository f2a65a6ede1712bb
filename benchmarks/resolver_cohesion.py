"""Score `darega predict`'s output with cohesion-tools, as a check on the trainer's own scores.

    python -m benchmarks.resolver_cohesion KWDLC test arguments.jsonl

It needs `pip install cohesion-tools`, and imports nothing of Darega's.
"""

import argparse
import json
import logging
import re
from collections import defaultdict
from functools import reduce
from operator import add
from pathlib import Path
from typing import Any

from cohesion_tools.evaluators.cohesion import CohesionEvaluator
from rhoknp import BasePhrase, Document
from rhoknp.cohesion import ExophoraReferent, RelTag

CASES = ("ガ", "ヲ", "ニ")
PEOPLE = {"author": "著者", "reader": "読者", "unspecified": "不特定:人"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="KWDLC's folder, with knp/ and id/")
    parser.add_argument("split", choices=["dev", "test"])
    parser.add_argument("arguments", type=Path)
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    records = defaultdict(list)
    with arguments.arguments.open(encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            records[record["document"]].append(record)

    types = [ExophoraReferent(name).type for name in PEOPLE.values()]
    evaluator = CohesionEvaluator(["pas"], types, CASES)
    evaluator.pas_evaluator.is_target_predicate = lambda found: is_verbal(found.base_phrase)
    files = {path.stem: path for path in (arguments.corpus / "knp").rglob("*.knp")}
    scores = []
    for name in (arguments.corpus / f"id/split_for_pas/{arguments.split}.id").read_text().split():
        knp = files[name].read_text(encoding="utf-8")
        scores.append(evaluator.run_single(tagged(knp, records[name]), Document.from_knp(knp)))
    table = reduce(add, scores).to_dict()
    f1 = {f"{c}:{k}": round(table[f"pas_{c}"][k].f1, 4) for c in CASES for k in ("dep", "zero")}
    print(json.dumps(f1, ensure_ascii=False))


def is_verbal(phrase: BasePhrase) -> bool:
    """KWDLC has no <用言> feature, by which cohesion-tools would tell."""
    return any(
        m.pos in ("動詞", "形容詞", "判定詞") or m.subpos.startswith(("動詞性", "形容詞性"))
        for m in phrase.morphemes
    )


def tagged(knp: str, records: list[dict[str, Any]]) -> Document:
    """The experts' phrases, with the predicted arguments in place of their tags."""
    document = Document.from_knp(re.sub(r"<rel .*?/>", "", knp))
    under = [phrase for phrase in document.base_phrases for _ in phrase.text]
    for record in records:
        span, argument, case = record["predicate"], record["argument"], record["case"]
        covered = [p.global_index for p in under[span["start"] : span["end"]] if is_verbal(p)]
        if not covered or argument.get("type", "人") != "人":
            continue
        predicate = document.base_phrases[max(covered, key=covered.count)]
        if any(tag.type == case for tag in predicate.rel_tags):
            continue
        if argument["kind"] == "phrase":
            phrase = under[argument["end"] - 1]
            tag = RelTag(case, phrase.head.text, phrase.sentence.sid, phrase.index, None)
        else:
            tag = RelTag(case, PEOPLE[argument["kind"]], None, None, None)
        predicate.rel_tags.append(tag)
    return document.reparse()


if __name__ == "__main__":
    main()
