"""A condition's line says exactly when it will end, and it ends then: in both games, and on every clock."""

import random
import re

import pytest
from msgspec.structs import replace

from rules.dice.sources import Dice, Face, RandomDice
from rules.engine.resolve import resolve
from rules.morval.melee.actions import Fight
from rules.morval.ruleset import MORVAL
from rules.mythus.ruleset import MYTHUS
from tests.rules.morval import cast
from tests.rules.mythus import dojo
from tests.rules.own_conditions import OWN, house_of, lines
from tests.rules.script import changed

TOUGH = {"wounded": 90, "crippled": 95, "dead": 99, "tired": 90, "collapsed": 99}
GAMES = pytest.mark.parametrize("game", [MORVAL, MYTHUS], ids=lambda game: game.key)


class Always(Dice):
    """Dice that all show one number, or the nearest that they have."""

    def __init__(self, value):
        self.value = value

    def face(self, die):
        return Face(die, min(max(self.value, die.faces[0]), die.faces[-1]))


LOWEST = Always(0)


def random_house(game, chance):
    """Conditions with every kind of end. Each may turn into an earlier one."""
    own = []
    for index in range(len(OWN)):
        units = ["moves", "hours", "days", *(["rounds"] if game is MORVAL else [])]
        answers = {"name": f"State {index}", "unit": chance.choice(units), "time": chance.choice([None, 1, 2, 3, 5])}
        if chance.random() < 0.3:
            answers |= {"die": "10", "needs": chance.randint(2, 9)}
        answers["fatigue_cost" if game is MORVAL else "damage_cost"] = chance.choice([None, 1])
        own.append(answers | {"with_fight": chance.random() < 0.2, "becomes": chance.choice(["", *OWN[:index]])})
    return house_of(game, *own)


def staged(game, house):
    if game is MORVAL:
        figures = [changed(cast.bandit(), id=id, side=id, card=TOUGH) for id in ("one", "two")]
        return cast.stage(*figures, house=house)
    return dojo.stage(dojo.dummy(id="one"), dojo.dummy(id="two"), house=house)


def run(game, scene, action, dice=LOWEST, **answers):
    kind = game.play.finish if action == "finish" else game.play.actions[action]
    return resolve(kind(**answers), scene, dice).scene


def line_of(game, scene, key):
    return lines(game, scene, "one").get(scene.rules.conditions[key].label)


def given(game, scene, key, chance):
    """The scene once the figure, which may have moved, is given the condition in any way that the form offers."""
    if chance.random() < 0.5:
        scene = replace(scene, figures=scene.figures | {"one": changed(scene["one"], stance={"moved": 1})})
    clocks = ["moves", "hours", *(["rounds"] if game is MORVAL else [])]
    clock = "own" if chance.random() < 0.5 and (game is MORVAL or key in OWN) else chance.choice(clocks)
    return run(game, scene, "set_status", actor="one", add=key, clock=clock, time=chance.choice([1, 2, 3, 26]))


def steps_promised(game, line, chance):
    """Return the steps that the line's time allows, of which the last must end it, or None if it gives no time."""
    if found := re.match(r"this (?:move|CT)(?: and (\d+) more)?", line):
        return [("end_move", {})] * (1 + int(found[1] or 0))
    if found := re.match(r"(\d+) rounds?|the next round", line):
        return [("round", {})] * int(found[1] or 1)
    if found := re.match(r"(?:(\d+) days?)?(?: and )?(?:(\d+) hours?)?", line):
        hours = 24 * int(found[1] or 0) + int(found[2] or 0)
        cut = chance.randint(0, max(hours - 1, 0))
        parts = [each for each in (cut, hours - 1 - cut, 1) if each > 0]
        return [("pass_hours", {"hours": each}) for each in parts] if hours else None
    return None


def take(game, scene, action, answers):
    if action != "round":
        return run(game, scene, action, **answers)
    if scene["one"].stance.rounds == 2:
        scene = run(game, scene, "end_move")
    return resolve(Fight(actor="two", targets=("one",)), scene, Always(5)).scene


