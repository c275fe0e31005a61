"""Every aimed action in contact, at range, past its range, behind a wall and behind smoke."""

import pytest

from rules.morval.magic.actions import Cast
from rules.morval.state.effect import Casting, Effect
from tests.rules.morval.cast import RULES
from tests.rules.morval.magicians import form
from tests.rules.morval.meetings.staging import (
    FIGURE_ACTIONS,
    FOE,
    HERO,
    at,
    cloud,
    on_board,
    refusal,
    wall,
    with_areas,
    with_effects,
)
from tests.rules.script import changed

CONTACT = 1.3  # two bases of an inch, and an arm's length between them
# Each action's answers, its range in inches, and whether a wall and smoke stop it.
AT_FIGURES = {
    "fight": ({"targets": ("bandit",)}, CONTACT, "wall"),
    "engage": ({"targets": ("bandit",)}, CONTACT, "wall"),
    "first_aid": ({"patient": "bandit"}, CONTACT, "wall"),
    "antidote": ({"patient": "bandit"}, CONTACT, "wall"),
    "vomit": ({"patient": "bandit"}, CONTACT, "wall"),
    "offer_drug": ({"victim": "bandit", "kind": "poison", "strength": 1}, CONTACT, "wall"),
    "set_fire held": ({"implement": "held:torch", "target": "bandit"}, CONTACT, "wall"),
    "set_fire thrown": ({"implement": "projected:fire_pot", "target": "bandit"}, 3, "wall smoke"),
    "set_fire shot": ({"implement": "projected:fire_arrow", "target": "bandit"}, 20, "wall smoke"),
    "shoot crossbow": ({"target": "bandit", "weapon": "latch_crossbow"}, 20, "wall smoke"),
    "shoot dagger": ({"target": "bandit", "weapon": "dagger"}, 3, "wall smoke"),
    "drop_stone": ({"target": "bandit", "inches": 2}, 3, "wall smoke"),
    "charm": ({"victim": "bandit"}, 12, "wall"),
    "distract": ({"victim": "bandit"}, 12, "wall"),
    "talk": ({"target": "bandit"}, 12, "wall"),
    "coerce": ({"victim": "bandit"}, 12, "wall"),
    "cast counter": ({"spell": "counter_spell", "undo": "bandit:clinging:lasting"}, 2, "wall"),
}
# The printed ranges. They are tried from an artefact, which cannot extend them.
SPELLS = {
    "breaching_bolt": 2, "charm_person": 2, "cling": 2, "detect_magic": 3, "disarm": 3, "ease_pain": CONTACT,
    "fire_missile": 12, "fit_of_the_giggles": 2, "forget": 3, "guilt_blush": 3, "ignite": 3, "inflict_revulsion": 2,
    "inflict_vertigo": 2, "levitate": 12, "magic_bolt": 6, "mouthwash": 3, "reshape_flesh": CONTACT, "strike_dumb": 3,
    "telepathy": 30,
}  # fmt: skip
AREAS = {"earthquake": 6, "smoke_screen": 3, "stun_gas": 3}
# These spread from the caster, or are cast on the caster or on a thing that has no place on the board.
UNAIMED_SPELLS = """air_blast blinding_flash stranger_sensing control_palantyte double_crop evaporate_liquid
    magic_illumination"""
UNAIMED = """break_off equip hold_spell release_spell end_spell spell_move breathe_gas rally move rest toil high_jump
    wide_jump wade flounder fall spot_trap give_dose skill weakness plain_throw set_status light notice
    search drop open_chest take pick_lock disarm_trap"""

for key, inches in SPELLS.items():
    stops = "" if key == "telepathy" else "wall" if inches == CONTACT else "wall smoke"
    AT_FIGURES[f"use_artefact {key}"] = ({"spell": key, "target": "bandit"}, inches, stops)
for key, inches in AREAS.items():
    AT_FIGURES[f"use_artefact {key}"] = ({"spell": key, "towards": "bandit"}, inches, "wall smoke")

