"""A resolver's F1 for omitted arguments from raw text, and its speed beside GiNZA's.

    python -m benchmarks.resolver_builtin KWDLC JCRE3 --ginza-python GINZA/bin/python

Each corpus is scored on its test split, or on dev if it has none, by a scorer that shares no code
with Darega. Speed is measured on the first. Ours is the CPU time of the whole command, start-up
included; GiNZA's is that of its parser alone, once it has loaded.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.resolver_speed import ONE_THREAD, children_seconds

HERE = Path(__file__).parent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+", help="folders with knp/ and id/")
    parser.add_argument("--model", default="builtin")
    parser.add_argument("--ginza-python", help="an interpreter that has ginza and ja-ginza")
    parser.add_argument("--rounds", type=int, default=3, help="of timing; the median is given")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        for number, corpus in enumerate(options.corpora):
            texts, found = Path(folder, f"{number}.jsonl"), Path(folder, "found.jsonl")
            split = "test" if any((corpus / "id").rglob("test.id")) else "dev"
            texts.write_bytes(score("raw", corpus, split))
            found.write_bytes(predict(options.model, texts))
            scores = json.loads(score("arguments", corpus, split, found))
            f1 = {name: own["f1"] for name, own in scores.items() if name.endswith("zero")}
            print(json.dumps({"corpus": corpus.name, "split": split, **f1}, ensure_ascii=False))
        if options.ginza_python:
            texts = Path(folder, "0.jsonl")
            rounds = [
                (our_rate(options.model, texts), ginza_rate(options.ginza_python, texts))
                for _ in range(options.rounds)
            ]
            ours, theirs = (round(median(rates), 1) for rates in zip(*rounds, strict=True))
            rates = {"darega": ours, "ginza": theirs, "ratio": round(ours / theirs, 2)}
            print(json.dumps({"documents_per_cpu_second": rates}))


def our_rate(model: str, texts: Path) -> float:
    before = children_seconds()
    predict(model, texts)
    return len(texts.read_bytes().splitlines()) / (children_seconds() - before)


def ginza_rate(python: str, texts: Path) -> float:
    report = run(python, HERE / "peers/ginza_questions.py", texts).stderr.splitlines()[-1]
    return float(report.split()[0])


def predict(model: str, texts: Path) -> bytes:
    return run(sys.executable, "-m", "annotation.cli", "predict", model, texts).stdout


def score(*arguments: object) -> bytes:
    return run(sys.executable, HERE / "scoring/score.py", *arguments).stdout


def run(*command: object) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(list(map(str, command)), check=True, capture_output=True, env=ONE_THREAD)


if __name__ == "__main__":
    main()
