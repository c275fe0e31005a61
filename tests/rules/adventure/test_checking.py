"""The check of an adventure, on a passage of three rooms with doors at 10 and 20."""

import pytest
from msgspec.structs import replace

from rules.adventure import effects as fx
from rules.adventure.checking import check
from rules.adventure.checks import Check
from rules.adventure.names import names_in
from rules.adventure.reaching import Plan
from rules.adventure.sites import Site
from rules.adventure.tables import Band, ThrowTable
from rules.adventure.triggers import Trigger, When
from rules.board.state import Board, Feature
from rules.engine.scene import Scene
from rules.registry import RULE_SETS

SITES = {"hall": Site("Hall", (5, 5)), "store": Site("Store", (15, 5)), "vault": Site("Vault", (25, 5))}


@pytest.fixture(params=RULE_SETS)
def ruleset(request):
    return RULE_SETS[request.param]


def door(x, kind="door", **state):
    return Feature(f"door{x}", kind, "line", ((x, 4), (x, 6)), name=f"door {x}", **{"locked": "key" in state} | state)


def chest(x, item, **state):
    return Feature(
        f"chest{x}", "chest", "spot", ((x, 2),), name="box", goods={item: 1}, **{"locked": "key" in state} | state
    )


def plan(ruleset, *features, triggers=(), sites=SITES, tables=None, name="Keep", **more):
    walls = [Feature(f"wall{x}", ruleset.board.wall, "line", ((x, 0), (x, 10))) for x in (10, 20)]
    board = Board(True, 30, 10, (*walls, *features))
    scene = Scene(rules=ruleset.rulebook({}), figures={}, sides={}, ground=ruleset.stored.ground(), board=board)
    names = names_in(ruleset, scene, tables or {}, sites)
    return Plan(name, name, scene, names, sites, {each.name: each for each in triggers}, **more)


def found(*plans, tables=None):
    return [f"{each.subject}: {each.text}" for each in check(plans, tables or {})]


def test_a_room_needs_a_door_though_a_secret_or_locked_one_will_do(ruleset):
    assert found(plan(ruleset, door(10, locked=True), door(20, "secret_door", hidden=True))) == []
    assert found(plan(ruleset, door(10), door(20, "window"))) == [
        "Vault: No way leads there, even with every door open."
    ]


def test_a_board_needs_an_exit_that_can_be_reached(ruleset):
    cellar = plan(ruleset, name="Cellar", sites={"foot": Site("Foot", (25, 5))})

    assert found(plan(ruleset, door(10), door(20), exits={"vault": "foot"}), cellar) == []
    assert found(plan(ruleset, door(10), exits={"vault": "foot"}), cellar)[1].startswith("Cellar: No exit")
    assert "no longer there" in found(plan(ruleset, door(10), door(20), exits={"vault": "gone"}))[0]


@pytest.mark.parametrize(
    ("features", "findings"),
    [
        ([door(10, key="Iron key"), door(20), chest(5, "iron KEY")], []),
        ([door(10, key="A"), door(20), chest(25, "A")], ["Door 10: Its key, A, is behind its own lock."]),
        ([door(10), door(20), chest(5, "A", key="A")], ["Box: Its key, A, is behind its own lock."]),
        (
            [door(10, key="A"), door(20, key="B"), chest(15, "B"), chest(25, "A")],
            ["Door 10: Its key, A, is behind its own lock."],
        ),
        ([door(10, key="A"), door(20)], ["Door 10: Its key, A, is nowhere that the party can reach."]),
    ],
)
def test_keys(ruleset, features, findings):
    assert found(plan(ruleset, *features)) == findings


def test_a_key_may_come_from_a_table(ruleset):
    tables = {"ashes": ThrowTable("Ashes", sides=2, bands=(Band(effects=(fx.Goods(item="A"),)),))}

    def with_table_at(place):
        return found(
            plan(ruleset, door(10, key="A"), door(20), tables=tables, table_places={"ashes": place}), tables=tables
        )

    assert with_table_at("hall") == []
    assert with_table_at("store") == ["Door 10: Its key, A, is behind its own lock."]


@pytest.mark.parametrize(
    ("trigger", "cause"),
    [
        (Trigger(When("flag", subject="Alarm"), (fx.SetFlag(flag="alarm"),)), "sets the flag “Alarm”"),
        (Trigger(When("move", number=2), checks=(Check("flag", "Dawn"),)), "sets the flag “Dawn”"),
        (Trigger(When("takes", subject="Crown")), "Crown is nowhere"),
        (Trigger(When("enters", "hall"), checks=(Check("carries", "Crown"),)), "Crown is nowhere"),
        (Trigger(When("enters", "attic")), "Attic, which has no pin"),
        (Trigger(When("enters", "gone")), "no longer there"),
        (Trigger(When("opens", subject="gone")), "no longer there"),
        (
            Trigger(When("flag", subject="bell"), checks=(Check("carries", "Rope"), Check("flag", "x", negated=True))),
            None,
        ),
    ],
)
def test_triggers_that_can_never_fire(ruleset, trigger, cause):
    bell = Trigger(When("enters", "vault"), (fx.SetFlag(flag="Bell"),), name="Bell")
    triggers, sites = (replace(trigger, name="It"), bell), SITES | {"attic": Site("Attic")}

    findings = found(plan(ruleset, door(10), door(20), chest(15, "Rope"), triggers=triggers, sites=sites))

    assert [each.startswith("It: ") and cause in each for each in findings] == ([True] if cause else [])
