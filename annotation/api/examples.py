"""The examples in the API reference. Without them its page makes up random text and maxima."""

from typing import Any

TEXT = "駅で友達に会った。すぐに帰った。"

# A request body for each serializer. They are sent as they stand by "Try it out", and by a test.
BODIES: dict[str, dict[str, Any]] = {
    "Answer": {"ticks": [0]},
    "Asking": {"text": TEXT},
    "Campaign": {"name": "Reviews pilot", "quota": 10, "threshold": 5, "price_per_set": 10},
    "CorpusFile": {"task": "arguments"},
    "Erasure": {"worker": "w7"},
    "Example": {"predicate": "買った", "argument": "本を"},
    "Excluded": {"excluded": True},
    "Files": {},
    "Invitation": {"role": "reviewer", "note": "Second reviewer"},
    "Mark": {"start": 2, "end": 4},
    "Member": {"role": "manager"},
    "NewLesson": {
        "question": "q12",
        "use": "example",
        "ticks": [0],
        "explanation": "前の文の主語が続いています。",
    },
    "NewOrder": {"rows": 20},
    "NewRelease": {"licence": "CC BY 4.0"},
    "NewSet": {"name": "Built-in resolver"},
    "PatchedCampaign": {"threshold": 5},
    "PatchedOrder": {"ended": True},
    "Ranker": {"model": 3},
    "Rereading": {"unit": "line"},
    "Search": {"words": "よろしくお願いします", "at_predicate": True},
    "Sharing": {"licence": "CC BY 4.0", "citation": "Reviews pilot corpus, release 1."},
    "State": {"state": "open"},
    "Training": {"release": 1, "regime": "crowd"},
}

# The fields of responses, by name. Each is used only where the field has its type.
FIELDS: dict[str, Any] = {
    **BODIES["Campaign"],
    "set_size": 10,
    "fee": 20.0,
    "time_limit": 30,
    "budget": 5000,
    "confidence": 0.24,
    "sentences": 3,
    "following": 0,
    "sample_size": 100,
    "seed": 0,
    "pass_mark": 0,
    "notice": "研究のための調査です。",
    "guideline": "",
    "consent_text": "",
    "source": "crowd",
    "workers_link": "https://darega.example.org/w/3o-eE1wRl800skNW3msm8g/",
    "hourly_wage": 1200,
    "question": "q12",
    "worker": "w7",
    "document": "review-1",
    "text": TEXT,
    "case": "ガ",
    "predicate": "帰った",
    "wording": "帰った",
    "start": 12,
    "end": 15,
    "blank": 9,
    "doubt": 0.04,
    "voters": 10,
    "votes": [7, 0, 3],
    "accepted": [0],
    "ticks": [0],
    "milliseconds": 5200,
    "other_text": "",
    "unspecified_type": "",
    "username": "reviewer2",
    "reviewer": "reviewer2",
    "size": 20,
    "price": 10,
    "epochs": 4,
    "learning_rate": 0.00005,
    "progress": 1.0,
    "detail": "The request is not valid.",
    "files": ["reviews.txt"],
    **BODIES["Sharing"],
}
_TYPES = {"string": str, "integer": int, "number": float, "array": list}


def add_examples(result: dict[str, Any]) -> None:
    """Put the examples into an OpenAPI description."""
    for name, schema in result["components"]["schemas"].items():
        body = BODIES.get(name.removesuffix("Request")) if name.endswith("Request") else None
        for field_name, field in schema.get("properties", {}).items():
            example = (FIELDS if body is None else body).get(field_name)
            if type(example) is _TYPES.get(field.get("type")) and "enum" not in field:
                field["example"] = example
            elif "maximum" in field and body is None:
                field["example"] = field.get("default", max(field.get("minimum", 1), 1))
        if body:
            schema["example"] = body
