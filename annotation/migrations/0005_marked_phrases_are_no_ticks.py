"""0.1.0 stored a reviewer's marked phrase also as a tick, one past the question's options."""

from django.apps.registry import Apps
from django.db import migrations


def drop_ticks_past_the_options(apps: Apps, schema_editor: object) -> None:
    reviews = apps.get_model("annotation", "Review").objects
    for review in reviews.filter(marked__isnull=False).select_related("question"):
        options = len(review.question.phrases) + len(review.question.fixed_kinds)
        review.ticks = [tick for tick in review.ticks if tick < options]
        review.save(update_fields=["ticks"])


class Migration(migrations.Migration):
    dependencies = [("annotation", "0004_date_earlier_sets")]

    operations = [migrations.RunPython(drop_ticks_past_the_options)]
