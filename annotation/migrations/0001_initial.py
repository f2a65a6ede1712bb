import django.core.validators
import django.db.models.deletion
import django.db.models.expressions
from django.conf import settings
from django.db import migrations, models

import annotation.models.campaigns
import annotation.models.tokens


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Release",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("campaign_settings", models.JSONField()),
                ("counts", models.JSONField(default=dict)),
                ("sha256", models.CharField(blank=True, max_length=64)),
                ("size", models.PositiveBigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("case", models.CharField(max_length=2)),
                ("phrase", models.PositiveIntegerField()),
                ("start", models.PositiveIntegerField()),
                ("end", models.PositiveIntegerField()),
                ("wording", models.TextField()),
                ("blank", models.PositiveIntegerField()),
                ("excerpt", models.TextField()),
                ("excerpt_start", models.PositiveIntegerField()),
                ("phrases", models.JSONField()),
                ("expert", models.JSONField(null=True)),
                ("check_retired", models.BooleanField(default=False)),
                ("excluded", models.BooleanField(default=False)),
                ("asked", models.BooleanField(default=False)),
                ("started", models.BooleanField(default=False)),
                ("rank", models.FloatField(default=0)),
                ("quota", models.PositiveSmallIntegerField(default=0)),
                ("counted", models.PositiveSmallIntegerField(default=0)),
                ("held", models.PositiveSmallIntegerField(default=0)),
                (
                    "free",
                    models.GeneratedField(
                        db_persist=True,
                        expression=django.db.models.expressions.CombinedExpression(
                            django.db.models.expressions.CombinedExpression(
                                models.F("quota"), "-", models.F("counted")
                            ),
                            "-",
                            models.F("held"),
                        ),
                        output_field=models.SmallIntegerField(),
                    ),
                ),
                ("tally", models.JSONField(default=list)),
                ("strengths", models.JSONField(default=list)),
                ("support", models.FloatField(default=0)),
                (
                    "winner",
                    models.CharField(
                        choices=[
                            ("", "Nothing"),
                            ("label", "Label"),
                            ("none", "None"),
                            ("other", "Other"),
                        ],
                        default="",
                        max_length=5,
                    ),
                ),
                ("unspecified_type", models.CharField(blank=True, max_length=2)),
                ("check_answer", models.JSONField(null=True)),
                ("expert_kind", models.CharField(blank=True, max_length=11)),
                ("mistaken_for", models.CharField(blank=True, max_length=11)),
            ],
        ),
        migrations.CreateModel(
            name="Runner",
            fields=[
                ("name", models.CharField(max_length=255, primary_key=True, serialize=False)),
                (
                    "queue",
                    models.CharField(
                        choices=[("main", "Main"), ("training", "Training")],
                        default="main",
                        max_length=10,
                    ),
                ),
                ("heartbeat", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, verbose_name="what it is for")),
                ("token_digest", models.CharField(max_length=64, unique=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("last_used", models.DateField(blank=True, null=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="api_tokens",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Campaign",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.CharField(
                        error_messages={
                            "unique": "A campaign with this name exists. Choose another name."
                        },
                        max_length=100,
                        unique=True,
                        verbose_name="name",
                    ),
                ),
                (
                    "link",
                    models.CharField(
                        default=annotation.models.tokens.new_token,
                        editable=False,
                        max_length=22,
                        unique=True,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("draft", "Draft"),
                            ("open", "Open"),
                            ("paused", "Paused"),
                            ("closed", "Closed"),
                        ],
                        default="draft",
                        max_length=10,
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "quota",
                    models.PositiveSmallIntegerField(
                        default=10,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="votes per question",
                    ),
                ),
                (
                    "threshold",
                    models.PositiveSmallIntegerField(
                        default=5,
                        help_text="The votes that an answer needs. You can change it at any time.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="threshold",
                    ),
                ),
                (
                    "rule",
                    models.CharField(
                        choices=[
                            ("threshold", "Threshold: count the votes"),
                            ("skill", "Skill: weigh each vote by its worker"),
                            ("adaptive", "Adaptive: weigh votes, and stop when settled"),
                        ],
                        default="threshold",
                        help_text="Adaptive buys about half the votes; votes per question is then its maximum.",
                        max_length=10,
                        verbose_name="rule",
                    ),
                ),
                (
                    "confidence",
                    models.FloatField(
                        default=annotation.models.campaigns.default_confidence,
                        help_text="Takes the threshold's place in the other rules. It is not a probability.",
                        validators=[
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(0.99),
                        ],
                        verbose_name="confidence level",
                    ),
                ),
                (
                    "budget",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="No set is given out that would exceed it. Leave empty for no limit.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(2147483647),
                        ],
                        verbose_name="budget (yen)",
                    ),
                ),
                (
                    "set_size",
                    models.PositiveSmallIntegerField(
                        default=10,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="questions per set",
                    ),
                ),
                (
                    "price_per_set",
                    models.PositiveIntegerField(
                        default=10,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100000),
                        ],
                        verbose_name="price per set (yen)",
                    ),
                ),
                (
                    "time_limit",
                    models.PositiveSmallIntegerField(
                        default=30,
                        help_text="After this, a set's questions go to others. A late answer is still kept.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1440),
                        ],
                        verbose_name="time limit (minutes)",
                    ),
                ),
                (
                    "notice",
                    models.TextField(
                        blank=True,
                        help_text="Shown on their first page: who you are, and what the answers are for.",
                        max_length=5000,
                        verbose_name="notice to workers",
                    ),
                ),
                (
                    "sentences",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        default=3,
                        help_text="Raw text is cut after this many sentences. Leave empty to keep them all.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="sentences per document",
                    ),
                ),
                (
                    "following",
                    models.PositiveSmallIntegerField(
                        default=0,
                        help_text="Context after the predicate's sentence. It adds no options.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(5),
                        ],
                        verbose_name="following sentences shown",
                    ),
                ),
                (
                    "cases",
                    models.JSONField(
                        default=annotation.models.campaigns.default_cases, verbose_name="cases"
                    ),
                ),
                (
                    "sample_size",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="A number of questions, for a cheap pilot. Leave empty to ask them all.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000000),
                        ],
                        verbose_name="ask only a random sample of",
                    ),
                ),
                (
                    "seed",
                    models.PositiveIntegerField(
                        default=0,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(2147483647),
                        ],
                        verbose_name="seed of the sample",
                    ),
                ),
                (
                    "quality_control",
                    models.BooleanField(
                        default=True,
                        help_text="Practice first, a check in each set, and no more sets for random answers.",
                        verbose_name="quality control",
                    ),
                ),
                (
                    "pass_mark",
                    models.PositiveSmallIntegerField(
                        default=0,
                        help_text="Right answers needed in practice, up to 4. With 0, everyone passes.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(4),
                        ],
                        verbose_name="pass mark",
                    ),
                ),
                ("simulation", models.JSONField(blank=True, editable=False, null=True)),
                ("skill", models.JSONField(blank=True, editable=False, null=True)),
                ("spent", models.PositiveBigIntegerField(default=0, editable=False)),
                ("settled_to", models.BigIntegerField(blank=True, editable=False, null=True)),
                ("unassessed", models.BooleanField(default=False, editable=False)),
                ("assessed_vote", models.BigIntegerField(default=0, editable=False)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("threshold__lte", models.F("quota"))),
                        name="threshold_within_quota",
                        violation_error_message="The threshold cannot exceed the votes per question.",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Document",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("text", models.TextField()),
                ("text_digest", models.CharField(max_length=64)),
                ("knp", models.TextField()),
                ("excluded", models.BooleanField(default=False)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="documents",
                        to="annotation.campaign",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("created", "Created the campaign"),
                            ("changed", "Changed the settings"),
                            ("state", "Changed the state"),
                            ("published", "Published a release"),
                            ("made public", "Made a release public"),
                            ("made private", "Made a release private"),
                            ("invited", "Made an invitation"),
                            ("uninvited", "Cancelled an invitation"),
                            ("added", "A member joined"),
                            ("role", "Changed a member's role"),
                            ("removed", "Removed a member"),
                            ("blocked", "Blocked a worker"),
                            ("restored", "Restored a worker"),
                            ("reconciled", "Reconciled a result file"),
                            ("trained", "Started training a model"),
                            ("untrained", "Removed a model"),
                            ("ranked", "Ordered the questions by a model"),
                        ],
                        max_length=20,
                    ),
                ),
                ("details", models.JSONField(default=dict)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="annotation.campaign",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("token_digest", models.CharField(max_length=64, unique=True)),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("manager", "Manager"),
                            ("reviewer", "Reviewer"),
                            ("researcher", "Researcher"),
                        ],
                        default="manager",
                        max_length=10,
                    ),
                ),
                ("expires", models.DateTimeField()),
                (
                    "note",
                    models.CharField(blank=True, max_length=100, verbose_name="who it is for"),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to="annotation.campaign",
                    ),
                ),
                (
                    "sender",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("import", "Import"),
                            ("release", "Release"),
                            ("assess", "Assess"),
                            ("simulate", "Simulate"),
                            ("corpus", "Corpus"),
                            ("train", "Train"),
                            ("predict", "Predict"),
                            ("rank", "Rank"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("attempt", models.PositiveSmallIntegerField(default=0)),
                ("progress", models.FloatField(default=0)),
                ("heartbeat", models.DateTimeField(null=True)),
                ("error", models.JSONField(null=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="annotation.campaign",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Corpus",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "task",
                    models.CharField(
                        choices=[("arguments", "Expert corpus"), ("roles", "Role examples")],
                        max_length=10,
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                (
                    "file_name",
                    models.CharField(default=annotation.models.tokens.new_token, max_length=22),
                ),
                ("counts", models.JSONField(null=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="corpora",
                        to="annotation.campaign",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="corpus",
                        to="annotation.job",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("manager", "Manager"),
                            ("reviewer", "Reviewer"),
                            ("researcher", "Researcher"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="annotation.campaign",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Order",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("template", models.JSONField(null=True)),
                ("size", models.PositiveIntegerField()),
                ("price", models.PositiveIntegerField()),
                (
                    "pass_phrase",
                    models.CharField(
                        blank=True,
                        help_text="Optional. Shown beside every code, and asked for in a Yahoo check question.",
                        max_length=40,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^\\w+\\Z", "Write the pass phrase in letters and digits."
                            )
                        ],
                        verbose_name="pass phrase",
                    ),
                ),
                ("ended", models.BooleanField(default=False)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="orders",
                        to="annotation.campaign",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PaidLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "token",
                    models.CharField(
                        default=annotation.models.tokens.new_token, max_length=22, unique=True
                    ),
                ),
                ("participant", models.CharField(blank=True, max_length=100)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="paid_links",
                        to="annotation.campaign",
                    ),
                ),
                (
                    "order",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links",
                        to="annotation.order",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Publication",
            fields=[
                (
                    "release",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="annotation.release",
                    ),
                ),
                (
                    "licence",
                    models.TextField(
                        help_text="A name such as CC BY 4.0, or your own terms. It must cover the texts too.",
                        max_length=20000,
                        verbose_name="licence",
                    ),
                ),
                (
                    "citation",
                    models.TextField(
                        help_text="How users should cite it: a reference, or BibTeX.",
                        max_length=5000,
                        verbose_name="citation",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="release",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="releases",
                to="annotation.campaign",
            ),
        ),
        migrations.AddField(
            model_name="release",
            name="job",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="release",
                to="annotation.job",
            ),
        ),
        migrations.CreateModel(
            name="Review",
            fields=[
                (
                    "question",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="annotation.question",
                    ),
                ),
                ("ticks", models.JSONField()),
                ("marked", models.JSONField(null=True)),
                ("unspecified_type", models.CharField(blank=True, max_length=2)),
                ("is_check", models.BooleanField(default=False)),
            ],
        ),
        migrations.AddField(
            model_name="question",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="questions",
                to="annotation.campaign",
            ),
        ),
        migrations.AddField(
            model_name="question",
            name="document",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="questions",
                to="annotation.document",
            ),
        ),
        migrations.CreateModel(
            name="ResultFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("digest", models.CharField(max_length=64)),
                ("digest_without_ids", models.CharField(max_length=64)),
                ("id_column", models.TextField(blank=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="result_files",
                        to="annotation.campaign",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Study",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "link",
                    models.CharField(
                        default=annotation.models.tokens.new_token,
                        editable=False,
                        max_length=22,
                        unique=True,
                    ),
                ),
                (
                    "id_parameter",
                    models.CharField(
                        default="PROLIFIC_PID",
                        help_text="The part of the link that the site fills with the participant's id.",
                        max_length=40,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^(?!lang\\Z)[A-Za-z0-9_-]+\\Z",
                                "Use ASCII letters, digits, _ and -, and a name other than “lang”.",
                            )
                        ],
                        verbose_name="id parameter",
                    ),
                ),
                (
                    "completion_url",
                    models.CharField(
                        help_text="Participants are sent here when they finish.",
                        max_length=1000,
                        validators=[
                            django.core.validators.URLValidator(
                                ["http", "https"],
                                message="Enter an address that starts with https:// or http://.",
                            )
                        ],
                        verbose_name="completion URL",
                    ),
                ),
                (
                    "campaign",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="study",
                        to="annotation.campaign",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TrainedModel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "task",
                    models.CharField(
                        choices=[("arguments", "Expert corpus"), ("roles", "Role examples")],
                        max_length=10,
                    ),
                ),
                (
                    "folder_name",
                    models.CharField(default=annotation.models.tokens.new_token, max_length=22),
                ),
                ("encoder", models.CharField(max_length=500, verbose_name="encoder")),
                (
                    "epochs",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(200),
                        ],
                        verbose_name="epochs",
                    ),
                ),
                (
                    "learning_rate",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1e-07),
                            django.core.validators.MaxValueValidator(1),
                        ],
                        verbose_name="learning rate",
                    ),
                ),
                (
                    "regime",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("expert", "Experts alone"),
                            ("mixed", "Experts and crowd, mixed"),
                            ("mixed-then-expert", "One mixed epoch, then experts"),
                            ("crowd", "Crowd alone"),
                        ],
                        max_length=20,
                        verbose_name="regime",
                    ),
                ),
                (
                    "threshold",
                    models.FloatField(
                        blank=True,
                        help_text="Votes, or a confidence level. Leave empty for the release's own.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="threshold",
                    ),
                ),
                (
                    "soft_targets",
                    models.BooleanField(
                        default=False,
                        help_text="Learn each option's share of the votes.",
                        verbose_name="soft targets",
                    ),
                ),
                (
                    "coreference",
                    models.BooleanField(default=True, verbose_name="learn coreference too"),
                ),
                (
                    "method",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("transformer", "Fine-tuned transformer"),
                            ("bigru", "Bidirectional GRU"),
                            ("gru", "GRU"),
                            ("cnn", "CNN"),
                            ("3lnn", "Three-layer network"),
                            ("svm", "SVM"),
                        ],
                        max_length=20,
                        verbose_name="method",
                    ),
                ),
                ("progress", models.JSONField(null=True)),
                ("scores", models.JSONField(null=True)),
                ("size", models.PositiveBigIntegerField(default=0)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="trained_models",
                        to="annotation.campaign",
                    ),
                ),
                (
                    "dev",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotation.corpus",
                        verbose_name="dev examples",
                    ),
                ),
                (
                    "examples",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotation.corpus",
                        verbose_name="training examples",
                    ),
                ),
                (
                    "expert",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotation.corpus",
                        verbose_name="Expert corpus",
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="trained_model",
                        to="annotation.job",
                    ),
                ),
                (
                    "release",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="annotation.release",
                        verbose_name="Release",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        blank=True,
                        help_text="Examples with other labels, to learn first.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotation.corpus",
                        verbose_name="source for transfer",
                    ),
                ),
                (
                    "test",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotation.corpus",
                        verbose_name="test examples",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Ranking",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("folder", models.TextField(blank=True)),
                ("questions", models.PositiveIntegerField(null=True)),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="ranking",
                        to="annotation.job",
                    ),
                ),
                (
                    "model",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="annotation.trainedmodel",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Prediction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField(blank=True)),
                ("examples", models.JSONField(default=list)),
                ("results", models.JSONField(null=True)),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="prediction",
                        to="annotation.job",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "model",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="predictions",
                        to="annotation.trainedmodel",
                    ),
                ),
                (
                    "role_model",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="annotation.trainedmodel",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "folder_name",
                    models.CharField(default=annotation.models.tokens.new_token, max_length=22),
                ),
                ("files", models.JSONField()),
                ("options", models.JSONField()),
                ("report", models.JSONField(null=True)),
                ("expert", models.BooleanField(default=False)),
                ("opens_campaign", models.BooleanField(default=False)),
                ("ready", models.BooleanField(default=False)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="uploads",
                        to="annotation.campaign",
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="upload",
                        to="annotation.job",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="document",
            name="upload",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="documents",
                to="annotation.upload",
            ),
        ),
        migrations.CreateModel(
            name="VoteSet",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "token",
                    models.CharField(
                        default=annotation.models.tokens.new_token, max_length=22, unique=True
                    ),
                ),
                ("question_ids", models.JSONField()),
                ("check_id", models.BigIntegerField(null=True)),
                ("held_ids", models.JSONField(default=list)),
                ("expires", models.DateTimeField(null=True)),
                ("client", models.CharField(blank=True, max_length=16)),
                ("price", models.PositiveIntegerField(default=0)),
                ("started", models.DateTimeField(auto_now_add=True)),
                ("submitted", models.DateTimeField(null=True)),
                ("code", models.CharField(max_length=20, null=True, unique=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="sets",
                        to="annotation.campaign",
                    ),
                ),
                (
                    "paid_link",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="sets",
                        to="annotation.paidlink",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Claim",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("line", models.PositiveIntegerField()),
                ("task", models.TextField(blank=True)),
                ("marketplace_id", models.TextField(blank=True)),
                ("code", models.CharField(blank=True, max_length=20)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("first", "First"),
                            ("repeated", "Repeated"),
                            ("second", "Second"),
                            ("unknown", "Unknown"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "file",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="claims",
                        to="annotation.resultfile",
                    ),
                ),
                (
                    "vote_set",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="claims",
                        to="annotation.voteset",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key_digest", models.CharField(max_length=64)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("active", "Active"),
                            ("stopped", "Stopped automatically"),
                            ("blocked", "Blocked"),
                            ("trusted", "Restored"),
                        ],
                        default="active",
                        max_length=10,
                    ),
                ),
                ("practice_score", models.PositiveSmallIntegerField(null=True)),
                ("skill", models.JSONField(null=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="workers",
                        to="annotation.campaign",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotation.worker",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="voteset",
            name="worker",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="sets",
                to="annotation.worker",
            ),
        ),
        migrations.CreateModel(
            name="Vote",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("ticks", models.JSONField()),
                ("unspecified_type", models.CharField(blank=True, max_length=2)),
                ("other_text", models.TextField(blank=True)),
                ("milliseconds", models.PositiveIntegerField(null=True)),
                (
                    "standing",
                    models.CharField(
                        choices=[
                            ("counted", "Counted"),
                            ("spare", "Spare"),
                            ("check", "Check"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "question",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="votes",
                        to="annotation.question",
                    ),
                ),
                (
                    "vote_set",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="votes",
                        to="annotation.voteset",
                    ),
                ),
                (
                    "worker",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="votes",
                        to="annotation.worker",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "running")),
                fields=("campaign", "kind"),
                name="one_running_job_of_a_kind",
            ),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(
                fields=("campaign", "user"), name="one_role_per_campaign"
            ),
        ),
        migrations.AddConstraint(
            model_name="paidlink",
            constraint=models.UniqueConstraint(
                condition=models.Q(("order", None)),
                fields=("campaign", "participant"),
                name="one_link_per_participant",
            ),
        ),
        migrations.AddConstraint(
            model_name="release",
            constraint=models.UniqueConstraint(
                fields=("campaign", "number"), name="one_release_per_number"
            ),
        ),
        migrations.AddField(
            model_name="review",
            name="reviewer",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddIndex(
            model_name="question",
            index=models.Index(
                condition=models.Q(("asked", True), ("free__gt", 0)),
                fields=["campaign", "-started", "rank", "id"],
                name="questions_with_room",
            ),
        ),
        migrations.AddIndex(
            model_name="question",
            index=models.Index(
                condition=models.Q(
                    ("check_answer__isnull", False),
                    ("check_retired", False),
                    ("excluded", False),
                    models.Q(("asked", False), ("counted", models.F("quota")), _connector="OR"),
                ),
                fields=["campaign", "id"],
                name="checks",
            ),
        ),
        migrations.AddConstraint(
            model_name="question",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    (
                        "quota__gte",
                        django.db.models.expressions.CombinedExpression(
                            models.F("counted"), "+", models.F("held")
                        ),
                    )
                ),
                name="never_over_quota",
            ),
        ),
        migrations.AddConstraint(
            model_name="resultfile",
            constraint=models.UniqueConstraint(
                fields=("campaign", "digest"), name="one_result_file_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=models.UniqueConstraint(
                fields=("campaign", "text_digest"), name="no_duplicate_text"
            ),
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=models.UniqueConstraint(
                fields=("campaign", "name"), name="no_duplicate_name"
            ),
        ),
        migrations.AddConstraint(
            model_name="claim",
            constraint=models.UniqueConstraint(
                condition=models.Q(("kind", "first")),
                fields=("vote_set",),
                name="a_set_is_paid_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="worker",
            constraint=models.UniqueConstraint(
                fields=("campaign", "key_digest"), name="one_worker_per_key"
            ),
        ),
        migrations.AddIndex(
            model_name="voteset",
            index=models.Index(
                condition=models.Q(("expires__isnull", False)),
                fields=["campaign", "expires"],
                name="leases",
            ),
        ),
        migrations.AddIndex(
            model_name="voteset",
            index=models.Index(
                condition=models.Q(("paid_link__isnull", False)),
                fields=["paid_link"],
                name="paid_sets",
            ),
        ),
        migrations.AddConstraint(
            model_name="voteset",
            constraint=models.UniqueConstraint(
                condition=models.Q(("expires__isnull", False)),
                fields=("worker",),
                name="one_lease_per_worker",
            ),
        ),
        migrations.AddConstraint(
            model_name="vote",
            constraint=models.UniqueConstraint(
                fields=("question", "worker"), name="one_vote_per_worker"
            ),
        ),
    ]
