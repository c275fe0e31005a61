import uuid

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("encounters", "0011_effects")]

    operations = [
        migrations.AddField(model_name="encounter", name="plays_at_end_move", field=models.BooleanField(default=False)),
        migrations.AddField(model_name="encounter", name="waits_for_dice", field=models.BooleanField(default=True)),
        migrations.AddField(
            model_name="unfinishedthrow", name="title", field=models.CharField(blank=True, default="", max_length=80)
        ),
        migrations.AddField(model_name="unfinishedthrow", name="typed_by", field=models.JSONField(default=list)),
        migrations.CreateModel(
            name="UnfinishedMove",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("move", models.PositiveIntegerField()),
                ("lot", models.CharField(max_length=32)),
                ("lineup", models.JSONField()),
                ("ends_move", models.BooleanField(default=False)),
                ("told", models.JSONField(default=list)),
                ("author", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.member")),
                (
                    "encounter",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="unfinished_moves",
                        to="encounters.encounter",
                    ),
                ),
            ],
        ),
    ]
