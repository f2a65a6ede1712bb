"""Take earlier sets as first shown when they were given out, which is all that is known."""

from typing import Any

from django.db import migrations
from django.db.models import F


def date_sets(apps: Any, _schema_editor: Any) -> None:
    apps.get_model("annotation", "VoteSet").objects.update(shown=F("started"))


class Migration(migrations.Migration):
    dependencies = [("annotation", "0003_keep_questions_with_work")]
    operations = [migrations.RunPython(date_sets, migrations.RunPython.noop)]
