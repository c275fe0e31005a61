"""Adventures for playtests, in either rule set, with no database."""

from msgspec.structs import replace

from rules.adventure.script import Script
from rules.adventure.sites import Site
from rules.adventure.triggers import Trigger, When
from rules.engine.scene import Side
from rules.playtest.plan import Level, Plan


def level(field, places, *features, triggers=None, tables=None, **settings):
    """The board of a field, with a pin for each place. Its first side is the party's."""
    scene = field.begin(*features, **settings).scene
    sides = {"party": Side("party", "party", field.game.stored.side_state())} | scene.sides
    sites = {key: Site(key.capitalize(), pin) for key, pin in places.items()}
    return Level(
        "A board", replace(scene, sides=sides), Script(field.game, triggers or {}, tables or {}, sites), "party"
    )


def plan(route, *levels, exits=None, **how):
    boards = {f"board{number}": each for number, each in enumerate(levels, 1)}
    return Plan(levels[0].script.ruleset, boards, exits or {}, route.split(), **how)


def on_entering(place, *effects, **more):
    return Trigger(When("enters", place), effects, **more)