def assert_it_ends_as_it_says(game, scene, key, chance):
    """Play until the line says that the condition ends, and go on to whatever it says will follow."""
    line = line_of(game, scene, key)
    throw, steps = re.search(r"a D\d+ of (\d+)\+", line), steps_promised(game, line, chance)
    follows = re.search(r", then (.+)", line)
    if throw and not (steps and steps[0][0] == "end_move"):
        after_a_miss = run(game, scene, "end_move", Always(int(throw[1]) - 1))
        assert line_of(game, after_a_miss, key) or "round" in line, line
        scene = run(game, scene, "end_move", Always(int(throw[1])))
    elif "the encounter ends" in line and (not steps or chance.random() < 0.5):
        assert line_of(game, run(game, scene, "finish"), key) is None, line
        return
    elif steps:
        for action, answers in steps:
            assert line_of(game, scene, key) is not None, line
            scene = take(game, scene, action, answers)
    else:
        assert line.startswith("until"), line
        for action, answers in (("end_move", {}), ("finish", {}), ("pass_hours", {"days": 30})):
            scene = run(game, scene, action, Always(6), **answers)
            assert line_of(game, scene, key) == line or "drowns" in line
        return
    assert line_of(game, scene, key) is None, line
    if follows:
        follower = scene.rules.conditions[key].ends.becomes
        assert scene.rules.conditions[follower].label == follows[1]
        assert_it_ends_as_it_says(game, scene, follower, chance)
    else:
        assert not {each.condition for each in scene["one"].status.effects} & set(OWN)


@GAMES
@pytest.mark.parametrize("seed", range(8))
def test_every_condition_ends_when_its_line_says(game, seed):
    chance = random.Random(seed)
    start = staged(game, random_house(game, chance))
    for key in game.effects.givable(start.rules):
        if key == "floundering":  # it ends by the rules for water, which have tests of their own
            continue
        scene = given(game, start, key, chance)
        if "round" in line_of(game, scene, key) and scene.rules.conditions[key].helpless:
            continue  # the helpless fight no rounds, and test_durations.py counts those that go unfought
        assert_it_ends_as_it_says(game, scene, key, chance)


@pytest.mark.parametrize("fear", ["demoralised", "dazed", "terrified", "paralysed", "prostrate", "fainted"])
@pytest.mark.parametrize("moved", [False, True])
def test_so_does_each_level_of_fear(fear, moved):
    scene = staged(MORVAL, {})
    scene = replace(scene, figures=scene.figures | {"one": changed(scene["one"], stance={"moved": moved})})

    assert_it_ends_as_it_says(MORVAL, run(MORVAL, scene, "set_status", actor="one", fear=fear), fear, random.Random(0))


@GAMES
def test_one_with_two_times_gives_both_and_ends_at_the_later(game):
    scene = staged(game, {})
    for clock in ("hours", "moves"):
        scene = run(game, scene, "set_status", actor="one", add="dazed", clock=clock, time=1)

    assert line_of(game, scene, "dazed") == f"1 hour; this {game.words.turn}; whichever is later"
    assert line_of(game, run(game, scene, "end_move"), "dazed") == "1 hour"


@GAMES
@pytest.mark.parametrize("seed", range(12))
def test_many_days_at_once_equal_as_many_single_days(game, seed):
    chance = random.Random(seed)
    scene = staged(game, random_house(game, chance))
    for key in chance.sample(OWN, 6):
        scene = run(game, scene, "set_status", actor=chance.choice(["one", "two"]), add=key, clock="own")
    days, dice, same_dice = chance.choice([2, 4, 28]), RandomDice(seed), RandomDice(seed)

    at_once = run(game, scene, "pass_hours", dice, days=days)
    for _ in range(days):
        scene = run(game, scene, "pass_hours", same_dice, days=1)

    assert [each.status for each in at_once.figures.values()] == [each.status for each in scene.figures.values()]
    assert dice._random.getstate() == same_dice._random.getstate()
