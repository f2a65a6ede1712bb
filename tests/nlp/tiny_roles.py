"""Made-up role examples that need both the argument and the predicate, and models of them."""

import json
import random
from pathlib import Path
from typing import NamedTuple

from nlp.roles.settings import Model, Settings
from tests.nlp.tiny_models import PEOPLE, THINGS

SUBJECT_ROLES = {"買う": "動作主", "帰る": "動作主", "驚く": "経験者"}


class Corpus(NamedTuple):
    train: Path
    dev: Path
    source: Path
    vectors: Path


def role_records():
    records = [
        {"predicate": verb, "argument": noun + particle, "role": role}
        for verb, subject in SUBJECT_ROLES.items()
        for nouns, particle, role in [
            (PEOPLE, "が", subject),
            (THINGS, "を", "対象"),
            (THINGS, "に", "着点"),
        ]
        for noun in nouns
    ]
    random.Random(0).shuffle(records)
    return records


def write_records(path, records):
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records), encoding="utf-8")
    return path


def word_vectors():
    chance = random.Random(0)
    words = [*PEOPLE, *THINGS, *SUBJECT_ROLES, "が", "を", "に"]
    return {word: [chance.gauss(0, 1) for _ in range(24)] for word in words}


def write_role_corpus(folder):
    records, vectors = role_records(), word_vectors()
    lines = [f"{len(vectors)} 24", *(" ".join(map(str, [w, *v])) for w, v in vectors.items())]
    (folder / "words.vec").write_text("\n".join(lines), encoding="utf-8")
    relations = {"動作主": "agt", "経験者": "exp"}  # other labels, and fewer
    others = [record | {"role": relations.get(record["role"], "obj")} for record in records[18:]]
    return Corpus(
        write_records(folder / "train.jsonl", records[18:]),
        write_records(folder / "dev.jsonl", records[:18]),
        write_records(folder / "source.jsonl", others),
        folder / "words.vec",
    )


def quick_role_settings(corpus, model=Model.THREE_LAYER, **changes):
    """They need no encoder unless the model is the transformer."""
    quick = Settings(model, vectors=str(corpus.vectors), epochs=5, learning_rate=1e-2)
    return quick._replace(**changes)
