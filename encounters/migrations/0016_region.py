import uuid

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0010_region"),
        ("encounters", "0015_no_referee"),
    ]

    operations = [
        migrations.AddField(
            model_name="adventure",
            name="location",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="adventures",
                to="campaigns.location",
            ),
        ),
        migrations.CreateModel(
            name="TravelProposal",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("choices", models.JSONField(default=dict)),
                ("reason", models.CharField(blank=True, max_length=200)),
                ("waiting", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="travel_proposals",
                        to="campaigns.member",
                    ),
                ),
                (
                    "destination",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaigns.location"
                    ),
                ),
            ],
            options={
                "ordering": ["created_at"],
            },
        ),
        migrations.CreateModel(
            name="Way",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("road", "Road"),
                            ("track", "Track"),
                            ("wilds", "Open country"),
                            ("pass", "Mountain pass"),
                            ("river", "River"),
                            ("sea", "Sea"),
                        ],
                        default="road",
                        max_length=10,
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=60)),
                ("miles", models.PositiveSmallIntegerField()),
                ("secret", models.BooleanField(default=False)),
                ("found", models.BooleanField(default=False)),
                ("deleted", models.BooleanField(default=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="ways", to="campaigns.campaign"
                    ),
                ),
                (
                    "end",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaigns.location"
                    ),
                ),
                (
                    "start",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaigns.location"
                    ),
                ),
                (
                    "table",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="ways",
                        to="encounters.preparedtable",
                    ),
                ),
            ],
            options={
                "ordering": ["created_at"],
            },
        ),
    ]
