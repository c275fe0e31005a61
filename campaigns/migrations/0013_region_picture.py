from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0012_dated_events"),
    ]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="region_picture_shown",
            field=models.CharField(
                choices=[
                    ("none", "None of it, only the drawn map"),
                    ("found", "The parts around the places and ways that they know"),
                    ("all", "All of it"),
                ],
                default="none",
                max_length=5,
            ),
        ),
    ]
