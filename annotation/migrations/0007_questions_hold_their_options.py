"""A question keeps its own fixed options. Those of 0.1.0 all had the same five."""

from django.db import migrations, models

import annotation.models.questions


def kinds_of_first_release() -> list[str]:
    return ["author", "reader", "unspecified", "none", "other"]


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0006_date_earlier_sets"),
    ]

    operations = [
        migrations.AddField(
            model_name="question",
            name="assisted",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="question",
            name="doubt",
            field=models.FloatField(default=0),
        ),
        migrations.AddField(
            model_name="question",
            name="fixed_kinds",
            field=models.JSONField(default=kinds_of_first_release),
        ),
        migrations.AlterField(
            model_name="question",
            name="fixed_kinds",
            field=models.JSONField(default=annotation.models.questions.present_fixed_kinds),
        ),
        migrations.AddField(
            model_name="question",
            name="hidden_end",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="question",
            name="suggested",
            field=models.PositiveSmallIntegerField(null=True),
        ),
    ]
