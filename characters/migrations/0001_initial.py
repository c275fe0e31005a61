import uuid

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("campaigns", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Character",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                (
                    "role",
                    models.CharField(
                        choices=[("character", "Character"), ("type", "Type"), ("extra", "Extra")], max_length=10
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=60)),
                ("card", models.JSONField(null=True)),
                ("status", models.JSONField()),
                ("coins", models.PositiveBigIntegerField(default=0)),
                ("engaged_in", models.UUIDField(null=True)),
                ("referee_notes", models.TextField(blank=True)),
                ("private_notes", models.TextField(blank=True)),
                ("archived", models.BooleanField(default=False)),
                ("retired", models.BooleanField(default=False)),
                ("applying", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="characters", to="campaigns.campaign"
                    ),
                ),
                (
                    "controller",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="characters",
                        to="campaigns.member",
                    ),
                ),
                (
                    "portrait",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="campaigns.picture",
                    ),
                ),
                (
                    "type",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="extras",
                        to="characters.character",
                    ),
                ),
            ],
            options={
                "ordering": ["created_at"],
            },
        ),
        migrations.CreateModel(
            name="Merchant",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=60)),
                ("description", models.CharField(blank=True, max_length=200)),
                ("sections", models.JSONField(default=list)),
                ("percent", models.PositiveSmallIntegerField(default=100)),
                ("ability", models.SmallIntegerField(null=True)),
                ("is_open", models.BooleanField(default=False)),
                ("archived", models.BooleanField(default=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="merchants", to="campaigns.campaign"
                    ),
                ),
            ],
            options={
                "ordering": ["created_at"],
            },
        ),
        migrations.CreateModel(
            name="Deal",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("basket", models.JSONField()),
                ("ability", models.SmallIntegerField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("void", "Void"),
                            ("open", "Open"),
                            ("firm", "Firm"),
                            ("bound", "Bound"),
                            ("done", "Done"),
                            ("left", "Left"),
                        ],
                        default="void",
                        max_length=10,
                    ),
                ),
                ("steps", models.SmallIntegerField(default=0)),
                ("throws", models.PositiveIntegerField(default=0)),
                ("left_at", models.PositiveBigIntegerField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "customer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="deals", to="characters.character"
                    ),
                ),
                (
                    "merchant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="deals", to="characters.merchant"
                    ),
                ),
            ],
            options={
                "ordering": ["created_at"],
            },
        ),
        migrations.CreateModel(
            name="Party",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=60)),
                ("open_to_players", models.BooleanField(default=False)),
                ("coins", models.PositiveBigIntegerField(default=0)),
                ("archived", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="parties", to="campaigns.campaign"
                    ),
                ),
            ],
            options={
                "ordering": ["created_at"],
            },
        ),
        migrations.CreateModel(
            name="Hire",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("wage", models.PositiveBigIntegerField()),
                ("paid_until", models.PositiveBigIntegerField()),
                ("own_kit", models.JSONField()),
                (
                    "character",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="hire", to="characters.character"
                    ),
                ),
                (
                    "employer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="hirelings", to="characters.character"
                    ),
                ),
                (
                    "party",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="characters.party"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="character",
            name="party",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="characters",
                to="characters.party",
            ),
        ),
        migrations.CreateModel(
            name="Proposal",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("approved", "Approved"),
                            ("declined", "Declined"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        default="withdrawn",
                        max_length=10,
                    ),
                ),
                ("card_values", models.JSONField(default=dict)),
                ("items", models.JSONField(default=dict)),
                ("coins", models.BigIntegerField(default=0)),
                ("reason", models.CharField(blank=True, max_length=120)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("author", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.member")),
                (
                    "character",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="proposals", to="characters.character"
                    ),
                ),
            ],
            options={
                "ordering": ["created_at"],
            },
        ),
        migrations.CreateModel(
            name="Artefact",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=80)),
                ("nature", models.CharField(blank=True, max_length=400)),
                ("revealed", models.BooleanField(default=False)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="artefacts", to="campaigns.campaign"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("campaign", "name"), name="one_nature_a_name")],
            },
        ),
        migrations.CreateModel(
            name="Item",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=80)),
                ("count", models.PositiveBigIntegerField()),
                ("stowed", models.BooleanField(default=False)),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="characters.character",
                    ),
                ),
                (
                    "party",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="characters.party",
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
                "constraints": [
                    models.UniqueConstraint(fields=("owner", "name", "stowed"), name="one_row_an_item"),
                    models.UniqueConstraint(fields=("party", "name", "stowed"), name="one_row_a_pooled_item"),
                    models.CheckConstraint(
                        condition=models.Q(("owner", None), ("party", None), _connector="XOR"),
                        name="one_holder_an_item",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Ware",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=80)),
                ("ask", models.PositiveBigIntegerField(null=True)),
                ("bid", models.PositiveBigIntegerField(null=True)),
                ("limited", models.BooleanField(default=False)),
                ("stock", models.PositiveIntegerField(default=0)),
                ("archived", models.BooleanField(default=True)),
                (
                    "merchant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="wares", to="characters.merchant"
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
                "constraints": [models.UniqueConstraint(fields=("merchant", "name"), name="one_row_a_ware")],
            },
        ),
    ]
