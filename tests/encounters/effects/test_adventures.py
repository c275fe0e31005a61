"""Effects that reach beyond one board, and tables and triggers that are copied and shared."""

from io import BytesIO
from uuid import uuid4

import pytest

from encounters import services
from encounters.adventures.boards import adventure_of
from encounters.models import Encounter
from encounters.state.scripts import script_of
from encounters.state.table import Table
from morval_site.exchange.packing import export_encounter
from morval_site.exchange.unpacking import import_part
from rules.adventure import effects as fx
from rules.adventure.tables import Band, ThrowTable
from rules.adventure.triggers import When
from rules.engine.progress import Progress
from tests import factories
from tests.encounters.effects.preparing import add_table, add_trigger
from tests.state import fresh, last_entry


@pytest.fixture
def hall(fight):
    adventure_of(fight)
    return fight.places.create(key="1", title="Zzhall", read_aloud="Smoke hangs in the rafters.")


@pytest.fixture
def pit(referee, fight, hall):
    """A place on a board that has not been reached."""
    cellar = factories.EncounterFactory(by=referee.member, name="The Cellar")
    Encounter.objects.filter(pk=cellar.pk).update(adventure=fresh(fight).adventure)
    return cellar.places.create(key="2", title="Zzpit")


def test_a_handout_goes_only_to_those_it_befalls_and_outlives_an_overrule(
    referee, player, other_player, fight, hall, will, dice
):
    handout = fx.Handout(source=str(hall.pk), whom=fx.Whom("figure", str(will.pk)))
    row = add_table(
        fight, ThrowTable("Smoke", bands=(Band(1, 3, "", (handout,)), Band(4, 6, "", (handout,)))), place=hall
    )
    dice(1)

    referee.get("place", hall).button("/throw/?tell").send()
    thrown = last_entry(kind="happen")
    referee.post("overrule", thrown, through=last_entry().uuid, shown=last_entry().uuid, verdict="0.1")

    assert fresh(thrown).undone
    assert [("Smoke hangs" in each.get("journal")) for each in (player, other_player)] == [True, False]
    assert "Zzhall" not in player.get("table", fight).everything
    referee.undo(last_entry(kind="happen"))
    assert "Smoke hangs" not in player.get("journal")
    assert str(row) in referee.get("place", hall)


def test_going_to_another_board_enters_there_and_is_undone_with_its_cause(referee, fight, hall, pit, will):
    add_trigger(fight, When("enters", str(hall.pk)), fx.GoToBoard(place=str(pit.pk)), by_itself=True)
    add_trigger(pit.encounter, When("enters", str(pit.pk)), fx.SetFlag(flag="fallen"), by_itself=True)

    referee.post("place-step", hall, step="arrive")

    assert fresh(will).engaged_in == pit.encounter_id
    assert 'value="fallen" aria-pressed="true"' in referee.get("adventure", fresh(fight).adventure).html
    referee.undo(last_entry(place=fight.pk, kind="arrange"))
    assert (fresh(will).engaged_in, fresh(pit.encounter).state) == (fight.pk, "preparing")
    assert Table(fresh(fight)).scene.progress == Progress()


def test_a_loop_between_two_boards_stops(referee, fight, hall, pit):
    for start, end in ((hall, pit), (pit, hall)):
        when, leave = When("enters", str(start.pk)), fx.GoToBoard(place=str(end.pk))
        add_trigger(start.encounter, when, leave, name="Slide", repeats=True, by_itself=True)

    referee.post("place-step", hall, step="arrive")

    assert "were stopped: Slide → one on another board → Slide" in referee.get("table", fight)


def test_an_errand_that_cannot_be_run_is_told_to_the_referee_and_refuses_nothing(referee, player, fight, pit):
    effects = fx.Handout(source=str(pit.pk)), fx.GoToBoard(place=str(uuid4())), fx.Show(text="Drip")
    add_trigger(fight, When("move", number=2), *effects, by_itself=True)

    referee.end_move(fight)

    assert "An effect does nothing. 2 Zzpit has no text to read aloud." in referee.get("table", fight)
    assert "An effect does nothing. What it names has been deleted." in referee.get("table", fight)
    page = player.get("table", fight)
    assert ("Drip" in page, "An effect" in page.everything) == (True, False)


@pytest.mark.parametrize("way", ["copied", "shared"])
def test_a_copys_triggers_are_unspent_and_name_its_own_figures(referee, outsider, fight, bandits, way):
    drown = fx.Goods(item="Eel", whom=fx.Whom("figure", str(bandits[0].pk)))
    weather = fx.ThrowOn(table=str(add_table(fight, encounter_id=None).pk))
    table = add_table(fight, ThrowTable("Tide", bands=(Band(effects=(drown, weather)),)))
    add_trigger(fight, When("move", number=2), fx.ThrowOn(table=str(table.pk)))
    referee.end_move(fight)

    if way == "copied":
        new = services.copy(referee.member, uuid4(), fight.pk)
    else:
        export_encounter(referee.member, fight.pk, file := BytesIO())
        file.seek(0)
        new = Encounter.objects.get(pk=import_part(outsider.member, uuid4(), file).data["encounter"])

    own = new.throw_tables.get(definition__name="Tide")
    assert new.triggers.get().read().effects == (fx.ThrowOn(table=str(own.pk)),)
    assert own.read().bands[0].effects[0].whom.id in Table(new).scene.figures
    assert own.read().bands[0].effects[1].table in script_of(Table(new)).tables
    assert Table(new).scene.progress == Progress()
