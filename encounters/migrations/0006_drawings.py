import uuid

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("encounters", "0005_neutral_sides")]

    operations = [
        migrations.AddField(model_name="encounter", name="drawing_edits", field=models.JSONField(null=True)),
        migrations.CreateModel(
            name="DrawingBatch",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("changes", models.JSONField()),
                (
                    "encounter",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="drawing_batches",
                        to="encounters.encounter",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Drawing",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=64)),
                ("layer", models.BigIntegerField()),
                ("feature", models.JSONField()),
                (
                    "encounter",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="drawings",
                        to="encounters.encounter",
                    ),
                ),
            ],
            options={"constraints": [models.UniqueConstraint(fields=("encounter", "key"), name="one_drawing_a_key")]},
        ),
    ]
