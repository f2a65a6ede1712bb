"""Grow the only campaign of a scratch home, and fill it with made-up votes, by bulk SQL.

    python -m benchmarks.filling --questions 110000 --complete 100000

Other benchmarks run it on their own throwaway site. Never run it on a home that you want to keep.
"""

import argparse
from math import ceil

from annotation.config import startup

startup.load()

from django.db import connection, transaction  # noqa: E402
from django.db.models import Max, Model  # noqa: E402
from django.utils import timezone  # noqa: E402

from annotation.models import Campaign, Document, Question, Vote, VoteSet, Worker, sql  # noqa: E402
from annotation.models.batches import batches  # noqa: E402
from annotation.models.tokens import new_code  # noqa: E402
from annotation.services.voting import places  # noqa: E402


def last_id(model: type[Model]) -> int:
    return model.objects.aggregate(last=Max("id", default=0))["last"]


def copy_rows(model: type[Model], last: int, **changes: str) -> None:
    names = [f.column for f in model._meta.fields if not (f.primary_key or f.generated)]
    columns = ", ".join(f'"{name}"' for name in names)
    values = ", ".join(changes.get(name, f'"{name}"') for name in names)
    table = model._meta.db_table
    sql.run(f"INSERT INTO {table} ({columns}) SELECT {values} FROM {table} WHERE id <= {last}")


def grow(questions: int) -> None:
    """Copy the imported documents until there are enough questions. The copies have no votes."""
    documents, imported = last_id(Document), last_id(Question)
    for copy in range(1, ceil(questions / imported)):
        digest = f"substr(text_digest, 1, 50) || '{copy}'"
        copy_rows(Document, documents, name=f"name || '-{copy}'", text_digest=digest)
        fresh = {"counted": "0", "held": "0", "started": "false"}
        copy_rows(Question, imported, document_id=f"document_id + {copy * documents}", **fresh)


def fill(campaign: Campaign, complete: int) -> None:
    """A new worker for each set, as on a marketplace. Half of the ticks go to the first option."""
    missing = complete - campaign.questions.filter(started=True).count()
    unvoted = campaign.questions.filter(started=False).order_by("id").values_list("id", flat=True)
    ids = list(unvoted[: max(missing, 0)])
    groups = [ids[n : n + campaign.set_size] for n in range(0, len(ids), campaign.set_size)]
    before, now = last_id(VoteSet), timezone.now()
    workers = Worker.objects.bulk_create(
        Worker(campaign=campaign, key_digest=f"{group[0]} {place}")
        for group in groups
        for place in range(campaign.quota)
    )
    VoteSet.objects.bulk_create(
        VoteSet(
            campaign=campaign,
            worker=worker,
            question_ids=groups[number // campaign.quota],
            price=campaign.price_per_set,
            submitted=now,
            code=new_code(),
        )
        for number, worker in enumerate(workers)
    )
    each, question = {
        "sqlite": ("json_each(question_ids) q", "q.value"),
        "postgresql": ("jsonb_array_elements_text(question_ids) q", "CAST(q AS bigint)"),
    }[connection.vendor]
    ticks = " ".join(f"WHEN {n} THEN '[{n}]'" for n in range(5))
    cast = "::jsonb" if connection.vendor == "postgresql" else ""
    sql.run(
        f"""
        INSERT INTO annotation_vote (question_id, worker_id, vote_set_id, ticks,
            unspecified_type, other_text, milliseconds, standing)
        SELECT {question}, worker_id, s.id,
            (CASE mod_nine {ticks} ELSE '[0]' END){cast}, '', '', 9000, 'counted'
        FROM annotation_voteset s, {each} WHERE s.id > {before}
        """.replace("mod_nine", f"({question} * s.id / 7 - {question} * s.id / 63 * 9)")
    )
    for batch in batches(ids):
        Question.objects.filter(id__in=batch).update(started=True)
    places.settle(campaign, ids)
    campaign.spent += len(workers) * campaign.price_per_set
    campaign.assessed_vote = last_id(Vote)
    campaign.save()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--questions", type=int, default=0, help="at least so many")
    parser.add_argument("--complete", type=int, required=True, help="questions with all votes")
    arguments = parser.parse_args()
    with transaction.atomic():
        grow(arguments.questions)
        fill(Campaign.objects.get(), arguments.complete)
    if connection.vendor == "postgresql":
        sql.run("VACUUM ANALYZE")  # as autovacuum would have, over the weeks


if __name__ == "__main__":
    main()
