import uuid

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0010_region"),
        ("encounters", "0016_region"),
    ]

    operations = [
        migrations.CreateModel(
            name="Wait",
            fields=[
                (
                    "encounter",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="wait",
                        serialize=False,
                        to="encounters.encounter",
                    ),
                ),
                ("move", models.PositiveIntegerField()),
                ("at_ease", models.BooleanField(default=False)),
                ("until", models.DateTimeField(null=True)),
                ("had_foes", models.BooleanField(default=False)),
                ("unattended", models.PositiveSmallIntegerField(default=0)),
            ],
        ),
        migrations.AddField(
            model_name="adventure",
            name="by_post",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="adventure",
            name="goes_on",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="adventure",
            name="wait_minutes",
            field=models.PositiveIntegerField(default=1440),
        ),
        migrations.AddField(
            model_name="encounter",
            name="by_post",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="encounter",
            name="goes_on",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="encounter",
            name="wait_minutes",
            field=models.PositiveIntegerField(default=1440),
        ),
        migrations.CreateModel(
            name="HeldOrder",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("key", models.UUIDField()),
                ("move", models.PositiveIntegerField()),
                ("action", models.CharField(blank=True, max_length=40)),
                ("command", models.JSONField(default=dict)),
                ("secret", models.BooleanField(default=False)),
                ("due", models.TextField(blank=True)),
                ("waits_for", models.JSONField(default=list)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaigns.member"
                    ),
                ),
                (
                    "encounter",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="held_orders",
                        to="encounters.encounter",
                    ),
                ),
            ],
            options={
                "ordering": ["created_at"],
            },
        ),
        migrations.CreateModel(
            name="Visit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("seen_until", models.BigIntegerField()),
                (
                    "encounter",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="encounters.encounter"
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaigns.member"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("encounter", "member"), name="one_visit_a_member")],
            },
        ),
        migrations.CreateModel(
            name="Turn",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("since", models.DateTimeField(default=django.utils.timezone.now)),
                ("is_over", models.BooleanField(default=False)),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaigns.member"
                    ),
                ),
                (
                    "wait",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="turns", to="encounters.wait"
                    ),
                ),
            ],
            options={
                "ordering": ["since"],
                "constraints": [models.UniqueConstraint(fields=("wait", "member"), name="one_turn_a_member")],
            },
        ),
    ]
