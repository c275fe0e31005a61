from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("encounters", "0014_playtests")]

    operations = [
        migrations.AddField("adventure", "unrefereed", models.BooleanField(default=False)),
        migrations.AddField("adventure", "group_may_undo", models.BooleanField(default=False)),
        migrations.AddField("encounter", "done", models.JSONField(default=dict)),
    ]
