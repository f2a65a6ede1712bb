"""The tables and columns that 0.2.0 adds. The migrations after this one fill them."""

import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import annotation.models.events
import annotation.models.jobs
import annotation.models.questions
import annotation.models.tokens


def kinds_of_first_release() -> list[str]:
    """The fixed options of every question that 0.1.0 stored."""
    return ["author", "reader", "unspecified", "none", "other"]


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Acceptance",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("accepted", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Consent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField()),
                ("text", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Exclusion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("search", models.JSONField()),
                ("question_ids", models.JSONField()),
                ("size", models.PositiveIntegerField()),
                ("created", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Lesson",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("posed", models.JSONField()),
                (
                    "use",
                    models.CharField(
                        choices=[("example", "Example"), ("practice", "Practice question")],
                        max_length=10,
                        verbose_name="use as",
                    ),
                ),
                ("ticks", models.JSONField()),
                ("explanation", models.TextField(max_length=1000, verbose_name="explanation")),
            ],
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("location", models.TextField(blank=True)),
                ("messages", models.JSONField(default=list)),
                ("updated", models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.CreateModel(
            name="Suggestion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("option", models.PositiveSmallIntegerField(null=True)),
                ("kind", models.CharField(blank=True, max_length=11)),
                ("probability", models.FloatField(null=True)),
                ("is_right", models.BooleanField(null=True)),
                ("held_out", models.BooleanField()),
            ],
        ),
        migrations.CreateModel(
            name="SuggestionSet",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, verbose_name="name")),
                ("origin", models.TextField()),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("builtin", "The built-in resolver"),
                            ("model", "A model on this site"),
                            ("folder", "A model's folder"),
                            ("file", "A file"),
                        ],
                        max_length=10,
                    ),
                ),
                ("folder", models.TextField(blank=True)),
                (
                    "file_name",
                    models.CharField(default=annotation.models.tokens.new_token, max_length=22),
                ),
                ("passed_over", models.JSONField(default=list)),
                ("assists", models.BooleanField(default=False)),
                ("is_applied", models.BooleanField(default=False)),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="claim",
            name="a_set_is_paid_once",
        ),
        migrations.RemoveConstraint(
            model_name="voteset",
            name="one_lease_per_worker",
        ),
        migrations.RemoveField(
            model_name="claim",
            name="kind",
        ),
        migrations.RemoveField(
            model_name="voteset",
            name="client",
        ),
        migrations.AddField(
            model_name="campaign",
            name="archived",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="campaign",
            name="built_in_lessons",
            field=models.BooleanField(
                default=True, verbose_name="show the built-in examples and practice too"
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="consent_text",
            field=models.TextField(
                blank=True,
                help_text="If there is one, a worker must accept it before starting.",
                max_length=20000,
                verbose_name="consent text",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="cuts_dialogues",
            field=models.BooleanField(
                default=False,
                help_text="Dialogues stay whole until you tick this or change the number of sentences.",
                verbose_name="cut dialogues too",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="deleted",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="campaign",
            name="dialogue_share",
            field=models.FloatField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="campaign",
            name="fee",
            field=models.FloatField(
                default=0,
                help_text="What it adds to the workers' pay. It is in the estimate, not in the budget.",
                validators=[
                    django.core.validators.MinValueValidator(0),
                    django.core.validators.MaxValueValidator(1000),
                ],
                verbose_name="marketplace's fee (%)",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="guideline",
            field=models.TextField(
                blank=True,
                help_text="Your own instructions. Workers read them first, and beside every set.",
                max_length=20000,
                verbose_name="guideline",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="keep_speaker_names",
            field=models.BooleanField(
                default=False,
                help_text="Otherwise workers and releases get neutral names in a dialogue, like Aさん.",
                verbose_name="keep speakers' names",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="searched_document",
            field=models.BigIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="campaign",
            name="shared_network",
            field=models.BooleanField(
                default=False,
                help_text="For a class or an office. Otherwise one network address takes at most two of a question's places, and a label needs ticks from two addresses.",
                verbose_name="workers share a network",
            ),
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
            model_name="corpus",
            name="digest",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AddField(
            model_name="corpus",
            name="problems",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="document",
            name="metadata",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="document",
            name="repeated_in",
            field=models.ManyToManyField(related_name="repeats", to="annotation.upload"),
        ),
        migrations.AddField(
            model_name="document",
            name="split",
            field=models.CharField(blank=True, max_length=5),
        ),
        migrations.AddField(
            model_name="document",
            name="title_end",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="document",
            name="turns",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="invitation",
            name="used_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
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
        migrations.AddField(
            model_name="upload",
            name="exclusions",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="vote",
            name="address",
            field=models.CharField(blank=True, db_default="", max_length=16),
        ),
        migrations.AddField(
            model_name="vote",
            name="lost_place",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="vote",
            name="promoted",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="voteset",
            name="address",
            field=models.CharField(blank=True, max_length=16),
        ),
        migrations.AddField(
            model_name="voteset",
            name="shown",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="voteset",
            name="surplus",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="worker",
            name="address",
            field=models.CharField(blank=True, max_length=16),
        ),
        migrations.AddField(
            model_name="worker",
            name="blocked",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="worker",
            name="crowded_out",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="worker",
            name="practice_seconds",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="worker",
            name="trusted",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="worker",
            name="unjudged",
            field=models.BooleanField(db_index=True, default=False),
        ),
        migrations.AlterField(
            model_name="campaign",
            name="pass_mark",
            field=models.PositiveSmallIntegerField(
                default=0,
                help_text="Right answers needed in practice. With 0, everyone passes.",
                validators=[
                    django.core.validators.MinValueValidator(0),
                    django.core.validators.MaxValueValidator(100),
                ],
                verbose_name="pass mark",
            ),
        ),
        migrations.AlterField(
            model_name="campaign",
            name="rule",
            field=models.CharField(
                choices=[
                    ("threshold", "Threshold: count the votes"),
                    ("skill", "Skill: weigh each vote by its worker"),
                    ("adaptive", "Adaptive: weigh votes, and stop when settled"),
                    ("assisted", "Assisted: adaptive, with a model as a further voter"),
                ],
                default="threshold",
                help_text="Adaptive buys about half the votes; votes per question is then its maximum.",
                max_length=10,
                verbose_name="rule",
            ),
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
        migrations.AlterField(
            model_name="event",
            name="action",
            field=models.CharField(choices=annotation.models.events.actions, max_length=20),
        ),
        migrations.AlterField(
            model_name="job",
            name="kind",
            field=models.CharField(choices=annotation.models.jobs.job_kinds, max_length=20),
        ),
        migrations.AlterField(
            model_name="vote",
            name="worker",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="votes",
                to="annotation.worker",
            ),
        ),
        migrations.AlterField(
            model_name="worker",
            name="state",
            field=models.CharField(
                choices=[
                    ("active", "Active"),
                    ("stopped", "Stopped automatically"),
                    ("hurried", "Stopped for speed"),
                    ("blocked", "Blocked"),
                    ("trusted", "Restored"),
                ],
                default="active",
                max_length=10,
            ),
        ),
        migrations.AddIndex(
            model_name="vote",
            index=models.Index(fields=["worker", "id"], name="votes_of_worker"),
        ),
        migrations.AddConstraint(
            model_name="claim",
            constraint=models.UniqueConstraint(
                fields=("file", "line", "code"), name="one_claim_per_code"
            ),
        ),
        migrations.AddConstraint(
            model_name="voteset",
            constraint=models.UniqueConstraint(
                condition=models.Q(("expires__isnull", False), ("paid_link", None)),
                fields=("worker",),
                name="one_shared_lease_per_worker",
            ),
        ),
        migrations.AddConstraint(
            model_name="voteset",
            constraint=models.UniqueConstraint(
                condition=models.Q(("expires__isnull", False), ("paid_link__isnull", False)),
                fields=("paid_link",),
                name="one_lease_per_paid_link",
            ),
        ),
        migrations.AddField(
            model_name="acceptance",
            name="worker",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="acceptances",
                to="annotation.worker",
            ),
        ),
        migrations.AddField(
            model_name="consent",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="consents",
                to="annotation.campaign",
            ),
        ),
        migrations.AddField(
            model_name="acceptance",
            name="consent",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="acceptances",
                to="annotation.consent",
            ),
        ),
        migrations.AddField(
            model_name="exclusion",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="exclusions",
                to="annotation.campaign",
            ),
        ),
        migrations.AddField(
            model_name="lesson",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="lessons",
                to="annotation.campaign",
            ),
        ),
        migrations.AddField(
            model_name="lesson",
            name="question",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="lesson",
                to="annotation.question",
            ),
        ),
        migrations.AddField(
            model_name="submission",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="submissions",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="suggestion",
            name="question",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="suggestions",
                to="annotation.question",
            ),
        ),
        migrations.AddField(
            model_name="suggestionset",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="suggestion_sets",
                to="annotation.campaign",
            ),
        ),
        migrations.AddField(
            model_name="suggestionset",
            name="job",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="suggestion_sets",
                to="annotation.job",
            ),
        ),
        migrations.AddField(
            model_name="suggestionset",
            name="model",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="annotation.trainedmodel",
            ),
        ),
        migrations.AddField(
            model_name="suggestionset",
            name="user",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="suggestion",
            name="suggestion_set",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="suggestions",
                to="annotation.suggestionset",
            ),
        ),
        migrations.AddField(
            model_name="ranking",
            name="suggestions",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="annotation.suggestionset",
            ),
        ),
        migrations.AddConstraint(
            model_name="consent",
            constraint=models.UniqueConstraint(
                fields=("campaign", "version"), name="one_text_per_version"
            ),
        ),
        migrations.AddConstraint(
            model_name="acceptance",
            constraint=models.UniqueConstraint(
                fields=("worker", "consent"), name="one_acceptance_per_version"
            ),
        ),
        migrations.AddConstraint(
            model_name="suggestionset",
            constraint=models.UniqueConstraint(
                fields=("campaign", "name"), name="one_set_per_name"
            ),
        ),
        migrations.AddConstraint(
            model_name="suggestionset",
            constraint=models.UniqueConstraint(
                condition=models.Q(("assists", True)),
                fields=("campaign",),
                name="one_assisting_set",
            ),
        ),
        migrations.AddConstraint(
            model_name="suggestion",
            constraint=models.UniqueConstraint(
                fields=("suggestion_set", "question"), name="one_suggestion_per_question"
            ),
        ),
    ]
