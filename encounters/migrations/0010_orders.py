from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("encounters", "0009_adventures")]

    operations = [
        migrations.AddField(model_name="figure", name="brief", field=models.JSONField(default=dict)),
        migrations.AddField(model_name="figure", name="mind", field=models.JSONField(default=dict)),
    ]
