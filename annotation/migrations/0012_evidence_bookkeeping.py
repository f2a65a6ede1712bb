"""What screening has yet to do."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0011_open_choices"),
    ]

    operations = [
        migrations.AddField(
            model_name="worker",
            name="unjudged",
            field=models.BooleanField(db_index=True, default=False),
        ),
    ]
