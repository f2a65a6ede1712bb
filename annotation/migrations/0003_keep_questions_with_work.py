"""Return to their campaign the questions that a sample dropped despite a review or a late vote."""

from typing import Any

from django.db import migrations
from django.db.models import Q


def keep_questions_with_work(apps: Any, schema_editor: Any) -> None:
    questions = apps.get_model("annotation", "Question").objects
    questions.filter(
        Q(counted__gt=0) | Q(review__isnull=False),
        asked=False,
        excluded=False,
        document__excluded=False,
        document__upload__ready=True,
    ).update(asked=True)
    # A review used to mark its question as one that workers had seen.
    with_sets = apps.get_model("annotation", "VoteSet").objects.values("campaign")
    questions.filter(started=True).exclude(campaign__in=with_sets).update(started=False)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0002_tables_of_0_2_0")]

    operations = [migrations.RunPython(keep_questions_with_work, migrations.RunPython.noop)]