AT_DOORS = {
    "breach": ({"tool": "axe"}, 0.3),
    "saw_bolt": ({}, 0.3),
    "use_artefact wood_crumble": ({"spell": "wood_crumble"}, 0.3),
    "use_artefact breaching_bolt": ({"spell": "breaching_bolt"}, 2),
}


def command_for(row, answers, **more):
    return FIGURE_ACTIONS[row.split()[0]](actor="hero", **answers, **more)


def apart(inches, *between):
    foe = with_effects(at(FOE, 10 + inches), Effect("clinging", casting=Casting("cling", "bandit", 4, 1, serial=2)))
    return on_board(at(HERO, 10), foe, *between)


@pytest.mark.parametrize("row", AT_FIGURES)
def test_an_action_reaches_a_figure_exactly_so_far_and_through_exactly_these_things(row):
    answers, inches, stopped_by = AT_FIGURES[row]
    command, near = command_for(row, answers), min(inches, 1.9)
    smoke = cloud("smoke_screen", 10.6, 1, obscures=True)

    assert refusal(apart(1), command) == ""
    assert refusal(apart(inches - 0.01), command) == ""
    assert refusal(apart(inches + 0.1), command) != ""
    assert ("behind the inner wall" in refusal(apart(near - 0.01, wall(10.6)), command)) == ("wall" in stopped_by)
    assert ("smoke" in refusal(with_areas(apart(near - 0.01), smoke), command)) == ("smoke" in stopped_by)


@pytest.mark.parametrize("row", AT_DOORS)
def test_an_action_reaches_a_door_exactly_so_far_and_not_through_a_wall(row):
    answers, inches = AT_DOORS[row]
    command = command_for(row, answers, obstacle="door")

    def door_at(gap, *between):
        return on_board(at(HERO, 10), wall(10.5 + gap, "door", bolted=True), *between)

    assert refusal(door_at(0), command) == ""
    assert refusal(door_at(inches), command) == ""
    assert "away" in refusal(door_at(inches + 0.1), command)
    assert "behind the inner wall" in refusal(door_at(0.3, wall(10.55)), command)


def test_the_tables_have_every_action_and_every_spell():
    rows = [*AT_FIGURES, *AT_DOORS]

    assert {row.split()[0] for row in rows} | set(UNAIMED.split()) == set(FIGURE_ACTIONS)
    assert {*SPELLS, *AREAS, *UNAIMED_SPELLS.split(), "counter_spell", "wood_crumble"} == set(RULES.spells)


def test_a_held_torch_does_not_kill_across_the_board():
    torch = command_for("set_fire", AT_FIGURES["set_fire held"][0])

    assert refusal(apart(33, wall(20)), torch) == "Bandit is 33″ away. Hero must first move into contact."


def test_telepathy_is_cast_at_its_full_range_through_a_wall():
    assert refusal(apart(30, wall(20)), Cast(actor="hero", spell="telepathy", target="bandit")) == ""


def test_the_referee_can_ignore_the_board():
    assert refusal(apart(33, wall(20)), command_for("first_aid", {"patient": "bandit"}, off_board=True)) == ""


def test_an_ally_who_joins_a_fight_must_be_in_contact_too():
    scene = on_board(at(HERO, 10), at(FOE, 11), changed(at(HERO, 20), id="friend", name="Friend"))

    reason = refusal(scene, command_for("fight", {"targets": ("bandit",), "allies": ("friend",)}))

    assert reason == "Bandit is 9″ away. Friend must first move into contact."


@pytest.mark.parametrize(
    ("action", "question"), [("first_aid", "patient"), ("charm", "victim"), ("set_fire", "target"), ("shoot", "target")]
)
def test_the_form_says_why_a_figure_cannot_be_chosen(action, question):
    [option] = form(FIGURE_ACTIONS[action], apart(1.2, wall(10.6)), "hero")[question].options

    assert option.why_not == "behind the inner wall"
