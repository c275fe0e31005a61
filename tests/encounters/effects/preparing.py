"""Short ways to give an encounter places, tables and triggers."""

from campaigns.database.json_values import as_json
from encounters.models import PreparedTable
from rules.adventure.tables import Band, ThrowTable
from rules.adventure.triggers import Trigger, When

WEATHER = ThrowTable("Weather", bands=(Band(1, 3, "fair"), Band(4, 6, "foul")))
ASKED = When("asked")


def add_table(encounter, table=WEATHER, **columns):
    columns = {"campaign_id": encounter.campaign_id, "encounter_id": encounter.pk} | columns
    return PreparedTable.objects.create(definition=as_json(table), **columns)


def add_trigger(encounter, when=ASKED, *effects, **settings):
    return encounter.triggers.create(definition=as_json(Trigger(when, effects, **settings)))


def add_room(encounter, left, right, title="Zzroom"):
    """A strip down the whole board. Returns its id."""
    outline = [[left, 0], [right, 0], [right, 18], [left, 18]]
    return str(encounter.places.create(key=f"{left}", title=title, outline=outline).pk)
