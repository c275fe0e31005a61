import uuid

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0011_people_and_quests"),
        ("characters", "0004_region"),
    ]

    operations = [
        migrations.AddField(
            model_name="proposal",
            name="advance",
            field=models.CharField(blank=True, max_length=80),
        ),
        migrations.AddField(
            model_name="proposal",
            name="advance_is_free",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="proposal",
            name="advance_steps",
            field=models.PositiveSmallIntegerField(default=1),
        ),
        migrations.CreateModel(
            name="Quest",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                (
                    "state",
                    models.CharField(
                        choices=[("open", "Open"), ("done", "Done"), ("abandoned", "Abandoned")],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("experience", models.PositiveSmallIntegerField(default=0)),
                ("coins", models.PositiveBigIntegerField(default=0)),
                ("items", models.JSONField(default=dict)),
                ("favour", models.CharField(blank=True, max_length=200)),
                ("reward_known", models.BooleanField(default=True)),
                ("rewarded", models.BooleanField(default=False)),
                (
                    "page",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="quest", to="campaigns.journalpage"
                    ),
                ),
            ],
        ),
    ]
