from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("notices", "0001_initial")]

    operations = [
        migrations.AlterField(
            "notice", "entry", models.ForeignKey("campaigns.entry", models.DO_NOTHING, null=True, related_name="+")
        )
    ]
