from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0008_handouts")]

    operations = [migrations.AddField("member", "blind", models.BooleanField(default=False))]
