from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0010_region"),
    ]

    operations = [
        migrations.AlterField(
            model_name="journalpage",
            name="kind",
            field=models.CharField(
                choices=[
                    ("place", "Place"),
                    ("person", "Person"),
                    ("quest", "Quest"),
                    ("handout", "Handout"),
                    ("session", "Session note"),
                    ("other", "Other"),
                ],
                max_length=10,
            ),
        ),
    ]
