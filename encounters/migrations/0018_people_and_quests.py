import uuid

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0011_people_and_quests"),
        ("characters", "0005_people_and_quests"),
        ("encounters", "0017_by_post"),
    ]

    operations = [
        migrations.CreateModel(
            name="Meeting",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("hour", models.PositiveBigIntegerField()),
                ("text", models.CharField(max_length=400)),
                ("secret", models.BooleanField(default=False)),
                ("deleted", models.BooleanField(default=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "character",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="meetings", to="characters.character"
                    ),
                ),
            ],
            options={
                "ordering": ["created_at"],
            },
        ),
        migrations.CreateModel(
            name="Person",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("known", models.BooleanField(default=False)),
                ("about", models.CharField(blank=True, max_length=400)),
                (
                    "attitude",
                    models.CharField(
                        choices=[
                            ("hostile", "Hostile"),
                            ("wary", "Wary"),
                            ("indifferent", "Indifferent"),
                            ("friendly", "Friendly"),
                            ("devoted", "Devoted"),
                        ],
                        default="indifferent",
                        max_length=12,
                    ),
                ),
                ("attitude_known", models.BooleanField(default=True)),
                ("whereabouts", models.CharField(blank=True, max_length=120)),
                ("whereabouts_known", models.BooleanField(default=False)),
                (
                    "character",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="person", to="characters.character"
                    ),
                ),
                (
                    "location",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="persons",
                        to="campaigns.location",
                    ),
                ),
            ],
        ),
    ]
