"""Store only what a result file says, and give a release the job that completes its KNP."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0014_dialogue_share"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="claim",
            name="a_set_is_paid_once",
        ),
        migrations.RemoveField(
            model_name="claim",
            name="kind",
        ),
        migrations.AddField(
            model_name="claim",
            name="is_check",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="claim",
            name="link",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="claims",
                to="annotation.paidlink",
            ),
        ),
        migrations.AddField(
            model_name="release",
            name="completion",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="completed_release",
                to="annotation.job",
            ),
        ),
        migrations.AddField(
            model_name="resultfile",
            name="joins",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="resultfile",
            name="partial",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="claim",
            name="file",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="claims",
                to="annotation.resultfile",
            ),
        ),
        migrations.AddConstraint(
            model_name="claim",
            constraint=models.UniqueConstraint(
                fields=("file", "line", "code"), name="one_claim_per_code"
            ),
        ),
    ]
