import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0010_region"),
        ("characters", "0003_standing_orders"),
    ]

    operations = [
        migrations.AddField(
            model_name="merchant",
            name="location",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="merchants",
                to="campaigns.location",
            ),
        ),
    ]
