import uuid

import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="OpenPage",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("campaign_id", models.UUIDField(db_index=True)),
                ("member_id", models.UUIDField()),
                ("seen_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("request", models.PositiveIntegerField(null=True)),
                ("asked", models.BinaryField(null=True)),
            ],
        ),
        migrations.RunSQL("ALTER TABLE campaigns_openpage SET UNLOGGED", migrations.RunSQL.noop),
    ]
