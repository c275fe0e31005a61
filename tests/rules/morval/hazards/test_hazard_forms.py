"""Whatever is picked from the forms, under whatever table values, an action resolves or refuses."""

import random
from contextlib import suppress

import msgspec
import pytest
from msgspec.structs import replace

from rules.board.state import Board, Feature
from rules.dice.sources import RandomDice
from rules.engine.actions import FigureAction
from rules.engine.fields import Number, Pick, Picks, Toggle
from rules.engine.play import Play
from rules.engine.resolve import odds, resolve
from rules.morval.dealings.chapter import DEALINGS
from rules.morval.hazards.chapter import HAZARDS
from rules.morval.state.effect import Effect
from rules.morval.state.perils import Dose, Obstacle
from rules.morval.state.status import Ground
from rules.refusal import Refusal
from tests.rules.morval.cast import KNIGHT, MISTE, RULES, WILL, figure, stage
from tests.rules.script import changed, told

FIGURES = (
    changed(
        KNIGHT,
        kit=KNIGHT.kit | {"Torch": 1},
        status={"mounted": True},
        card={"weaknesses": ("Cruelty D10 -4 moves", "Pride")},
    ),
    changed(WILL, status={"fatigue": 2, "doses": (Dose("poison", 2),)}, card={"skills": ("Traps +1", "Digs D6 hours")}),
    changed(MISTE, status={"effects": (Effect("floundering"),), "doses": (Dose("soporific", 4, 3),)}),
    changed(MISTE, id="swimmer", status={"effects": (Effect("floundering"),)}),
    figure("horse", "party", nature="steed", rank=""),
)


def answer(field, rng):
    if isinstance(field, Pick):
        allowed = [option.value for option in field.options if not option.why_not]
        if isinstance(field, Picks):
            return [each for each in allowed if rng.random() < 0.3]
        return rng.choice(allowed + [""] * (not field.required) or [None])
    if isinstance(field, Number):
        return rng.choice([field.low, field.high, 2, *[None] * (not field.required)])
    return rng.random() < 0.7 if isinstance(field, Toggle) else "{odd}"


def odd_tables(rng):
    return {
        "tables": {
            name: {"rows": {key: {"value": rng.choice([-99, 0, 99, row.value])} for key, row in table.rows.items()}}
            for name, table in RULES.tables.items()
        }
    }


@pytest.fixture(scope="module")
def scenes():
    rng, ground = random.Random(1), Ground(obstacles=(Obstacle("door", "Door", 6),))
    houses = [None, *(odd_tables(rng) for _ in range(9))]
    bare = [stage(*FIGURES, house=house, ground=ground, in_encounter=rng.random() < 0.5) for house in houses]
    return [*bare, *map(among_things, bare[:3])]


def among_things(scene):
    """The scene with everyone at a locked chest, a heap and a trap, and with picks."""
    at = ((5, 6),)
    chest = Feature("chest", "chest", "spot", at, values={"strength": 6}, tried=True)
    things = chest, Feature("heap", "goods", "spot", at, goods={"{odd}": 2}), Feature("trap", "trap", "spot", at)
    figures = {key: replace(each, at=(5, 5), kit=each.kit | {"Lock picks": 1}) for key, each in scene.figures.items()}
    return replace(scene, figures=figures, board=Board(laid=True, features=things))


@pytest.mark.parametrize("action", [*HAZARDS.actions, *DEALINGS.actions], ids=lambda action: action.key)
def test_forms_make_commands_that_resolve(action, scenes):
    rng, headlines = random.Random(2), []
    for scene in scenes * 6:
        actor = scene[rng.choice(FIGURES).id]
        values = {"actor": actor.id}
        for field in (
            action.fields(scene, actor, values) if issubclass(action, FigureAction) else action.fields(scene, values)
        ):
            values[field.name] = answer(field, rng)
            if values[field.name] is None and field.required:
                break
        else:
            command = msgspec.convert(values, action)
            with suppress(Refusal):
                command.summary(scene)
                play = resolve(command, scene, RandomDice(rng.randrange(99)))
                headlines.append(told(play)[0])
                assert not action.throws or sum(odds(command, scene).chances.values()) == 1

    assert headlines


def test_upkeep_ends_every_dose(scenes):
    for seed, scene in enumerate(scenes):
        play = Play(scene, RandomDice(seed))
        for _ in range(1100):
            for upkeep in HAZARDS.upkeep:
                upkeep(play)

        assert not any(each.status.doses for each in play.scene.figures.values())
