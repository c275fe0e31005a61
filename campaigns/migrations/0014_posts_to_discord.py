from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0013_region_picture")]

    operations = [migrations.AddField("campaign", "posts_to_discord", models.BooleanField(default=False))]
