from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("encounters", "0020_dated_events"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="way",
            name="secret",
        ),
    ]
