from typing import Any

from django.db import migrations, models


def keep_shown(apps: Any, schema_editor: Any) -> None:
    """Keep in view each figure that was shown to the players while it stood in an unrevealed area."""
    figures = apps.get_model("encounters", "Figure").objects.filter(hidden=False, at__isnull=False)
    for area in apps.get_model("encounters", "Drawing").objects.filter(feature__kind="veil"):
        across, down = zip(*area.feature["points"], strict=True)
        within = [
            each.pk
            for each in figures.filter(encounter=area.encounter_id)
            if each.at and min(across) < each.at[0] < max(across) and min(down) < each.at[1] < max(down)
        ]
        figures.filter(pk__in=within).update(given_away=True)


class Migration(migrations.Migration):
    dependencies = [("encounters", "0007_adopt_drawings")]

    operations = [
        migrations.AddField(model_name="encounter", name="looks", field=models.BigIntegerField(default=0)),
        migrations.AddField(model_name="figure", name="given_away", field=models.BooleanField(default=False)),
        migrations.RunPython(keep_shown, migrations.RunPython.noop),
    ]
