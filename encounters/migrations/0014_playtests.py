from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("encounters", "0013_counted_moves")]

    operations = [
        migrations.AlterField(
            model_name="rehearsal",
            name="kind",
            field=models.CharField(
                choices=[("fights", "Fights"), ("balance", "Balance"), ("playtest", "Playtest")], max_length=10
            ),
        ),
    ]
