from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("characters", "0002_requests_keep_their_intent")]

    operations = [
        migrations.AddField(model_name="character", name="standing_orders", field=models.JSONField(default=dict)),
    ]
