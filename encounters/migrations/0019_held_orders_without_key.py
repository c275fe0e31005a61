from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("encounters", "0018_people_and_quests"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="heldorder",
            name="key",
        ),
    ]
