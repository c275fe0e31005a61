import uuid

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0009_playing_blind"),
    ]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="region_picture",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="campaigns.picture"
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="travel",
            field=models.JSONField(default=dict),
        ),
        migrations.CreateModel(
            name="Location",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=60)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("town", "Town"),
                            ("village", "Village"),
                            ("castle", "Castle"),
                            ("port", "Port"),
                            ("inn", "Inn"),
                            ("temple", "Temple"),
                            ("ruin", "Ruin"),
                            ("cave", "Cave"),
                            ("forest", "Forest"),
                            ("mountain", "Mountain"),
                            ("landmark", "Landmark"),
                        ],
                        default="town",
                        max_length=10,
                    ),
                ),
                ("description", models.CharField(blank=True, max_length=400)),
                ("x", models.PositiveSmallIntegerField()),
                ("y", models.PositiveSmallIntegerField()),
                ("has_beds", models.BooleanField(default=False)),
                ("has_healer", models.BooleanField(default=False)),
                ("found", models.BooleanField(default=False)),
                ("deleted", models.BooleanField(default=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="locations", to="campaigns.campaign"
                    ),
                ),
                (
                    "page",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="locations",
                        to="campaigns.journalpage",
                    ),
                ),
            ],
            options={
                "ordering": ["created_at"],
            },
        ),
        migrations.AddField(
            model_name="campaign",
            name="party_at",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="campaigns.location"
            ),
        ),
    ]
