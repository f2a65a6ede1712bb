"""Keep managers' decisions about workers, and judge again all whom 0.1.0 stopped by itself.

The judging is left to the campaign's next assessment, which these marks call for.
"""

from django.apps.registry import Apps
from django.db import migrations


def mark_workers(apps: Apps, schema_editor: object) -> None:
    workers = apps.get_model("annotation", "Worker").objects
    workers.filter(state="blocked").update(blocked=True)
    workers.filter(state="trusted").update(trusted=True)
    stopped = workers.filter(state="stopped")
    stopped.update(unjudged=True)
    campaigns = apps.get_model("annotation", "Campaign").objects
    campaigns.filter(id__in=stopped.values("campaign_id")).update(unassessed=True)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0005_marked_phrases_are_no_ticks")]

    operations = [migrations.RunPython(mark_workers)]
