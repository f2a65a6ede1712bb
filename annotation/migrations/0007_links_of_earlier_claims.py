"""Give earlier claims their own link, mark Yahoo's check rows, and keep their files joining."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.models import OuterRef, Subquery

BATCH = 500


def describe_earlier_claims(apps: Apps, schema_editor: object) -> None:
    Claim, VoteSet = (apps.get_model("annotation", name) for name in ("Claim", "VoteSet"))
    apps.get_model("annotation", "ResultFile").objects.update(joins=True)
    Claim.objects.filter(vote_set=None, task__regex=r"^check[0-9]+$").update(is_check=True)
    claims = Claim.objects.filter(vote_set__paid_link__isnull=False).values_list(
        *("id", "task", "marketplace_id", "vote_set__paid_link"),
        *("vote_set__paid_link__token", "vote_set__paid_link__participant"),
    )
    own = [
        pk
        for pk, task, who, link, token, participant in claims
        if (who == participant if participant else task == str(link) or f"/{token}/" in task)
    ]
    link_of_set = Subquery(VoteSet.objects.filter(id=OuterRef("vote_set")).values("paid_link"))
    for first in range(0, len(own), BATCH):
        Claim.objects.filter(id__in=own[first : first + BATCH]).update(link=link_of_set)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0006_judge_stopped_workers_again")]

    operations = [migrations.RunPython(describe_earlier_claims)]
