"""Rehearsals in both rule sets, among walls, doors and paint."""

import pytest
from msgspec.structs import replace

from rules.board.state import UNREVEALED_AREA, Feature
from rules.engine.explain import Throw
from rules.rehearsal import series as series_module
from rules.rehearsal.series import Series
from rules.rehearsal.setup import Setup
from tests.rules.tactics.field import GAMES, Field


@pytest.fixture(params=GAMES)
def field(request):
    return Field(request.param)


def two_rooms(field, *more, duty="", **door):
    """Three of the party are west of a wall at 20, and one foe is far behind its door."""
    for number in range(3):
        field.hero((3, 4 + number), f"hero{number}")
    field.add("foe", (36, 17), duty)
    walls = field.wall((20, 0), (20, 3)), field.wall((20, 5), (20, 20))
    return Setup(field.begin(*walls, field.door((20, 3), (20, 5), **door), *more).scene, "party")


def surprises(stage):
    throws = (line for beat in stage.log for line in beat.lines if isinstance(line, Throw))
    return [each.label for throw in throws for each in throw.modifiers if "surprise" in each.label.lower()]


@pytest.mark.parametrize("hidden", [False, True])
def test_the_party_finds_its_foes_through_a_door_and_is_hurt_only_beyond_it(field, hidden):
    field.add("second", (36, 18)).add("third", (37, 17))
    series = Series(field.game, two_rooms(field, hidden=hidden), 1).play(4)

    stage = series.watch(series.typical())

    assert series.report().undecided.hits == 0
    assert stage.refusals == []
    assert ("find_secret_doors" in {each.kind for each in stage.log}) == hidden
    assert stage.scene.board.lines[-1].open
    assert series.heat()
    assert all(each.x >= 18 for each in series.heat())


def test_paint_and_being_out_of_sight_change_no_fight(field):
    plain = two_rooms(field)
    paint = Feature("paint", UNREVEALED_AREA, "box", ((20, 0), (40, 20)))
    scene = plain.scene
    figures = scene.figures | {"foe": replace(scene["foe"], hidden=True, out_of_sight=True)}
    painted = replace(scene, figures=figures, board=replace(scene.board, features=(*scene.board.features, paint)))

    one, other = (Series(field.game, replace(plain, scene=each), 1).play(4) for each in (scene, painted))

    assert one.outcomes == other.outcomes
    assert surprises(other.watch(other.worst())) == []


def test_foes_that_cannot_be_reached_leave_it_undecided_until_some_have_been_fought(field):
    field.hero((3, 4), "hero").hero((3, 5), "other").hero((3, 6), "third").add("foe", (36, 17))
    walled_off = Setup(field.begin(field.wall((20, 0), (20, 20))).scene, "party")
    with_one_near = Setup(field.add("near", (8, 5)).begin(field.wall((20, 0), (20, 20))).scene, "party")

    assert Series(field.game, walled_off, 1).play(2).report().undecided.hits == 2
    assert Series(field.game, with_one_near, 1).play(5).report().wins["party"].hits >= 4


def test_orders_are_obeyed_and_a_distance_leaves_the_board_out(field):
    setup = two_rooms(field, duty="hold")

    on_board, in_the_open = (Series(field.game, replace(setup, distance=each), 1).play(1) for each in (None, 10))

    first_blow = next(
        each for each in on_board.watch(on_board.typical()).moments if getattr(each.command, "shown_as", "")
    )
    assert first_blow.play["foe"].at == (36, 17)
    assert in_the_open.opening.board.features == ()


def test_slow_fights_stop_at_the_time_allowed(field, monkeypatch):
    monkeypatch.setattr(series_module, "FEWEST", 2)

    assert Series(field.game, replace(two_rooms(field), distance=2), 1).play(1000, seconds=0).report().fights == 2
