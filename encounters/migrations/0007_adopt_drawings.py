from typing import Any

from django.db import migrations

from encounters.state.old_boards import adopt_drawings


def adopt(apps: Any, schema_editor: Any) -> None:
    encounters, entries = apps.get_model("encounters", "Encounter"), apps.get_model("campaigns", "Entry")
    adopt_drawings(encounters.objects.all(), entries.objects.all(), apps.get_model("encounters", "Drawing"))


class Migration(migrations.Migration):
    dependencies = [("encounters", "0006_drawings"), ("campaigns", "0006_import_entries")]

    operations = [migrations.RunPython(adopt, migrations.RunPython.noop)]
